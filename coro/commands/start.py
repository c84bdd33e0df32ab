"""`coro start`: copy the lessons, and open the one where the learner stopped."""

import argparse
import os
from functools import partial
from pathlib import Path
from urllib.parse import quote

from coro.commands.copy import OtherLanguage, add_edition_options, copy_to
from coro.commands.folders import add_folder_argument, current_folder
from coro.commands.layout import DEFAULT_FOLDER, is_a_copy, language_of
from coro.languages import FOLDER

SUMMARY = "copy the lessons to a folder and go on where you stopped"


def main(words: list[str]) -> int:
    here = current_folder()
    arguments = _parse(words)

    from jupyterlab.labapp import LabApp

    from coro.commands.material import read_course
    from coro.commands.renewal import update
    from coro.commands.unpack import unpacked
    from coro.course.place.overview import advice
    from coro.course.place.standing import standing

    course = read_course()
    folder = unpacked(arguments.folder, course)
    if arguments.folder is None and folder == here and is_a_copy(Path(DEFAULT_FOLDER)):
        print(f"This copy has another in it. To open that: coro start {DEFAULT_FOLDER}")
    try:
        copy_to(folder, course, arguments.solutions, arguments.language)
    except OtherLanguage:
        update(folder, course, arguments.solutions, arguments.language)
    found = standing(folder)
    work = found.go_on() or found.stopped_in()
    lesson = work.path.name if work else next(iter(course.lessons))
    print(f"{advice(found)} Opening {lesson} in JupyterLab.", flush=True)

    # A language's folder has the default for JupyterLab's own menus.
    settings = os.environ.get("JUPYTER_CONFIG_PATH"), str(FOLDER / language_of(folder))
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(lesson)}",
            "--ServerApp.kernel_spec_manager_class=coro.commands.execute.OwnKernel",
            *arguments.options,
        ]
    )
    return 0


def _parse(words: list[str]) -> argparse.Namespace:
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
    # The parser is told of each of JupyterLab's options that is given, so that the 9000
    # of `--port 9000` is not taken for DIR.
    parser.set_defaults(options=[])
    add = partial(parser.add_argument, dest="options")
    for option in {word.partition("=")[0] for word in words if word.startswith("-")}:
        if (name := option.lstrip("-")) in aliases or "." in name:
            add(option, action="append", type=partial("{}={}".format, option))
        elif name in flags:
            add(option, action="append_const", const=option)
    return parser.parse_args(words)
