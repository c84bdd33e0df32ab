"""`coro status`: how far the learner is in each lesson."""

import argparse
import json

from coro.commands.errors import CommandError, warn
from coro.commands.folders import add_folder_argument, learners_folder

SUMMARY = "show how far you are in each lesson"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro status",
        description="Show the exercises and predictions of each lesson in DIR, as they "
        "were last saved, and where to go on. It runs nothing and changes nothing.",
    )
    add_folder_argument(parser)
    parser.add_argument(
        "--json", action="store_true", help="list each exercise's verdict as JSON"
    )
    arguments = parser.parse_args(words)

    from coro.course.place.overview import Overview
    from coro.course.place.standing import standing

    folder = learners_folder(arguments.folder)
    advice = "Name the folder that holds your lessons, or begin with: coro start"
    try:
        found = standing(folder)
    except OSError as error:
        raise CommandError(
            f"cannot read {folder}: {error.strerror}. {advice}"
        ) from None
    has_work = found.lessons or found.others
    if has_work and not arguments.json:
        print(Overview(found))
        return 0
    for path, fault in found.unreadable.items():
        warn(f"{path} {fault}. It is left as it is.")
    if not has_work:
        raise CommandError(f"found no lesson in {folder}. {advice}")
    verdicts = [
        {
            "lesson": work.lesson_name or work.path.stem,
            "exercise": answer.name,
            "verdict": answer.verdict,
            "file": work.path.name,
        }
        for work in (*found.lessons.values(), *found.others)
        for answer in work.answers
    ]
    print(json.dumps(verdicts, indent=1))
    return 0
