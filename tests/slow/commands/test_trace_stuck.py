"""`coro trace` on a service that runs for long, and then hangs."""

import signal
import sys
from pathlib import Path

import pytest
from traced_scripts import TRACE, finish, page_in, start

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")

SERVICE = Path(__file__).parents[2] / "support" / "stuck_service.py"


def stopped(folder, number, *words):
    process = start(folder, *TRACE, *words)
    assert process.stdout.readline() == "idle\n"
    process.send_signal(number)
    status, _, err = finish(process)
    return status, err


def test_a_semaphore_that_leaks_after_50_000_steps_is_explained(tmp_path):
    status, err = stopped(tmp_path, signal.SIGINT, SERVICE, "18000", "leaks")
    told = err.partition("it was interrupted\n")[2].splitlines()
    if told[0].endswith(" is running"):  # The signal may come in the heartbeat's step.
        del told[0]
    assert status == 130
    assert told[0].startswith("  stuck_service.py:16: `handle` (task ")
    assert told[0].endswith("waits for semaphore `slots`")
    assert told[1].startswith("    stuck_service.py:16: `handle` (task 10")
    assert told[1].endswith("acquired it, and ended without releasing it")
    assert "`listen` (task " in err
    assert (
        int(err.split(" steps that came before")[0].split()[-1].replace(",", "")) > 4e4
    )
    assert "ended without releasing it" in page_in(tmp_path)


def test_the_mended_service_has_no_task_that_waits_for_it(tmp_path):
    status, err = stopped(tmp_path, signal.SIGTERM, SERVICE, "18000", "mended")
    assert (status, "semaphore" in err) == (143, False)
    assert "stuck_service.py:45: `main` (task 1) waits for `heartbeat`" in err


SHOP = {
    "__init__.py": "",
    "stock.py": """\
import asyncio
door = asyncio.Lock()
async def count():
    await door.acquire()
""",
    "__main__.py": """\
import asyncio, signal, sys
from . import stock
async def main():
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    loop.add_signal_handler(signal.SIGTERM, task.cancel)
    await asyncio.create_task(stock.count())
    loop.call_later(0.01, lambda: print(sys.argv[1], flush=True))
    try:
        await stock.count()
    except asyncio.CancelledError:
        pass
asyncio.run(main())
""",
}


def test_an_installed_package_that_handles_sigterm_itself(tmp_path, monkeypatch):
    package = tmp_path / "site-packages" / "shop"
    package.mkdir(parents=True)
    for name, source in SHOP.items():
        (package / name).write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=":")
    status, err = stopped(tmp_path, signal.SIGTERM, "-m", "shop", "idle")
    assert (status, err.splitlines()[1]) == (
        0,
        "  shop/stock.py:4: `main` (task 1) waits for lock `door` (`#1`), held by "
        "`count` (task 2), which has ended",
    )
    assert '"fileName":"shop/stock.py"' in page_in(tmp_path)
