"""`coro export`: write the course as a site."""

import argparse

from coro.commands.folders import folder_named
from coro.languages import ENGLISH, LANGUAGES

SUMMARY = "write the course as a site that needs no install"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro export",
        description="Run the lessons and write them to DIR as web pages that work "
        "with no network. Only files from an earlier export are replaced.",
    )
    parser.add_argument("folder", metavar="DIR", help="made if it does not exist")
    parser.add_argument(
        "--live",
        action="store_true",
        help="add DIR/live, in which the lessons run in the reader's browser "
        "(needs the extra `live`, npm and, the first time, a network)",
    )
    parser.add_argument(
        "--english-only",
        action="store_true",
        help="leave out the Chinese pages, in zh/",
    )
    arguments = parser.parse_args(words)
    folder = folder_named(arguments.folder)

    from coro.commands.site.files import export

    languages = [ENGLISH] if arguments.english_only else [*LANGUAGES]
    export(folder, languages, live=arguments.live)
    return 0
