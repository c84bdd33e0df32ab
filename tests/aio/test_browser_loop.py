"""The loop for Pyodide needs nothing of it, so it can be tried on any Python."""

import asyncio
import signal
import time

import pytest

from coro.aio.running.browser import BrowserLoop


def run(coroutine):
    with asyncio.Runner(loop_factory=BrowserLoop) as runner:
        return runner.run(coroutine)


def test_equal_sleeps_end_in_order_on_a_coarse_clock(monkeypatch):
    exact, ended = time.perf_counter, []
    start = exact()
    monkeypatch.setattr(time, "monotonic", lambda: round(exact() - start, 2))

    async def nap(number):
        await asyncio.sleep(0.02)
        ended.append(number)

    async def main():
        await asyncio.gather(*map(nap, range(20)))

    run(main())
    assert ended == list(range(20))


def test_a_deadlock_raises_since_nothing_outside_could_end_it():
    with pytest.raises(RuntimeError, match="Deadlock"):
        run(asyncio.Event().wait())


@pytest.mark.parametrize(
    ("call", "need"),
    [
        (lambda: asyncio.to_thread(pytest.fail, "it ran in this thread"), "a thread"),
        (lambda: asyncio.start_server(print, "127.0.0.1", 0), "a socket"),
        (lambda: asyncio.open_connection("127.0.0.1", 0), "a socket"),
        (lambda: asyncio.create_subprocess_exec("nothing"), "a subprocess"),
    ],
)
def test_what_a_browser_lacks_is_named(call, need):
    with pytest.raises(NotImplementedError, match=f"This needs {need}"):
        run(call())


def test_ctrl_c_ends_a_long_sleep(monkeypatch):
    slept = []

    def sleep(seconds):
        slept.append(seconds)
        signal.raise_signal(signal.SIGINT)  # asyncio's handler only cancels the task

    monkeypatch.setattr(time, "sleep", sleep)
    with pytest.raises(KeyboardInterrupt):
        run(asyncio.sleep(3600))
    assert sum(slept) < 1
