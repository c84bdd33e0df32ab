"""`coro report`: turn a folder of homework into a page and a spreadsheet."""

import argparse

from coro.commands.folders import folder_named

SUMMARY = "show how a class did on its homework"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro report",
        description="Write OUT/index.html and OUT/results.csv: each student's verdicts "
        "and the commonest mistakes. OUT/projector.html has the mistakes and no names. "
        "By default it reads the verdicts that are saved in the notebooks, and runs no "
        "student's code.",
    )
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        help="a folder or zip with a folder, a zip or a notebook for each student",
    )
    parser.add_argument("out", metavar="OUT", help="made if it does not exist")
    parser.add_argument(
        "--recheck",
        action="store_true",
        help="check each answer again. This runs students' code with your rights",
    )
    parser.add_argument(
        "--exercises",
        metavar="FILE",
        action="append",
        default=[],
        help="your own copy of a Python file with your exercises; may be repeated",
    )
    parser.add_argument(
        "--lesson",
        metavar="NUMBER",
        action="append",
        default=[],
        help="only this lesson of the course; may be repeated "
        "(default: each lesson in which a student has worked)",
    )
    parser.add_argument(
        "--canvas",
        action="store_true",
        help="the files are a download from Canvas, so their names say whose they are",
    )
    arguments = parser.parse_args(words)
    submissions, out = map(folder_named, (arguments.submissions, arguments.out))
    files = [*map(folder_named, arguments.exercises)]

    from coro.commands.report.steps import report

    report(
        submissions,
        out,
        files,
        arguments.lesson,
        recheck=arguments.recheck,
        canvas=arguments.canvas,
    )
    return 0
