"""`coro report`: turn a folder of homework into a page and a spreadsheet."""

import argparse

from coro.commands.folders import folder_named

SUMMARY = "show how a class did on its homework"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro report",
        description="Write each student's verdicts, their totals and the commonest "
        "mistakes into OUT. Without --recheck, it runs no student's code.",
    )
    parser.add_argument(
        "submissions",
        type=folder_named,
        metavar="SUBMISSIONS",
        help="a folder or zip with a folder, a zip or a notebook for each student",
    )
    parser.add_argument(
        "out", type=folder_named, metavar="OUT", help="made if it does not exist"
    )
    parser.add_argument(
        "--recheck",
        action="store_true",
        help="check each answer again. This runs students' code with your rights",
    )
    parser.add_argument(
        "--exercises",
        metavar="FILE",
        type=folder_named,
        action="append",
        default=[],
        help="your own copy of a Python file with your exercises; may be repeated",
    )
    parser.add_argument(
        "--lesson",
        metavar="NUMBER",
        action="append",
        default=[],
        help="only this lesson of the course; may be repeated",
    )
    parser.add_argument(
        "--canvas",
        action="store_true",
        help="the files are a download from Canvas, so their names say whose they are",
    )
    parser.add_argument(
        "--class-list",
        metavar="FILE",
        type=folder_named,
        help="a CSV file of the students, which settles who is who",
    )
    arguments = parser.parse_args(words)

    from coro.commands.report.steps import report

    report(**vars(arguments))
    return 0
