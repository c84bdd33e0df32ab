"""Scripts for `coro trace` and `%%stepper`, and a way to run the command."""

import signal
import subprocess
import sys
from html import unescape

WORKERS = """\
import asyncio

async def worker(name):
    await asyncio.sleep(0)
    print(name, "is done")

async def main():
    await asyncio.gather(worker("Ada"), worker("Bo"))

asyncio.run(main())
"""
DEADLOCK = """\
import asyncio

async def main():
    jobs = asyncio.Queue()
    await jobs.put("wash up")
    await jobs.join()

asyncio.run(main())
"""
ENDLESS = """\
import asyncio

async def main():
    while True:
        await asyncio.sleep(0)

asyncio.run(main())
"""
CORO = "import sys; from coro.commands.cli import main; sys.exit(main())"
TRACE = [sys.executable, "-c", CORO, "trace"]


def start(folder, *command):
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A test run in the background would pass on its deafness to Ctrl+C.
        preexec_fn=None if sys.platform == "win32" else _hear_interrupts,
    )


def _hear_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def finish(process, stdin=""):
    """Its exit status, its output and its errors."""
    try:
        out, err = process.communicate(stdin, timeout=120)
    finally:
        process.kill()
    return process.returncode, out, err


def trace(folder, source, *options):
    (folder / "script.py").write_text(source, encoding="utf-8")
    return finish(start(folder, *TRACE, *options, "script.py"))


def page_in(folder, name="run.html"):
    return unescape((folder / name).read_text("utf-8"))
