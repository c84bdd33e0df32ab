"""Who else may write to a learner's folder: a Jupyter server, or another update."""

import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_runtime_dir

from coro.commands.errors import CommandError
from coro.commands.folders import quoted


def refuse_if_served(folder: Path) -> None:
    """A tab holds the old lesson, and would save it over the new one."""
    from jupyter_server.serverapp import list_running_servers

    for server in list_running_servers():
        if _serves(server, folder) and _is_listening(server):
            raise CommandError(
                f"JupyterLab is running on {folder} (at {server['url']}), and could "
                "save over the new lessons. Nothing was changed.\n"
                "Save your work, stop it with File > Shut Down, and run this again.\n"
                "If you cannot stop it, as on a JupyterHub, save and close every "
                f"lesson, and run: coro update {quoted(folder)} --tabs-closed"
            )


@contextmanager
def only_update_of(folder: Path) -> Iterator[None]:
    """SQLite's lock is the same on every system, and ends with a killed process."""
    name = sha256(bytes(folder.resolve())).hexdigest()[:16]
    lock = Path(jupyter_runtime_dir(), f"coro-update-{name}.lock")
    try:
        lock.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        database = sqlite3.connect(lock, timeout=0)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"cannot make the lock {lock}: {error}") from error
    with closing(database):
        try:
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise CommandError(
                f"another update of {folder} is under way. Let it finish."
            ) from error
        yield


def _serves(server: dict[str, Any], folder: Path) -> bool:
    # A folder may be reached through a link, so both of its paths count.
    paths = (folder.absolute(), folder.resolve())
    with suppress(OSError):
        places = [place for path in paths for place in (path, *path.parents)]
        return any(map(Path(server["root_dir"]).samefile, places))
    return False


def _is_listening(server: dict[str, Any]) -> bool:
    """A killed server leaves its file, and another process may come to have its id."""
    try:
        if server.get("sock"):
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(server["sock"])
        else:
            everywhere = server["hostname"] in ("0.0.0.0", "::", "*")
            host = "localhost" if everywhere else server["hostname"]
            socket.create_connection((host, server["port"]), timeout=5).close()
    except OSError:
        return False
    return True
