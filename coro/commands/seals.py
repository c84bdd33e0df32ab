"""Tell what a command wrote earlier, and nobody has edited, from all other files.

A page ends with a seal: a comment with its own digest. Other files have no room for
one, so the seal of the index, or a line in it, has theirs. Seals are a stored format.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.folders import write_whole

INDEX = "index.html"
_SEAL = re.compile(rb"<!-- Written by coro \w+: [\w ]+ -->\r?\n\Z")
# The live edition's files change their names, so it keeps a list of them.
_LIST = "exported.json"


def sealed(verb: str, page: bytes, others: Iterable[str] = ()) -> bytes:
    """`others` are the digests of more files that the page vouches for."""
    digests = " ".join(dict.fromkeys([digest(page), *others]))
    return page + f"<!-- Written by coro {verb}: {digests} -->\n".encode()


def carried(content: bytes) -> str:
    """The line of a site's index about a linked file."""
    return f"<!-- Carried by coro export: {digest(content)} -->\n"


def refuse_foreign(verb: str, folder: Path, files: Mapping[str, bytes | None]) -> None:
    """Stop unless each file is missing, is as `verb` left it, or is as it is to be."""
    vouching = re.compile(rf"<!-- (?:Written|Carried) by coro {verb}: ([\w ]+) -->")
    index = _content(folder / INDEX)
    for name, coming in files.items():
        pages = (index + _content(folder / name)).decode(errors="replace")
        known = " ".join(vouching.findall(pages)).split()
        _refuse(verb, folder / name, known, coming)


def refuse_unlisted(folder: Path, files: Mapping[str, bytes]) -> None:
    """Like `refuse_foreign`, for the folder that `renew` is to fill with `files`."""
    listed = _listed(folder)
    for name, coming in files.items():
        _refuse("export", folder / name, listed.get(name, []), coming)


def renew(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, and remove those of the last time that are no longer needed."""
    old = _listed(folder)
    new = {name: [digest(content)] for name, content in files.items()}
    # If this is stopped half way, the next export must know the files of both.
    both = old | {name: [*old.get(name, ()), *new[name]] for name in new}
    write_whole(folder / _LIST, json.dumps(both).encode())
    for name, content in files.items():
        path = folder / name
        if not (path.is_file() and path.read_bytes() == content):
            write_whole(path, content)
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        stale = name in old and name not in new and path.is_file()
        if stale and digest(path.read_bytes()) in old[name]:
            path.unlink()
            with suppress(OSError):  # it is not empty
                os.removedirs(path.parent)
    write_whole(folder / _LIST, json.dumps(new, indent=0).encode())


def _listed(folder: Path) -> dict[str, list[str]]:
    if not os.path.lexists(folder / _LIST):
        return {}
    with suppress(ValueError, AttributeError):
        listed = json.loads(_content(folder / _LIST))
        if all(isinstance(digests, list) for digests in listed.values()):
            return dict(listed)
    raise _in_the_way("export", folder / _LIST)


def _refuse(verb: str, path: Path, known: list[str], coming: bytes | None) -> None:
    if not os.path.lexists(path):
        return
    content = _content(path)
    # A report of version 0.2.0 has digests in which line ends count.
    digests = [digest(content), digest(_SEAL.sub(b"", content))]
    digests.append(sha256(_SEAL.sub(b"", content)).hexdigest())
    ours = {*known} if coming is None else {*known, digest(coming)}
    if path.is_symlink() or not path.is_file() or ours.isdisjoint(digests):
        raise _in_the_way(verb, path)


def _in_the_way(verb: str, path: Path) -> CommandError:
    return CommandError(
        f"{path} is in the way: it was edited, or is not from `coro {verb}`. "
        "Move it, or choose another folder."
    )


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def digest(content: bytes) -> str:
    # Git may change the line endings of a published site.
    return sha256(content.replace(b"\r", b"")).hexdigest()
