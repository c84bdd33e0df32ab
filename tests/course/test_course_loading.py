"""What the course loads, seen in a Python that has loaded nothing yet."""

import subprocess
import sys

LESSON = """\
import anywidget, sys
before = set(sys.modules)

from IPython.core.formatters import DisplayFormatter
from coro.course import check, hint, lookup, quiz, solution
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import homes

def show(value):
    return DisplayFormatter().format(value)[0]["text/html"]

for name in homes(Exercise):
    show(hint(name)), show(solution(name))
for name in homes(Quiz):
    show(quiz(name))
assert "passed" in show(check("round_robin", lookup("round_robin").solution()))
assert "not started" in show(check("vote_shares", lookup("vote_shares").untouched()))
assert "not right yet" in show(check("countdown", lambda start: iter([0])))
print(*set(sys.modules) - before)
assert "<img" in show(check("round_robin", lambda tasks: [list(t) for t in tasks]))
"""


def test_only_a_verdict_with_a_timeline_loads_more_than_a_widget_does():
    loaded = subprocess.check_output([sys.executable, "-c", LESSON], text=True).split()
    packages = {name.partition(".")[0] for name in loaded if name[0] != "_"}
    assert packages - sys.stdlib_module_names == {"coro"}
