"""Running one chosen schedule: all at once with `replay`, or a step at a time."""

import io
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import Any

from coro import mistakes
from coro.observe.listener import Recording
from coro.observe.reprs import Reprs
from coro.observe.schedules.choosing import ChosenRun, Setup, not_repeatable
from coro.observe.trace import Trace, count


def replay(setup: Setup, schedule: Iterable[int]) -> Trace:
    """The trace of `setup`'s tasks, run in the order that `schedule` gives."""
    playthrough = Playthrough(setup)
    try:
        for id in schedule:
            playthrough.choose(id)
        return playthrough.trace
    finally:
        playthrough.close()


class Playthrough:
    """A run in which you pick each step, and can take picks back.

    `choices` holds the ids that can run next, and `schedule` those picked so far. Once
    the run has finished, `result` is what `setup`'s outcome function gave.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._start()

    def _start(self) -> None:
        with redirect_stdout(io.StringIO()):
            self._run = ChosenRun(self._setup)
        self._recording = Recording(self._run.scheduler)
        self.schedule: list[int] = []
        self.choices = self._run.choices()
        self.result: Any = None

    @property
    def trace(self) -> Trace:
        """The trace so far."""
        steps = count(len(self.schedule), "step")
        return self._recording.trace(f"the schedule ends after {steps}")

    def choose(self, id: int) -> None:
        """Run one step of this task."""
        if mistakes.id_of(id) not in self.choices:
            able = f"only tasks {self.choices} can" if self.choices else "no task can"
            raise ValueError(
                f"Task {id} cannot run at step {len(self.schedule) + 1}: {able}."
            )
        self._run.chooser.next = id
        self.schedule.append(id)
        with self._recording.attached():
            self._recording.step()
            self.choices = self._run.choices()
        scheduler = self._run.scheduler
        if not scheduler.tasks and not scheduler.failures:
            self.result = self._run.outcome()

    def undo(self) -> None:
        """Take back the last pick."""
        self._rewind(self.schedule[:-1])

    def reset(self) -> None:
        """Take back every pick."""
        self._rewind([])

    def close(self) -> None:
        """Close the tasks that are left."""
        with redirect_stdout(io.StringIO()):
            self._run.abandon()

    def _rewind(self, schedule: list[int]) -> None:
        # A generator cannot run backwards, so going back means running setup again.
        # That is only honest if the whole run so far comes out the same a second time.
        before = self._fingerprint()
        self._rerun(self.schedule)
        pairs = zip(before, self._fingerprint(), strict=True)
        for step, (old, new) in enumerate(pairs, start=1):
            if old != new:
                what = "the ending" if step == len(before) else f"step {step}"
                raise not_repeatable(f"{what} came out differently the second time")
        self._rerun(schedule)

    def _rerun(self, schedule: list[int]) -> None:
        self.close()
        self._start()
        for step, id in enumerate(schedule, start=1):
            if id not in self.choices:
                raise not_repeatable(f"task {id} could no longer run at step {step}")
            self.choose(id)

    def _fingerprint(self) -> list[object]:
        steps = [
            (step.sent, step.value, step.printed, step.stack, step.changes)
            for step in self.trace.steps
        ]
        return [*steps, (self.choices, Reprs()(self.result))]
