"""Recording needs nothing of the policy system, which Python 3.16 removes."""

import asyncio
import sys
import threading

import pytest

from coro import aio
from coro.aio.running.scripts import run_script


@pytest.fixture
def no_policies(monkeypatch):
    """Take its names away, and give the three functions that used it plain bodies."""
    local = threading.local()
    usual = getattr(asyncio, "ProactorEventLoop", asyncio.SelectorEventLoop)

    def get_event_loop():
        if loop := asyncio._get_running_loop() or getattr(local, "loop", None):
            return loop
        raise RuntimeError("There is no current event loop.")

    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "asyncio":
            for key in [key for key in vars(module) if "policy" in key.lower()]:
                monkeypatch.delitem(vars(module), key)
    for module in asyncio, asyncio.events:
        monkeypatch.setattr(module, "get_event_loop", get_event_loop)
        monkeypatch.setattr(module, "new_event_loop", usual)
        monkeypatch.setattr(
            module, "set_event_loop", lambda to: setattr(local, "loop", to)
        )


async def main():
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))


def test_a_coroutine_is_recorded(no_policies):
    trace = aio.record(main())
    assert (trace.outcome, len(trace.tasks)) == ("finished", 3)


@pytest.mark.parametrize(
    "source",
    [
        "asyncio.run(main())",
        "asyncio.new_event_loop().run_until_complete(main())",
        "asyncio.Runner(loop_factory=asyncio.new_event_loop).run(main())",
    ],
)
def test_a_script_is_recorded_however_it_makes_its_loop(no_policies, source):
    run = run_script(compile(source, "s.py", "exec"), globals(), 100)
    assert (run.escaped, run.unseen, len(run.trace.tasks)) == (None, (), 3)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="only a policy can be set aside")
def test_the_threads_own_loop_is_put_back(no_policies):
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        aio.record(main())
        assert asyncio.get_event_loop() is loop
