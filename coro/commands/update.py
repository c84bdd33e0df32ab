"""`coro update`: bring in new and changed lessons, and keep the learner's work."""

import argparse

from coro.commands.copy import add_edition_options
from coro.commands.folders import add_folder_argument, learners_folder

SUMMARY = "get newer lessons, and keep your work"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro update",
        description="Bring the lessons in DIR up to date. Your answers, and the cells "
        "that you added or edited, are kept. The old files go to DIR/before-update.",
    )
    add_folder_argument(parser)
    add_edition_options(parser)
    parser.add_argument(
        "--tabs-closed",
        action="store_true",
        help="go on while JupyterLab runs: you have saved and closed every lesson",
    )
    arguments = parser.parse_args(words)

    from coro.commands.material import read_course
    from coro.commands.renewal import update

    folder = learners_folder(arguments.folder)
    edition = read_course(), arguments.solutions, arguments.language
    return update(folder, *edition, tabs_closed=arguments.tabs_closed)
