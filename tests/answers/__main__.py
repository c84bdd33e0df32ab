"""Print what `check` tells each answer to the exercises named on the command line."""

import sys

from answers import RIGHT, WRONG, load
from coro.course import check

for fault in load().values():
    print(f"Skipped a module: {fault!r}")
for name in sys.argv[1:]:
    for answer in [*RIGHT[name], *(answer for answer, _ in WRONG[name])]:
        print(f"--- {answer.__name__}\n{check(name, answer).message}\n")
