"""What lesson 17 says of asyncio's tasks."""

import asyncio
import gc
import pkgutil
import re
import threading
import weakref

import pytest
from lesson_code import read_lesson, run_lesson

CELLS = read_lesson("17").cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type != "code")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("17", until="Stepper(aio.record(")


def story(trace):
    names = {task.id: task.name for task in trace.tasks}
    return [names[step.task] for step in trace.steps]


def test_every_name_that_the_text_gives_exists():
    names = set(re.findall(r"`(?:await )?(asyncio\.[\w.]+)", PROSE))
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
        ("simulate(hopeful())", ["3 s  the film", "3 s  the game", "9 s  the map"]),
        ("simulate(repaired())", ["1 s  the game cannot start"]),
        (
            "simulate(change_of_mind())",
            ["1 s  asked it to stop; done: False", "2 s  the film's", "2 s  waited"],
        ),
        (
            "simulate(impatient())",
            ["2 s  the song", "5 s  the map's", "5 s  too slow"],
        ),
        ("simulate(one_fails())", ["2 s  the film's", "2 s  failed: (ConnectionError"]),
        ("simulate(two_fail())", ["(ConnectionError('song'), ConnectionError('photo"]),
        ("simulate(gathered())", ["2 s  the song", "3 s  the film"]),
    ],
)
def test_a_cell_prints_what_the_text_says(lesson, cell, lines):
    for printed, start in zip(lesson.printed(cell).splitlines(), lines, strict=True):
        assert printed.startswith(start)


def test_gather_keeps_the_order_and_raises_at_once_but_stops_nobody(lesson, capsys):
    async def main():
        with pytest.raises(ConnectionError):
            await asyncio.gather(
                lesson.download("map", 9), lesson.broken_download("song", 1)
            )
        lesson.say("failed")
        await asyncio.sleep(60)

    lesson.simulate(main())
    assert capsys.readouterr().out == "1 s  failed\n9 s  the map is here\n"
    assert lesson.simulate(lesson.gathered()) == [30, 20]


def test_the_steps_of_the_failing_group_are_as_described(lesson):
    trace = lesson.shown("Stepper(aio.record(one_fails()").trace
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


def test_waiting_for_the_cancelled_film_lets_a_timeout_through(lesson):
    async def main():
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(1.5):
                await lesson.change_of_mind()

    lesson.simulate(main())


def test_the_script_runs_alone_but_not_inside_a_running_loop(capsys):
    (script,) = re.findall(r"```python\n(.*?)```", PROSE, re.S)
    names = {}
    exec(script, names)
    assert capsys.readouterr().out == "ready to play\n"

    async def cell():
        coroutine = names["main"]()
        with pytest.raises(RuntimeError, match="running event loop"):
            asyncio.run(coroutine)
        coroutine.close()

    asyncio.run(cell())


def test_the_loop_does_not_keep_a_waiting_task(caplog):
    async def main():
        task = weakref.ref(asyncio.create_task(asyncio.Event().wait()))
        await asyncio.sleep(0)
        gc.collect()
        return task()

    assert asyncio.run(main()) is None
    assert "Task was destroyed" in caplog.text


def test_an_error_that_nobody_awaits_is_only_logged(lesson, caplog):
    async def main():
        await asyncio.wait([asyncio.create_task(lesson.broken_download("song", 1))])

    lesson.simulate(main())
    gc.collect()
    assert "Task exception was never retrieved" in caplog.text


def test_a_timeout_during_the_clean_up_takes_the_place_of_the_error(
    lesson, monkeypatch, capsys
):
    async def download(name, seconds):
        if name == "map":
            await lesson.broken_download(name, 3.5)

    monkeypatch.setitem(lesson.namespace, "download", download)
    lesson.simulate(lesson.impatient())
    assert capsys.readouterr().out == "4 s  too slow\n"
