"""What lesson 20 says of the reader's loop, of its file, and of asyncio's own loop."""

import asyncio
import contextlib
import linecache
import socket
import subprocess
import sys
from pathlib import Path

import lesson_code
import pytest
from lesson_code import read_lesson, run_lesson

from coro.course import solved
from coro.course.own_loop import save_loop, start_chat, stop_chat, try_on

PROSE = "\n".join(c.source for c in read_lesson("20").cells if c.cell_type != "code")
DOWNLOADS = "got logo\ngot song\nfilm took too long\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("solved")


@pytest.fixture(scope="module")
def lesson(folder):
    """The lesson with its exercises solved."""
    with pytest.MonkeyPatch.context() as patch, contextlib.chdir(folder):
        patch.setattr(lesson_code, "read_lesson", lambda n: solved(read_lesson(n)))
        return run_lesson("20", until="save_loop(Loop")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    stop_chat()


def with_cell(lesson, source):
    """The class `Loop` of one more cell."""
    name, names = f"<cell {hash(source)}>", dict(lesson.namespace)
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    exec(compile(source, name, "exec"), names)
    return names["Loop"]


def test_unsolved_it_says_what_is_missing_and_writes_no_file(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        # The solved lesson's cells have the same names, and must keep their lines.
        patch.setattr(linecache, "cache", dict(linecache.cache))
        unsolved = run_lesson("20")
    for cell in ("run_on(TimerLoop()", "save_loop(Loop", 'start_chat("'):
        assert "finish the exercise timer_loop" in unsolved.printed(cell)
    assert list(tmp_path.iterdir()) == []


def test_a_check_that_stops_the_readers_loop_leaves_none_running(monkeypatch):
    monkeypatch.setattr(linecache, "cache", dict(linecache.cache))
    run_lesson("20", until='check("selector_loop"')
    assert asyncio._get_running_loop() is None


def test_the_downloads_go_the_same_way_on_both_loops(lesson):
    assert lesson.printed("await download_all()") == DOWNLOADS
    assert lesson.printed("run_on(TimerLoop()") == DOWNLOADS


def test_the_file_holds_six_classes_in_fewer_than_100_lines_of_code(lesson, folder):
    lines = [line for line in (folder / "my_loop.py").read_text().splitlines() if line]
    assert sum(line.startswith("class ") for line in lines) == 6
    assert len(lines) < 100
    assert f": {len(lines)} lines of code" in lesson.printed("save_loop(Loop")
    assert issubclass(lesson.Loop, asyncio.AbstractEventLoop)
    assert not issubclass(lesson.Loop, asyncio.BaseEventLoop)


def test_a_script_runs_on_the_file_with_nothing_installed(lesson, folder):
    script = """
import asyncio
from my_loop import Loop

async def main():
    queue = asyncio.Queue(1)
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        group.create_task(queue.put("logo"), name="put")
        print(await asyncio.gather(queue.get(), asyncio.sleep(0.01, "song")))

Loop().run_until_complete(main())
"""
    command = [sys.executable, "-S", "-E", "-c", script]
    printed = subprocess.check_output(command, cwd=folder, text=True, timeout=60)
    assert printed == "['logo', 'song']\n"


def test_saving_again_says_the_same_and_never_replaces_an_edit(lesson, capsys):
    for _ in range(2):
        save_loop(lesson.Loop, "my_loop.py")
        assert "b'hello'\n" + capsys.readouterr().out == lesson.printed(
            "save_loop(Loop"
        )
    path = Path("my_loop.py")
    path.write_text(edited := path.read_text() + "# mine\n")
    save_loop(lesson.Loop, "my_loop.py")
    assert "left as it is" in capsys.readouterr().out
    assert path.read_text() == edited


def test_a_cells_imports_and_helpers_are_saved_but_not_its_experiments(lesson):
    kept = "from math import inf", "MOST = inf", "def cap(n): return min(n, MOST)"
    cell = lesson.ran[-3].source.replace("recv(size)", "recv(cap(size))")
    save_loop(with_cell(lesson, "\n".join([*kept, cell, "mine = Loop()"])), "a.py")
    text = Path("a.py").read_text()
    assert all(line in text for line in kept) and "mine" not in text


def test_a_loop_that_needs_another_cell_is_not_saved(lesson, capsys):
    cell = lesson.ran[-3].source.replace("recv(size)", "recv(run_on and size)")
    save_loop(with_cell(lesson, cell), "my_loop.py")
    assert "'run_on' is not defined" in capsys.readouterr().out
    assert not Path("my_loop.py").exists()


def test_a_missing_file_or_one_with_broken_timers_serves_none(lesson, folder, capsys):
    start_chat("my_loop.py")
    assert "no my_loop.py yet" in capsys.readouterr().out
    text = (folder / "my_loop.py").read_text()
    Path("my_loop.py").write_text(text.replace("<= self.time()", "< 0"))
    start_chat("my_loop.py")
    assert "cannot serve the chat" in capsys.readouterr().out


@pytest.mark.parametrize(
    "call",
    [
        lambda: asyncio.to_thread(int),
        lambda: asyncio.open_connection(sock=None),
        lambda: asyncio.start_server(print, sock=None),
        lambda: asyncio.create_subprocess_exec(sys.executable, "-V"),
    ],
)
def test_what_the_loop_lacks_is_not_implemented(lesson, call):
    with pytest.raises(NotImplementedError):
        lesson.Loop().run_until_complete(call())


def test_only_on_asyncios_loop_can_two_tasks_wait_for_one_socket(lesson):
    async def both(near, far):
        loop = asyncio.get_running_loop()
        reader = loop.create_task(loop.sock_recv(near, 1))
        await asyncio.sleep(0)
        try:
            await loop.sock_sendall(near, b"?")
        finally:
            far.send(b"!")
            assert await reader == b"!"

    near, far = socket.socketpair()
    with near, far:
        near.setblocking(False)
        asyncio.run(both(near, far))
        with pytest.raises(KeyError, match="already registered"):
            lesson.Loop().run_until_complete(both(near, far))


def test_only_asyncio_run_cancels_the_tasks_that_remain(lesson):
    async def main():
        task = asyncio.create_task(asyncio.sleep(60))
        await asyncio.sleep(0)
        return task

    assert asyncio.run(main()).cancelled()
    loop = lesson.Loop()
    left = loop.run_until_complete(main())
    assert not left.done()
    left.cancel()
    loop.run_until_complete(asyncio.wait([left]))


@pytest.mark.parametrize("name", ["ReadyLoop", "TimerLoop", "Loop"])
def test_a_deadlock_is_reported(lesson, name):
    loop = getattr(lesson, name)()
    future = loop.create_future()
    with pytest.raises(RuntimeError, match="deadlock"):
        loop.run_until_complete(asyncio.wait([future]))
    future.set_result(None)
    loop.run_until_complete(asyncio.sleep(0))


def test_with_time_and_wait_replaced_an_hour_passes_at_once(lesson):
    class Simulated(lesson.Loop):
        now = 0

        def time(self):
            return self.now

        def wait(self, seconds):
            self.now += seconds

    loop = Simulated()
    loop.run_until_complete(asyncio.sleep(3600))
    assert loop.now == 3600


def test_the_reader_is_sent_to_code_that_exists():
    assert "`_run_once`" in PROSE and "`Task.__step`" in PROSE
    assert asyncio.BaseEventLoop._run_once.__module__ == "asyncio.base_events"
    assert asyncio.tasks._PyTask._Task__step.__module__ == "asyncio.tasks"
    assert "`coro/course/own_loop/chat.py`" in PROSE
    assert (lesson_code.ROOT / "coro/course/own_loop/chat.py").is_file()


@pytest.mark.parametrize(
    ("cell", "method"),
    [
        ("try_on(BaseLoop(), hello", "call_soon"),
        ("try_on(ReadyLoop(), asyncio.sleep", "call_later"),
        ("try_on(ClockLoop(), asyncio.sleep", "call_at"),
        ("try_on(ClockLoop(), send_hello", "sock_accept"),
    ],
)
def test_each_program_names_the_method_to_write_next(lesson, cell, method):
    (line,) = lesson.printed(cell).splitlines()
    assert line.startswith(f"NotImplementedError in {method}(")


def test_a_task_asks_for_each_of_its_steps(lesson):
    printed = lesson.printed("try_on(LoudLoop()")
    assert printed == "    call_soon\npart 1\n    call_soon\npart 2\n"


def test_the_lessons_sleep_may_be_cancelled_just_as_its_timer_is_due(lesson, capsys):
    async def main():
        task = asyncio.create_task(lesson.my_sleep(0))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    assert lesson.Loop().run_until_complete(main())
    assert capsys.readouterr().out == ""


def test_making_a_task_schedules_its_first_step(lesson):
    loop = lesson.ReadyLoop()
    task = loop.create_task(asyncio.sleep(0))
    assert len(loop.ready) == 1
    loop.run_until_complete(asyncio.wait([task]))


def test_a_cancelled_tasks_future_is_done_first_and_takes_no_result(lesson):
    printed = lesson.printed("def cancel_a_waiter")
    assert printed == "future done: True   task done: False\n"
    future = lesson.ReadyLoop().create_future()
    future.cancel()
    with pytest.raises(asyncio.InvalidStateError):
        future.set_result(None)


def test_the_small_step_takes_turns_and_blocks_as_a_task_does(capsys, monkeypatch):
    monkeypatch.setattr(linecache, "cache", dict(linecache.cache))
    unsolved = run_lesson("20")
    assert unsolved.printed("step(loop, page(logo))").splitlines() == [
        "ready while it waits: 0",
        "ready after set_result: 1",
        "the page shows the logo",
    ]
    loop = unsolved.LoudLoop()
    loop.call_soon(unsolved.step, loop, unsolved.two_parts())
    loop.run_round()
    loop.run_round()
    assert capsys.readouterr().out == unsolved.printed("try_on(LoudLoop()")


def test_the_finished_loop_misses_nothing(lesson):
    assert lesson.printed("try_on(Loop()").startswith("b'hello'\n")


def test_a_programs_own_error_is_not_taken_for_a_missing_method(lesson):
    async def close():
        raise NotImplementedError

    with pytest.raises(NotImplementedError):
        try_on(lesson.ReadyLoop(), close())
