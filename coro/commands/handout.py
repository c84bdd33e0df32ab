"""`coro handout`: the students' copy of a teacher's exercises and notebook."""

import argparse

from coro.commands.folders import folder_named

SUMMARY = "make the students' copy of your own exercises, with no solution"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro handout",
        description="Write a copy of FILE that checks answers and holds no solution, "
        "and a copy of NOTEBOOK that holds none of your answers, picks or outputs.",
    )
    parser.add_argument("file", metavar="FILE", help="the Python file with exercises")
    parser.add_argument("notebook", metavar="NOTEBOOK", help="the one that sets them")
    parser.add_argument("out", metavar="OUT", help="made if it does not exist")
    arguments = parser.parse_args(words)

    from coro.commands.unsolved import hand_out

    hand_out(*map(folder_named, (arguments.file, arguments.notebook, arguments.out)))
    return 0
