"""`coro start`: copy the lessons, and open the one where the learner stopped."""

import argparse
import os
from pathlib import Path
from urllib.parse import quote

from coro.commands.copy import OtherLanguage, add_edition_options, copy_to
from coro.commands.errors import warn
from coro.commands.folders import add_folder_argument, current_folder
from coro.commands.layout import DEFAULT_FOLDER, is_a_copy, language_of, lesson_paths
from coro.commands.unpack import unpacked
from coro.languages import FOLDER

SUMMARY = "copy the lessons to a folder and go on where you stopped"


def main(words: list[str]) -> int:
    here = current_folder()
    arguments, options = _parse(words)
    folder = unpacked(arguments.folder)
    if arguments.folder is None and folder == here and is_a_copy(Path(DEFAULT_FOLDER)):
        print(f"This copy has another in it. To open that: coro start {DEFAULT_FOLDER}")
    edition = {"solutions": arguments.solutions, "language": arguments.language}
    try:
        copy_to(folder, **edition)
    except OtherLanguage:
        from coro.commands.renewal import update

        update(folder, tabs_closed=False, **edition)
    lesson = _lesson_to_open(folder)

    # A language's folder has the default for JupyterLab's own menus.
    settings = os.environ.get("JUPYTER_CONFIG_PATH"), str(FOLDER / language_of(folder))
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(lesson)}",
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
        usage="coro start [DIR | ZIP] [--solutions] [--language zh] "
        "[JupyterLab's options]",
        description="Copy the lessons that DIR lacks, and open the one where you "
        "stopped in JupyterLab. Given the zip from the browser edition, first bring "
        "its work into your copy. Your work is never overwritten.",
        epilog="Other options, such as --port=9000 or --no-browser, go to JupyterLab.",
    )
    add_folder_argument(parser)
    add_edition_options(parser)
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


def _lesson_to_open(folder: Path) -> str:
    """The name of its file. The learner is told which it is, and why."""
    from coro.course.place.overview import advice
    from coro.course.place.standing import standing

    found = standing(folder)
    for path, fault in found.unreadable.items():
        # Copying has named those that have a lesson's name.
        if all(path.name != lesson.name for lesson in lesson_paths()):
            warn(f"{path} {fault}. It is left as it is.")
    work = found.go_on() or found.stopped_in()
    name = work.path.name if work else lesson_paths()[0].name
    print(f"{advice(found)} Opening {name} in JupyterLab.", flush=True)
    return name
