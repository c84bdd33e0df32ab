"""A lesson's first cell loads only what it uses, and no public name is the worse."""

import importlib
import json
import pydoc
import subprocess
import sys
from pathlib import Path

import pytest

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
LATER = (
    "coro.aio.following",
    "coro.aio.schedules",
    "coro.course.catalog",
    "coro.course.checker.check",
    "coro.course.checker.guard",
    "coro.course.questions",
    "coro.observe.schedules.jobs",
)
FOR_SCHEDULES = "coro.observe.schedules", "coro.views.stepper.manual"


def first_cell(lesson):
    cells = json.loads(lesson.read_bytes())["cells"]
    return next("".join(c["source"]) for c in cells if c["cell_type"] == "code")


@pytest.mark.parametrize("chooses", [False, True])
def test_first_cells_load_no_checker_and_no_search_that_they_do_not_name(chooses):
    cells = [c for c in map(first_cell, LESSONS) if ("ManualStepper" in c) == chooses]
    # The network in memory runs on the search's loop.
    cells = [cell for cell in cells if "course.network" not in cell]
    program = "\n".join([*cells, "import sys; print(*sys.modules)"])
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    unused = LATER if chooses else LATER + FOR_SCHEDULES
    assert "coro.views.stepper.recorded" in loaded
    assert [name for name in loaded if name.startswith(unused)] == []


@pytest.mark.filterwarnings("ignore:Widget.* is deprecated")
@pytest.mark.parametrize(
    "name", ["coro.aio", "coro.course", "coro.observe", "coro.views"]
)
def test_completion_and_help_know_every_public_name(name):
    package = importlib.import_module(name)
    page = pydoc.plain(pydoc.render_doc(package))
    for public in package.__all__:
        assert public in dir(package)
        assert getattr(package, public).__doc__.splitlines()[0] in page
    with pytest.raises(AttributeError, match=f"'{name}' has no attribute 'chekc'"):
        _ = package.chekc
