"""A folder as a dictionary of its files, by their paths."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import coro
from coro.commands import layout
from coro.languages import with_words

WEB = Path(__file__).with_name("web")


def files_in(
    folder: Path, *, only: Sequence[str] = ("*",), without: Sequence[str] = ()
) -> dict[str, bytes]:
    """In the patterns, `*` matches a slash too."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        unwanted = matches(name, [*without, "*__pycache__/*"])
        if matches(name, only) and not unwanted and path.is_file():
            files[name] = path.read_bytes()
    return files


def package_files(*, without: Sequence[str]) -> dict[str, bytes]:
    """The package `coro`. An editor's hidden files in it are not for publishing."""
    folder = Path(coro.__file__).parent
    return under("coro", files_in(folder, without=[*without, ".*", "*/.*"]))


def words() -> dict[str, bytes]:
    """The script that makes messages, for a part that must work with no extension."""
    script = (layout.ROOT / "etc/labextension/words.js").read_text("utf-8")
    return {"words.js": with_words(script, "page").encode()}


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """For a scratch folder: this overwrites without asking."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
