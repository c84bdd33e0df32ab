"""What the views load, seen in a Python that has loaded nothing yet."""

import os
import subprocess
import sys

SLOW = {"matplotlib", "numpy", "nbformat", "pygments.lexers.python"}

LIVE = """\
import anywidget, sys
before = set(sys.modules)

from IPython.core.formatters import DisplayFormatter
from programs import *
from coro.views import ManualStepper, Stepper, save_html, side_by_side, timeline
from coro.views.timeline import png
import coro.views.save_hook

for view in Stepper(ping_pong()), Stepper(countdown(2)), ManualStepper(bank):
    assert "text/html" in DisplayFormatter().format(view)[0]
save_html(ping_pong(), sys.argv[1])
print(*set(sys.modules) - before)
assert png(timeline(ping_pong())).startswith(b"\\x89PNG")
"""


def test_steppers_load_nothing_slow_and_a_timeline_loads_what_it_needs(tmp_path):
    loaded = subprocess.check_output(
        [sys.executable, "-c", LIVE, tmp_path / "run.html"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        text=True,
    ).split()
    assert "coro.views" in loaded
    assert SLOW.isdisjoint(loaded)
