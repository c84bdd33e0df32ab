"""Running jobs side by side, and stopping a worker that cannot stop itself."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from coro.commands.errors import CommandError
from coro.commands.report.recheck.job import (
    CHECK_SECONDS,
    EVENTS,
    JOB,
    Job,
    failure,
)

MAX_WORKERS = 8
MAX_LOSSES = 8  # of processes, for one notebook
POLL = 0.05  # seconds
# Python cannot start, or cannot find its own libraries, without these.
_KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH", "__PYVENV_LAUNCHER__")


def run_all(jobs: list[Job]) -> None:
    """Fill in the verdicts and notes of each job."""
    waiting, running = deque((job, 0) for job in jobs), dict[Worker, int]()
    # A `kill`, or a terminal that is closed, must clean up as Ctrl+C does.
    endings = [
        each
        for each in signal.Signals
        if each.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(each) is signal.SIG_DFL
    ]
    try:
        for each in endings:
            signal.signal(each, signal.default_int_handler)
        while waiting or running:
            while waiting and len(running) < min(os.cpu_count() or 1, MAX_WORKERS):
                job, losses = waiting.popleft()
                running[Worker(job)] = losses
            time.sleep(POLL)
            for worker in [each for each in running if each.has_ended()]:
                worker.close()
                losses = running.pop(worker) + 1
                if not worker.is_done and losses < MAX_LOSSES:
                    waiting.appendleft((worker.job, losses))
                    continue
                if not worker.is_done:
                    worker.job.notes[""] = f"the recheck gave up after {losses} tries"
                done = len(jobs) - len(waiting) - len(running)
                if 10 * done // len(jobs) > 10 * (done - 1) // len(jobs):
                    print(f"Rechecked {done} of {len(jobs)}.", file=sys.stderr)
    finally:
        for worker in running:
            worker.close()
        for each in endings:
            signal.signal(each, signal.SIG_DFL)


class Worker:
    """One process, in a scratch folder of its own."""

    def __init__(self, job: Job) -> None:
        self.job, self.is_done = job, False
        self._scratch = TemporaryDirectory(prefix="coro-", ignore_cleanup_errors=True)
        folder = Path(self._scratch.name)
        (home := folder / "home").mkdir()
        (folder / JOB).write_text(job.dumps())
        self._events = (folder / EVENTS).open("w+b")
        self._errors = (folder / "errors.txt").open("w+b")
        self._unread, self._is_full = b"", False
        self._step, self._subject, self._limit = "", "", float(CHECK_SECONDS)
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", folder],
            cwd=home,
            env=_environment(home),
            stdin=subprocess.PIPE,  # When this closes, the worker knows that we died.
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            start_new_session=True,
        )
        self._family = {self._process}
        self._began = self._looked = time.monotonic()
        self._cpu = self._cpu_before = 0.0

    def has_ended(self) -> bool:
        is_dead = self._process.poll() is not None
        self._read_events()
        if self.is_done:
            return True
        ending = "ended Python, or crashed it" if is_dead else self._over_a_limit()
        if ending and not self._step:
            self._errors.seek(0)
            last = self._errors.read().decode(errors="replace").strip().split("\n")[-1]
            raise CommandError(f"the recheck could not start: {last or ending}")
        if ending:
            self.job.skipped.append(self._step)
            self.job.notes[self._subject] = f"{self._subject} {ending}"
            if any(each.id == self._step for each in self.job.tries):
                miss = "crash" if is_dead else "endless"
                outcome = failure(miss, f"The answer {ending}.")
                self.job.verdicts.setdefault(self._step, outcome)
        return bool(ending)

    def close(self) -> None:
        """End the process and all that it started, and remove its folder."""
        self._find_family()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        self._process.communicate()
        self._events.close()
        self._errors.close()
        self._scratch.cleanup()

    def _read_events(self) -> None:
        *lines, self._unread = (self._unread + self._events.read()).split(b"\n")
        for line in lines:
            with suppress(ValueError):
                self._heed(json.loads(line))

    def _heed(self, event: object) -> None:
        match event:
            case ["step", str(step), str(subject), int(limit)]:
                self._step, self._subject, self._limit = step, subject, limit
                self._began, self._cpu_before = time.monotonic(), self._cpu
            case ["skip", str(step), str(subject), str(what)]:
                self.job.skipped.append(step)
                self.job.notes[subject] = f"{subject} {what}"
            case ["note", str(subject), str(what)]:
                self.job.notes.setdefault(subject, f"{subject} {what}")
            case ["verdict", str(id), dict(outcome)]:
                self.job.verdicts[id] = outcome
            case ["full"]:
                self._is_full = True
            case ["done"]:
                self.is_done = True

    def _over_a_limit(self) -> str:
        if (now := time.monotonic()) - self._looked < 4 * POLL:
            return ""
        self._looked, memory, cpu = now, 0, 0.0
        for process in self._find_family():
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                cpu += sum(process.cpu_times()[:2])
        self._cpu = cpu
        if memory > self.job.memory or self._is_full:
            return "kept taking more memory, so it was stopped"
        # A busy machine is not the student's fault, so waiting counts for less.
        if max(cpu - self._cpu_before, (now - self._began) / 4) > self._limit:
            return "did not end, so it was stopped"
        return ""

    def _find_family(self) -> set[psutil.Process]:
        """They are remembered, since a crash leaves its children with no parent."""
        with suppress(psutil.Error):
            self._family |= {*self._process.children(recursive=True)}
        return self._family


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
