"""`coro start`: copy the lessons, and open the first in JupyterLab."""

import argparse
from pathlib import Path

from coro.commands.copy import add_solutions_option, copy_to
from coro.commands.errors import CommandError
from coro.commands.folders import folder_named
from coro.commands.layout import DEFAULT_FOLDER, is_a_copy, lesson_paths

SUMMARY = "copy the lessons to a folder and open the first in JupyterLab"


def main(words: list[str]) -> int:
    try:
        here = Path.cwd()
    except FileNotFoundError:
        raise CommandError("this folder has been deleted. Go to another.") from None
    arguments, options = _parse(words)
    folder = _choose_folder(arguments.folder, here)
    copy_to(folder, solutions=arguments.solutions)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{lesson_paths()[0].name}",
            "--ServerApp.kernel_spec_manager_class=coro.commands.execute.OwnKernel",
            *options,
        ]
    )
    return 0


def _parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our arguments, and JupyterLab's options. A slip stops it before any copying."""
    parser = argparse.ArgumentParser(
        prog="coro start",
        allow_abbrev=False,
        usage="coro start [DIR] [--solutions] [JupyterLab's options]",
        description="Copy the lessons that DIR lacks, and open the first in "
        "JupyterLab. Your work in DIR is never overwritten.",
        epilog="Other options, such as --port=9000 or --no-browser, go to JupyterLab.",
    )
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help=f"default: the copy that you are in, or else {DEFAULT_FOLDER}",
    )
    add_solutions_option(parser)
    parser.parse_known_args(words)  # --help needs no JupyterLab

    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    flags = {*LabApp.flags, *serverapp.flags, "help-all", "version"}
    aliases = {*LabApp.aliases, *serverapp.aliases}

    def needs_value(word: str) -> bool:
        name = word.lstrip("-")
        return word != name and "=" not in name and (name in aliases or "." in name)

    # `--port 9000` becomes `--port=9000`, so that 9000 is not taken for DIR.
    joined: list[str] = []
    for word in words:
        if joined and needs_value(joined[-1]) and not word.startswith("-"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments, options = parser.parse_known_args(joined)
    for option in options:
        name = option.lstrip("-").partition("=")[0]
        if not option.startswith("-"):
            parser.error(f"start takes one folder, but also got {option!r}")
        if needs_value(option):
            parser.error(f"{option} needs a value")
        if name not in flags | aliases and "." not in name:
            parser.error(f"neither coro nor JupyterLab has the option {option}")
    return arguments, options


def _choose_folder(name: str | None, here: Path) -> Path:
    """The learner's own lessons, and not a blank copy inside them."""
    default = Path(DEFAULT_FOLDER)
    if name is None:
        copies = list(filter(is_a_copy, [here, default, *here.parents]))
        if copies[:2] == [here, default]:
            print(f"This copy has another in it. To open that: coro start {default}")
        return copies[0] if copies else default
    folder = folder_named(name)
    if folder == Path(here.name) and is_a_copy(here) and not is_a_copy(folder):
        return here
    return folder
