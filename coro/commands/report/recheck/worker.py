"""The process that runs one notebook's code, and judges its answers."""

import __future__

import ast
import asyncio
import inspect
import json
import linecache
import os
import signal
import sys
import threading
from collections.abc import Callable
from math import inf
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from coro.commands.report.recheck.intact import Intact
from coro.commands.report.recheck.job import (
    CHECK_SECONDS,
    EVENTS,
    JOB,
    NOTEBOOK_SECONDS,
    Cell,
    Job,
    Outcome,
    Try,
    failure,
)
from coro.commands.report.recheck.plan import Step, plan
from coro.commands.report.syllabus import Syllabus
from coro.course.checker.check import verdict
from coro.course.checker.guard.isolation import Output, isolated, tried
from coro.course.checker.guard.limits import Guard
from coro.course.checker.guard.unattended import NobodyThere
from coro.course.checker.quoting import plain, why_stopped
from coro.course.work.records import VERDICT_TEXTS

MAX_FILE = 100_000_000  # bytes that a student's code may write to one file


class Recheck:
    def __init__(self, job: Job, send: Callable[..., None]) -> None:
        self.job, self.send = job, send
        syllabus = Syllabus([*map(Path, job.own_files)])
        self.exercises = {t: syllabus.exercise((t.lesson, t.name)) for t in job.tries}
        self.intact = Intact(self.exercises.values())
        self.main = ModuleType("__main__")
        self.names: dict[str, Any] = vars(self.main)
        self.names.update(get_ipython=self.shell, display=lambda *_, **__: None)
        self.loop = asyncio.new_event_loop()
        self.answers: dict[Try, object] = {}
        self.errors: dict[int, str] = {}  # the first in each cell
        self.before: dict[str, Any] = {}  # the names, as the latest cell found them
        self.spent = 0.0
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def run(self) -> None:
        """Judge each answer after its cell, and again if a later cell may mend it."""
        sys.modules["__main__"] = self.main
        self.send("step", "plan", "reading the notebook", CHECK_SECONDS)
        steps = {step.cell.position: step for step in plan(self.job.cells)}
        last = 0
        for position, step in steps.items():
            tries = [each for each in self.job.tries if each.cell == position]
            for each in tries:
                # The student may have deleted the lesson's cell that defines these.
                for name, value in self.exercises[each].given.items():
                    self.names.setdefault(name, value)
            self.run_cell(step)
            last = position if step.statements else last
            for each in tries:
                self.answers[each] = self.answer_in(step, each)
                if each.id not in self.job.verdicts:
                    self.judge(each)
        for each in self.job.tries:
            outcome = self.job.verdicts.get(each.id, {})
            if each.cell < last and outcome.get("status") == "failed":
                self.judge_again(each, steps[each.cell])
        for position, error in self.errors.items():
            if steps[position].cell.is_students:
                self.send("note", str(steps[position].cell), error)

    def answer_in(self, step: Step, each: Try) -> object:
        """None if the cell broke before it could replace the name's earlier meaning."""
        value = self.names.get(each.defines)
        is_stale = each.cell in self.errors and value is self.before.get(each.defines)
        return None if is_stale else value

    def run_cell(self, step: Step) -> None:
        """Each statement runs alone, so that a bad one takes no other with it."""
        position, filename, text = step.cell.position, step.cell.filename, step.text
        self.before = dict(self.names)
        linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
        if step.error:
            self.errors[position] = f"is not Python ({plain(str(step.error), 100)})"
        for statement in step.statements:
            id = f"{position} {statement.node.lineno} {statement.node.col_offset}"
            is_late = self.spent > NOTEBOOK_SECONDS and not statement.only_defines
            if is_late:
                self.send("note", "time", "ran out, so only definitions were run")
            if id in self.job.skipped or is_late:
                continue
            self.send("step", id, str(step.cell), 2 * self.job.seconds)
            if error := self.run_statement(statement.node, step.cell, id):
                self.errors.setdefault(position, error)
            if psutil.Process().memory_info().rss > 0.75 * self.job.memory:
                # If we went on, an answer would be blamed for the last of the memory.
                self.send("full")
                threading.Event().wait()
            if self.intact.restore():
                self.send(
                    "note", str(step.cell), "changes the checker, which is undone"
                )

    def run_statement(self, node: ast.stmt, cell: Cell, id: str) -> str:
        """What went wrong, if anything did."""

        def run() -> None:
            code = compile(ast.Module([node], []), cell.filename, "exec", self.flags)
            # In a kernel, this import holds for all that runs after it.
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
            value = eval(code, self.names)
            if code.co_flags & inspect.CO_COROUTINE:
                try:
                    self.loop.run_until_complete(value)
                except SystemExit:
                    self.loop = asyncio.new_event_loop()  # Its tasks may never end.
                    raise

        guard, error = Guard(inf, self.job.seconds), None
        try:
            with isolated(Output()):
                error = guard.run(run)
        except KeyboardInterrupt as interrupt:
            error = interrupt
        self.spent += guard.seconds
        if guard.exceeded:
            self.job.skipped.append(id)
            self.send("skip", id, str(cell), why_stopped(guard))
            return why_stopped(guard)
        if isinstance(error, NobodyThere):
            return "waits for the keyboard, so it was stopped"
        if isinstance(error, SystemExit):
            return "tries to end Python, so it was stopped"
        return "" if error is None else f"raises {_described(error)}"

    def judge(self, each: Try) -> None:
        if each.id in self.job.skipped:
            return
        self.send("step", each.id, f"the answer to {each.name}", CHECK_SECONDS)
        outcome = self.outcome(each)
        if self.intact.restore():
            outcome = failure("rule", "The answer changes the checker.")
        earlier = self.job.verdicts.get(each.id)
        if outcome and (not earlier or _reach(outcome) > _reach(earlier)):
            self.job.verdicts[each.id] = outcome
            self.send("verdict", each.id, outcome)

    def judge_again(self, each: Try, step: Step) -> None:
        """Cells can be run in any order, so what an answer needs may be below it."""
        if self.job.verdicts[each.id]["miss"] in ("endless", "crash"):
            return
        if self.answers[each] is None and not step.error:
            self.errors.pop(each.cell, None)
            self.run_cell(step)
            self.answers[each] = self.answer_in(step, each)
        self.judge(each)

    def outcome(self, each: Try) -> Outcome | None:
        if (answer := self.answers[each]) is None:
            why = self.errors.get(each.cell, "")
            finding = (
                f"The cell {why}." if why else f"The cell has no `{each.defines}`."
            )
            return failure("cell", finding)
        try:
            result = verdict(self.exercises[each], answer, draw=False)
        except BaseException as error:
            what = f"could not be checked ({_described(error)})"
            self.send("note", f"the answer to {each.name}", what)
            return None
        outcome = {name: getattr(result, name) for name in ("status", *VERDICT_TEXTS)}
        if result.miss == "raised":
            outcome["finding"] += " " + result.detail.rpartition("\n")[2]
        return outcome

    def shell(self) -> Any:
        """IPython takes long to load, and only a magic needs it."""
        from IPython.core.interactiveshell import InteractiveShell

        return InteractiveShell.instance(user_module=self.main, user_ns=self.names)


def _reach(outcome: Outcome) -> tuple[bool, bool]:
    """A wrong result says more of an answer than a name that was not there yet."""
    return outcome["status"] == "passed", outcome["miss"] not in ("cell", "raised")


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {plain(tried(lambda: str(error)) or '', 100)}"


def main(folder: Path) -> None:
    job, process = Job.loads((folder / JOB).read_text()), os.getpid()
    events = (folder / EVENTS).open("ab", buffering=0)
    dumps, leave = json.dumps, os._exit

    def send(*event: object) -> None:
        if os.getpid() != process:
            leave(0)  # This is a child that the student's code forked.
        events.write(f"{dumps(event)}\n".encode())

    watcher = threading.Thread(target=_die_with_parent, args=[os.dup(0)], daemon=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    watcher.start()
    recheck = Recheck(job, send)
    _limit_resources()
    for name, content in job.helpers.items():
        if name.removesuffix(".py") not in sys.modules:
            Path(name).write_bytes(content.encode("latin-1"))
    # It comes last, so that no file of the student's can stand in for one of ours.
    sys.path.append(os.getcwd())
    recheck.run()
    send("done")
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
