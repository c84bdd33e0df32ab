"""What lesson 17 says of asyncio's tasks."""

import asyncio
import pkgutil
import re
import subprocess
import sys
import threading

import pytest
from lesson_code import read_lesson, run_lesson

from coro.course.simulation import simulate

CELLS = read_lesson("17").cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type != "code")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("17", until="async def save_in_thread")


def story(trace):
    names = {task.id: task.name for task in trace.tasks}
    return [names[step.task] for step in trace.steps]


@pytest.mark.parametrize("library", ["asyncio", "trio", "coro"])
def test_every_name_that_the_text_gives_exists(library):
    pytest.importorskip(library)
    names = set(re.findall(rf"`(?:await )?({library}\.[\w.]+)", PROSE))
    assert len(names) >= 3
    for name in names:
        assert pkgutil.resolve_name(name)


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        (
            "simulate(one_by_one())",
            ["3 s  the film", "5 s  the song", "6 s  the photo"],
        ),
        ("simulate(together())", ["1 s  the photo", "2 s  the song", "3 s  the film"]),
        ("simulate(forgetful())", ["0 s  done", "coroutine 'download' was never"]),
        ("simulate(two_counters())", ["Ada 1   Bo 1   Ada 2   Bo 2"]),
        (
            "simulate(change_of_mind())",
            ["1 s  asked it to stop; done: False", "2 s  the film's", "2 s  waited"],
        ),
        (
            "simulate(impatient())",
            ["2 s  the song", "5 s  the film's", "5 s  too slow"],
        ),
        (
            "simulate(never_asks())",
            ["60 s", "asyncio reports: Task exception", "all is"],
        ),
        ("simulate(keeps_nothing())", ["asyncio reports: Task was destroyed"]),
        ("simulate(one_fails())", ["2 s  the film's", "2 s  failed: (ConnectionError"]),
        ("simulate(with_gather())", ["1 s  the song failed", "3 s  the film is here"]),
    ],
)
def test_a_cell_prints_what_the_text_says(lesson, cell, lines):
    for printed, start in zip(lesson.printed(cell).splitlines(), lines, strict=True):
        assert printed.startswith(start)


def test_the_steps_of_the_failing_group_are_as_described(lesson):
    trace = lesson.shown("Stepper(trace_of(one_fails())").trace
    assert story(trace)[3:] == ["song", "film", "one_fails", "film", "one_fails"]
    assert trace.steps[3].stop == "raise"
    assert "CancelledError" in trace.steps[4].sent and trace.steps[4].cause


@pytest.mark.parametrize("word", ["return", "break", "continue"])
def test_nothing_may_jump_out_of_an_except_star(word):
    code = f"def f():\n for x in y:\n  try: pass\n  except* OSError: {word}"
    with pytest.raises(SyntaxError, match=r"except\* block"):
        compile(code, "<cell>", "exec")


def test_only_the_cure_takes_the_write_out_of_the_loops_thread(lesson, monkeypatch):
    threads = []

    def write(name):
        threads.append(threading.current_thread())

    monkeypatch.setitem(lesson.namespace, "write_to_disk", write)
    asyncio.run(lesson.save("film"))
    asyncio.run(lesson.save_in_thread("film"))
    assert [each is threading.current_thread() for each in threads] == [True, False]
    assert [story(t).count("save") for t in (lesson.stalled, lesson.cured)] == [2, 3]


def python(code):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_the_whole_script_runs_outside_a_notebook():
    (cell,) = (cell for cell in CELLS if cell.source.startswith("%%stepper\n"))
    done = python(cell.source.removeprefix("%%stepper\n"))
    assert (done.stdout, done.stderr) == ("the song is here\nthe film is here\n", "")


def test_get_event_loop_makes_no_loop_from_3_14():
    done = python("import asyncio; asyncio.get_event_loop().close()")
    assert ("RuntimeError" in done.stderr) == (sys.version_info >= (3, 14))


async def whose_turn():
    return asyncio.current_task()


def test_wait_for_makes_no_task_from_3_12():
    async def main():
        return await asyncio.wait_for(whose_turn(), 1) is asyncio.current_task()

    assert simulate(main()) == (sys.version_info >= (3, 12))


def test_eager_start_runs_the_first_step_at_once_on_3_14():
    async def main():
        coroutine = whose_turn()
        try:
            return asyncio.create_task(coroutine, eager_start=True).done()
        except TypeError:
            coroutine.close()

    if sys.version_info[:2] != (3, 13):  # its patch releases differ
        assert simulate(main()) is (True if sys.version_info >= (3, 14) else None)


def test_waiting_for_the_cancelled_film_lets_a_timeout_through(lesson):
    async def main():
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(1.5):
                await lesson.change_of_mind()

    lesson.simulate(main())
