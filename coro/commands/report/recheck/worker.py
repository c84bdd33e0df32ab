"""The process that runs one notebook's code, and judges its answers."""

import builtins
import inspect
import json
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from coro.commands.report.recheck.intact import Intact
from coro.commands.report.recheck.job import (
    CHECK_SECONDS,
    DONE,
    JOB,
    LOG,
    Job,
    Outcome,
    Try,
    failure,
)
from coro.commands.report.recheck.kernel import Kernel, described
from coro.commands.report.recheck.plan import Step, needs, plan
from coro.commands.report.syllabus import Syllabus
from coro.course.authoring import Exercise
from coro.course.checker.check import verdict
from coro.course.checker.guard.isolation import tried
from coro.course.checker.project import Stage, stage_verdict

MAX_FILE = 100_000_000  # bytes that a student's code may write to one file


class Recheck:
    """Runs the cells as Run All does, but goes on to the next after an error."""

    def __init__(self, job: Job, begin: Callable[..., None]) -> None:
        self.job, self.progress, self.begin = job, job.progress, begin
        syllabus = Syllabus(job.own_files)
        self.tasks = {t: syllabus.exercise((t.lesson, t.name)) for t in job.tries}
        self.own = syllabus.own
        self.intact = Intact(e for e in self.tasks.values() if isinstance(e, Exercise))
        self.kernel = Kernel(job, begin, self.intact)
        self.answers: dict[Try, object] = {}

    def run(self) -> None:
        sys.modules[self.job.module] = self.kernel.main
        for each, task in self.tasks.items():
            if isinstance(task, Stage):
                self.judge(each, set())
        self.begin("plan", "reading the notebook")
        steps = plan(self.job.cells)
        waiting: dict[Try, Step] = {}  # answers whose check has not come yet
        for number, step in enumerate(steps, 1):
            tries = [t for t in self.job.tries if t.cell == step.cell.position]
            # The student may have deleted the lesson's cell that defines these.
            for each in (t for t in tries if t.lesson not in self.own):
                for name, value in getattr(self.tasks[each], "given", {}).items():
                    self.kernel.names.setdefault(name, value)
            self.run_answers(step, tries)
            waiting |= dict.fromkeys(tries, step)
            above, below = steps[:number], steps[number:]
            for each, home in [*waiting.items()]:
                if self.is_due(each, above, below):
                    del waiting[each]
                    if home is not step and each.cell in self.kernel.stops:
                        self.run_again(home, each, above)
                    self.judge(each, needs(each.defines, above))
        for cell in self.job.cells:
            if cell.is_students and cell.position in self.kernel.stops:
                self.progress.note(str(cell), self.kernel.stops[cell.position].why)

    def is_due(self, each: Try, above: list[Step], below: list[Step]) -> bool:
        """At its check, or before the next exercise if it has none.

        It waits longer only for a name that nothing above has set.
        """
        if not below:
            return True
        starts = {t.cell for t in self.job.tries if t.name != each.name}
        is_checked = any(s.checks for s in above if s.cell.position >= each.cell)
        if not (is_checked or below[0].cell.position in starts):
            return False
        lacking = needs(each.defines, above) - {*self.kernel.names, *vars(builtins)}
        return not any(lacking & s.gives for step in below for s in step.statements)

    def run_again(self, step: Step, each: Try, above: list[Step]) -> None:
        """A cell that lacked a name may have it by now, from a cell below it."""
        later = [s for s in above if s.cell.position > each.cell]
        given = {name for one in later for s in one.statements for name in s.gives}
        if given & needs(each.defines, [step]):
            self.run_answers(step, [each])

    def run_answers(self, step: Step, tries: list[Try]) -> None:
        """Run a cell. An earlier meaning of an answer's name is not the answer."""
        before = {each: self.kernel.names.get(each.defines) for each in tries}
        given = self.kernel.run_cell(step)
        for each in tries:
            value = self.kernel.names.get(each.defines)
            is_its_own = each.defines in given or value is not before[each]
            self.answers[each] = value if is_its_own else None

    def judge(self, each: Try, needed: set[str]) -> None:
        """An answer that gets no verdict is not checked, and a note says why."""
        if each.id in self.progress.skipped or each.id in self.progress.verdicts:
            return
        self.begin(each.id, subject := f"the answer to {each.name}")
        outcome = self.outcome(each, needed)
        if self.intact.restore():
            outcome = failure("rule", "The answer changes the checker.")
        if isinstance(outcome, str):
            self.progress.note(subject, outcome)
        else:
            self.progress.verdicts[each.id] = outcome

    def outcome(self, each: Try, needed: set[str]) -> Outcome | str:
        """Or the reason why there is none."""
        task = self.tasks[each]
        if isinstance(task, Stage):
            return stage_verdict(task, *self.job.helpers).outcome
        answer, stop = self.answers[each], self.kernel.stops.get(each.cell)
        is_whole = answer is not None and each.defines not in self.kernel.unset
        if stop and stop.cause == "syntax":
            return failure("cell", f"The cell {stop.why}.")
        if stop and stop.cause == "recheck" and not is_whole:
            return "is in a cell that a recheck cannot run"
        if unset := needed & self.kernel.unset:
            return f"needs `{min(unset)}`, whose cell stopped"
        if answer is None:
            lacks = f"The cell has no `{each.defines}`."
            return failure("cell", f"The cell {stop.why}." if stop else lacks)
        if self.is_replaced(each):
            return "is replaced before its check"
        if self.is_teachers(answer):
            return "is imported from a file in your own folder"
        try:
            result = verdict(task, answer, draw=False)
        except BaseException as error:
            return f"could not be checked ({described(error)})"
        if stop and result.passed:
            return "is right, but its cell does not run to its end"
        return result.outcome

    def is_replaced(self, each: Try) -> bool:
        """By something that is not another of the student's answers."""
        now = self.kernel.names.get(each.defines)
        return not any(now is answer for answer in self.answers.values())

    def is_teachers(self, answer: object) -> bool:
        module = tried(lambda: inspect.getmodule(answer))
        folder = Path(getattr(module, "__file__", None) or "").parent
        return any(folder == file.parent for file in self.job.own_files)


def main(folder: Path) -> None:
    job, process = pickle.loads((folder / JOB).read_bytes()), os.getpid()
    log = (folder / LOG).open("ab", buffering=0)
    dumps, leave = json.dumps, os._exit

    def begin(step: str, subject: str = "", limit: int = CHECK_SECONDS) -> None:
        if os.getpid() != process:
            leave(0)  # This is a child that the student's code forked.
        vars(job.progress).update(step=step, subject=subject, limit=limit)
        log.write(f"{dumps(vars(job.progress))}\n".encode())

    watcher = threading.Thread(target=_die_with_parent, args=[os.dup(0)], daemon=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    watcher.start()
    recheck = Recheck(job, begin)
    _limit_resources()
    for name, content in job.helpers.items():
        if name.removesuffix(".py") not in sys.modules:
            Path(name).write_bytes(content)
    # A student's file stands in for none of ours, but comes before the teacher's own.
    teachers = [str(file.parent) for file in job.own_files]
    sys.path[:] = [*(p for p in sys.path if p not in teachers), os.getcwd(), *teachers]
    recheck.run()
    begin(DONE)
    # While this process lives, the parent can find those that it started.
    watcher.join()


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        # The limit on time ends a loop in C even if the parent has been killed.
        limits = {"CORE": 0, "FSIZE": MAX_FILE, "CPU": 20 * CHECK_SECONDS}
        for name, limit in limits.items():
            kind = getattr(resource, f"RLIMIT_{name}")
            hard = resource.getrlimit(kind)[1]
            if hard == resource.RLIM_INFINITY or limit < hard:
                resource.setrlimit(kind, (limit, limit))


def _die_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
