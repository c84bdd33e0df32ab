"""Running jobs side by side, and stopping a worker that cannot stop itself.

Each generator here yields while it waits for a worker, and ends that if it is closed.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import count, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import psutil

from coro.commands.errors import CommandError
from coro.commands.report.recheck.job import (
    CHECK_SECONDS,
    DONE,
    FULL,
    GREEDY,
    JOB,
    LOG,
    Job,
    Progress,
    failure,
)

MAX_WORKERS = 8
MAX_LOSSES = 8  # of processes, for one notebook
POLL = 0.1  # seconds
_CRASHED = "ended Python, or crashed it"
# Python cannot start, or cannot find its own libraries, without these.
_KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH", "__PYVENV_LAUNCHER__")


def run_all(jobs: list[Job]) -> None:
    """Fill in the progress of each job."""
    waiting, finished = iter(jobs), count(1)

    def lane() -> Generator[None, None, None]:
        for job in waiting:
            yield from _run(job)
            done = next(finished)
            if 10 * done // len(jobs) > 10 * (done - 1) // len(jobs):
                print(f"Rechecked {done} of {len(jobs)}.", file=sys.stderr)

    with ExitStack() as stack:
        # A `kill`, or a terminal that is closed, must clean up as Ctrl+C does.
        for each in (s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(each) is signal.SIG_DFL:
                signal.signal(each, signal.default_int_handler)
                stack.callback(signal.signal, each, signal.SIG_DFL)
        cores = min(os.cpu_count() or 1, MAX_WORKERS)
        lanes = [stack.enter_context(closing(lane())) for _ in range(cores)]
        for _ in zip_longest(*lanes):
            time.sleep(POLL)


def _run(job: Job) -> Iterator[None]:
    """If a step ends its worker, another goes on without that step."""
    for _ in range(MAX_LOSSES):
        job.progress = replace(job.progress, step="", limit=CHECK_SECONDS)
        with TemporaryDirectory(prefix="coro-", ignore_cleanup_errors=True) as folder:
            ending = yield from _run_worker(job, Path(folder))
        progress = job.progress
        if progress.step == DONE:
            return
        if ending:
            progress.skip(ending)
        if any(each.id == progress.step for each in job.tries):
            miss = "crash" if ending == _CRASHED else "endless"
            progress.verdicts[progress.step] = failure(miss, f"The answer {ending}.")
    job.progress.notes[""] = f"the recheck gave up after {MAX_LOSSES} tries"


def _run_worker(job: Job, folder: Path) -> Generator[None, None, str]:
    """It ends the process and all that it started, and gives what `_watch` does."""
    (home := folder / "home").mkdir()
    (folder / JOB).write_bytes(pickle.dumps(job))
    with (folder / LOG).open("w+b") as log, (folder / "errors").open("w+b") as errors:
        worker = psutil.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", folder],
            cwd=home,
            env=_environment(home),
            stdin=subprocess.PIPE,  # When this closes, the worker knows that we died.
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
        # They are remembered, since a crash leaves the children with no parent.
        family = {worker}
        try:
            ending = yield from _watch(job, worker, family, log)
        finally:
            family |= _children(worker)
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(worker.pid, signal.SIGKILL)
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            worker.communicate()
        if not job.progress.step:
            errors.seek(0)
            last = errors.read().decode(errors="replace").strip().split("\n")[-1]
            raise CommandError(f"the recheck could not start: {last or ending}")
    return ending


def _watch(
    job: Job, worker: psutil.Popen, family: set[psutil.Process], log: IO[bytes]
) -> Generator[None, None, str]:
    """Gives what the worker's step did wrong, or nothing if it stopped by itself."""
    unread, began = b"", time.monotonic()
    cpu = cpu_before = 0.0
    while True:
        yield
        is_dead = worker.poll() is not None
        *lines, unread = (unread + log.read()).split(b"\n")
        for line in lines:
            with suppress(ValueError, TypeError):
                job.progress = Progress(**json.loads(line))
                began, cpu_before = time.monotonic(), cpu
        if job.progress.step in (DONE, FULL):
            return ""
        if is_dead:
            return _CRASHED
        family |= _children(worker)
        memory, cpu = 0, 0.0
        for process in family:
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                cpu += sum(process.cpu_times()[:2])
        if memory > job.memory:
            return GREEDY
        # A busy machine is not the student's fault, so waiting counts for less.
        if max(cpu - cpu_before, (time.monotonic() - began) / 4) > job.progress.limit:
            return "did not end, so it was stopped"


def _children(worker: psutil.Popen) -> set[psutil.Process]:
    with suppress(psutil.Error):
        return {*worker.children(recursive=True)}
    return set()


def _environment(home: Path) -> dict[str, str]:
    """Nothing of the teacher's, such as a password, but where Python's packages are."""
    places = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
    return {
        **{name: os.environ[name] for name in _KEPT if name in os.environ},
        **dict.fromkeys(places, str(home)),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
    }
