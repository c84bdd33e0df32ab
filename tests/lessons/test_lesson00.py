import asyncio
import re

import pytest
from lesson_code import LESSONS, read_lesson, run_lesson

from coro.course.catalog import lookup_quiz
from coro.course.kitchen import PROGRAM
from coro.observe import as_trace


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("00")


def test_the_whole_program_is_the_one_in_the_first_stepper(lesson):
    assert lesson.printed(PROGRAM) == lesson.shown("two_dishes()").trace.output


def test_after_step_3_the_rice_boils_and_the_beans_are_next(lesson):
    trace = lesson.shown("two_dishes()").trace
    assert trace.order == [1, 2] * 4
    beans, rice = (dict(step.stack.frames[0].locals) for step in trace.steps[1:3])
    assert rice == {"dish": "'rice'", "job": "'boil'"}
    assert beans == {"dish": "'beans'", "job": "'wash'"}


def test_the_timeline_is_of_the_quiz_and_the_tea_takes_two_steps(lesson):
    (cell,) = (cell for cell in lesson.ran if "timeline(scheduler)" in cell.source)
    names = {"Scheduler": lesson.Scheduler}
    exec(cell.source.replace("timeline(scheduler)", ""), names)
    trace = as_trace(names["scheduler"])
    assert trace.order == [1, 2, 1, 2, 1, 1]
    assert trace.output.strip() == lookup_quiz("tea_and_soup").output


def prose():
    cells = read_lesson("00").cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_the_map_leads_to_every_other_lesson():
    linked = set(re.findall(r"\((\d\d_\w+\.ipynb)\)", prose()))
    assert linked == {path.name for path in LESSONS[1:]}


def test_the_asyncio_program_brings_both_downloads(capsys):
    (source,) = re.findall(r"```python\n(.*?)```", prose(), re.S)
    names = {"asyncio": asyncio}
    exec(source, names)
    asyncio.run(names["main"]())
    printed = sorted(capsys.readouterr().out.splitlines())
    assert printed == ["photo has arrived", "song has arrived"]


@pytest.mark.parametrize("seconds", [60, 2.5])
def test_the_cell_to_interrupt_sleeps_that_long_in_short_naps(
    lesson, monkeypatch, seconds
):
    (cell,) = (cell for cell in lesson.ran if "seconds = 0" in cell.source)
    naps = []
    monkeypatch.setattr("time.sleep", naps.append)
    exec(cell.source.replace("seconds = 0", f"seconds = {seconds}"), {})
    assert sum(naps) == pytest.approx(seconds)
    assert max(naps) <= 0.1
