"""Where `coro trace` puts its page. It replaces no file but a page of its own."""

import os
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from coro.commands.errors import CommandError
from coro.commands.folders import write_whole
from coro.observe.trace import Trace
from coro.views import save_html

MARK = b"<!-- Written by coro trace, which may replace it. -->\n"


def place_for(name: str) -> Path:
    """The page's full path, which stays true when the script changes directory."""
    path = Path(os.path.realpath(os.path.expanduser(name)))
    if os.path.isdir(path) or not name.lower().endswith((".html", ".htm")):
        raise CommandError(
            f"-o needs the name of a page, such as run.html, but got {name!r}."
        )
    try:
        TemporaryDirectory(dir=path.parent).cleanup()
        if not _is_free(path):
            raise CommandError(
                f"{name} exists, and is not a page that coro trace wrote. Give "
                "another name with -o."
            )
    except OSError as error:
        raise CommandError(f"cannot write {name}: {error.strerror}.") from error
    return path


def _is_free(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return file.read(len(MARK)) in (MARK, b"")


def write(trace: Trace, path: Path) -> Path:
    """Gives where it went: beside `path`, if the script has put a file there."""
    stem, numbers = path.stem, count(2)
    try:
        while not _is_free(path):
            path = path.with_stem(f"{stem}-{next(numbers)}")
        with TemporaryDirectory() as folder:
            save_html(trace, draft := Path(folder, "page.html"))
            write_whole(path, MARK + draft.read_bytes())
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}.") from error
    return path
