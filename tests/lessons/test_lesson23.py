"""The project: any right design passes, and a verdict is about the file as it is."""

import asyncio
import json
import re
import time
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from answers.lesson23 import RIGHT
from learner import Learner
from lesson_code import read_lesson, run_lesson

from coro import Deadlock, aio
from coro.commands.cli import main
from coro.course import check, hint, solved
from coro.course.checker.source import execute
from coro.course.lessons import lesson23
from coro.course.lessons.lesson23.stages import STAGES, verdicts
from coro.course.lessons.lesson23.worked import CODE, SERVER
from coro.course.network import in_memory
from coro.course.notebooks import stage_cells
from coro.course.place.home import home
from coro.course.place.standing import standing

FILE = Path("contest.py")
NAMES = [stage.name for stage in STAGES]
BROKEN = CODE.replace("score > self", "score >= self")


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        yield


def checked(text, stages=1):
    """A learner who has saved this file, checked some stages, and saved the lesson."""
    FILE.write_text(text, "utf-8")
    learner = Learner("23")
    learner.run(*[cell for _, cell in stage_cells(learner.notebook)][:stages])
    return learner.save(Path())


def work():
    return standing(Path()).lessons["23_project"]


def marks():
    return [answer.verdict for answer in work().answers]


@pytest.mark.parametrize("design", RIGHT)
def test_a_right_design_passes_every_stage(design):
    FILE.write_text(RIGHT[design], "utf-8")
    found = verdicts(FILE)
    assert [*found] == NAMES
    assert [result.message for result in found.values() if not result] == []


def test_a_long_sleep_that_only_keeps_serve_running_is_not_polling():
    sleeping = "while True: await asyncio.sleep(1)"
    FILE.write_text(CODE.replace("await asyncio.Event().wait()", sleeping), "utf-8")
    assert [r.message for name in NAMES[:4] if not (r := check(name, FILE))] == []


@pytest.mark.parametrize("steps", range(5))
def test_the_worked_answer_says_bye_to_a_client_who_comes_as_it_stops(steps):
    async def main():
        names = execute(SERVER, "contest", {})
        server = asyncio.create_task(names["serve"](8023, len))
        await asyncio.sleep(1)
        client = asyncio.create_task(asyncio.open_connection("127.0.0.1", 8023))
        for _ in range(steps):
            await asyncio.sleep(0)
        server.cancel()
        await asyncio.wait([server])
        assert asyncio.all_tasks() <= {client, asyncio.current_task()}
        with suppress(ConnectionRefusedError):
            reader, _ = await client
            assert await reader.read() == b"BYE\n"

    in_memory(main())


def test_each_rule_that_a_check_names_is_in_the_lesson():
    prose = "\n".join(cell.source for cell in read_lesson("23").cells)
    source = "".join(
        path.read_text("utf-8") for path in Path(*lesson23.__path__).glob("*.py")
    )
    named = set(re.findall(r'"(\d\.\d)"', source))
    assert named == set(re.findall(r"(?m)^\*\*(\d\.\d)\*\*", prose))


def test_with_no_file_or_an_empty_one_nothing_is_started_or_written():
    assert check(NAMES[0], FILE).status == "not started"
    assert not FILE.exists()
    checked("\n")
    assert marks() == ["not started"] * 6
    assert "in quotes" in check(NAMES[0], print).finding


def test_a_check_reads_the_file_afresh():
    for text, status in (CODE, "passed"), (BROKEN, "failed"), (CODE, "passed"):
        FILE.write_text(text, "utf-8")
        assert check(NAMES[0], "contest.py").status == status


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        (CODE, f"\ufeff# Mine.\n\n{CODE}\n".replace("\n", "\r\n"), "passed"),
        (CODE, BROKEN, "not checked"),
        (BROKEN, BROKEN, "failed"),
        (BROKEN, CODE, "not checked"),
        ("def (", "def (", "failed"),
        ("def (", "def ((", "not checked"),
    ],
    ids=range(6),
)
def test_a_verdict_holds_until_the_code_in_the_file_changes(before, after, mark):
    lesson = checked(before)
    FILE.write_bytes(after.encode())
    assert marks() == [mark] + ["not started"] * 5
    page = home({lesson.name: lesson.read_text(), FILE.name: after.lstrip("\ufeff")})
    words = page["begun"][0]["marks"][0]["words"]
    assert words == mark.replace("failed", "not right yet")


def test_the_lesson_is_finished_while_the_file_that_passed_is_there(capsys):
    checked(CODE, stages=6)
    main(["status", ".", "--json"])
    rows = json.loads(capsys.readouterr().out)
    assert {r["exercise"]: r["verdict"] for r in rows} == dict.fromkeys(NAMES, "passed")
    assert work().is_finished
    FILE.unlink()
    assert marks() == ["not checked"] * 6 and not work().is_finished


def test_a_solved_copy_and_an_update_leave_the_file_and_its_verdict_alone():
    checked(CODE)
    assert main(["copy", ".", "--solutions"]) == main(["update", "."]) == 0
    assert FILE.read_text("utf-8") == CODE and marks()[0] == "passed"
    code = [c.source for c in solved(read_lesson("23")).cells if c.cell_type == "code"]
    assert f"%%writefile contest_solved.py\n{CODE}" in code
    assert not any("contest.py" in source for source in code)


def test_each_stage_has_its_hints():
    assert [hint(s.name, 1).text.startswith(s.hints[0]) for s in STAGES] == [True] * 6


def test_the_wait_for_either_may_give_both_and_leaves_no_task():
    lesson = run_lesson("23", until="def bus_or_taxi")
    assert lesson.shown("def bus_or_taxi") == ["taxi"]
    seen = set()

    async def ride():
        seen.add(frozenset(await lesson.bus_or_taxi()))

    async def may_leave():
        await aio.cancel_anywhere(ride())
        assert len(asyncio.all_tasks()) == 1

    aio.verify(ride)
    assert {"bus", "taxi"} in seen
    aio.verify(may_leave)


def test_in_memory_a_thread_takes_time_only_on_the_clock_of_the_loop():
    async def nap():
        await asyncio.gather(*(asyncio.to_thread(time.sleep, n) for n in (300, 200)))
        return asyncio.get_running_loop().time()

    assert in_memory(nap()) == 300


@pytest.mark.parametrize(
    ("talk", "error"),
    [
        (lambda reader, writer: reader.read(), Deadlock),
        (lambda reader, writer: reader.readexactly(-1), ValueError),
    ],
)
def test_in_memory_a_hang_is_an_error_and_a_crash_behind_it_comes_first(talk, error):
    async def wait_for_a_line():
        await asyncio.start_server(talk, "127.0.0.1", 8023)
        reader, writer = await asyncio.open_connection("127.0.0.1", 8023)
        await reader.readexactly(1)

    with pytest.raises(error):
        in_memory(wait_for_a_line())


def test_in_memory_a_broken_stream_loses_no_error_that_asyncio_would_not_log():
    async def talk(reader, writer):
        with pytest.raises(ConnectionResetError):
            await reader.readline()
        writer.close()

    async def main():
        await asyncio.start_server(talk, "127.0.0.1", 8023)
        _, writer = await asyncio.open_connection("127.0.0.1", 8023)
        writer.transport.peer.lose(ConnectionResetError())
        return await asyncio.sleep(1, "ended")

    assert in_memory(main()) == "ended"


def test_the_wait_for_either_raises_the_error_of_the_loser(monkeypatch):
    lesson = run_lesson("23", until="def bus_or_taxi")
    sleep = asyncio.sleep

    async def ride(seconds, name=None):
        try:
            return await sleep(seconds, name)
        finally:
            if name == "bus":
                raise OSError(name)

    async def main():
        with pytest.raises(OSError, match="bus"):
            await lesson.bus_or_taxi()

    monkeypatch.setattr(asyncio, "sleep", ride)
    in_memory(main())
