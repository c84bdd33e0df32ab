"""Running one chosen schedule: all at once with `replay`, or a step at a time."""

import io
import random
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from typing import Any

from coro import mistakes
from coro.observe.schedules.lookout import SEED
from coro.observe.schedules.runs import HASHES, ORDER, Choice, Meaning, Program
from coro.observe.schedules.search import Search
from coro.observe.schedules.setups import Setup, as_program
from coro.observe.trace import Trace

STEPS_IN_A_REHEARSAL = 1_000


def replay(setup: Setup | Program, schedule: Iterable[Choice]) -> Trace:
    """The trace of `setup`'s tasks, run in the order that `schedule` gives."""
    with closing(Playthrough(setup)) as playthrough:
        for choice in schedule:
            playthrough.choose(choice)
        return playthrough.trace


class Playthrough:
    """A run in which you pick each step, and can take picks back.

    `choices` holds what can happen next, and `schedule` the picks so far. Once the run
    has finished, `result` is what `setup`'s outcome function gave.
    """

    def __init__(self, setup: Setup | Program) -> None:
        self._program = as_program(setup)
        self._rehearsed = False
        self._start()

    def _start(self, variant: Program | None = None) -> None:
        self._dice = random.Random(SEED).getstate()
        with redirect_stdout(io.StringIO()), self._own_dice():
            self.run = (variant or self._program).start(recorded=True)
            self.ending = self.run.ending()
        self.schedule: list[Choice] = []
        self._offered = [self.choices]  # before each pick, and now

    @contextmanager
    def _own_dice(self) -> Iterator[None]:
        """Have `random` give the run the numbers that it gave in the search."""
        callers = random.getstate()
        random.setstate(self._dice)
        try:
            yield
        finally:
            self._dice = random.getstate()
            random.setstate(callers)

    @property
    def choices(self) -> list[Choice]:
        return list(self.run.choices)

    @property
    def result(self) -> Any:
        return self.ending.outcome

    @property
    def trace(self) -> Trace:
        """The trace so far."""
        return self.run.trace()

    def meaning(self, choice: Choice) -> Meaning:
        """What one of `choices` does."""
        return self.run.meaning(choice)

    def choose(self, choice: Choice) -> None:
        """Run one step of this task, or take another of the choices."""
        if isinstance(choice, (tuple, list)):
            choice, what = tuple(choice), f"{choice!r} cannot happen"
        else:
            choice = mistakes.id_of(choice)
            what = f"Task {choice} cannot run"
        if isinstance(choice, tuple) and choice[:1] == (HASHES,) and not self.schedule:
            self.close()
            self._start(self._program.with_hashes(choice))
        elif not _is_order(choice):
            self._take(choice, what)
        self.schedule.append(choice)
        self._offered.append(self.choices)

    def _take(self, choice: Choice, what: str) -> None:
        order: Any = self.schedule[-1] if self.schedule else None
        picks = list(order[1:]) if _is_order(order) else []

        def pick(members: int) -> int:
            return picks.pop(0) if picks and picks[0] in range(members) else 0

        choices, step = self.choices, len(self.schedule) + 1
        with self._own_dice():
            if taken := self.run.take(choice, pick):
                self.ending = self.run.ending()
        if not taken:
            if self.choices != choices:
                self._rerun(step - 1)
            only = "tasks " * all(isinstance(each, int) for each in choices)
            able = f"only {only}{choices} can" if choices else "no task can"
            raise ValueError(f"{what} at step {step}: {able}.")
        if picks:
            self._rerun(step - 2)
            raise ValueError(f"{order!r} fits no set that step {step} goes through.")

    def undo(self) -> None:
        """Take back the last pick."""
        self._rewind(max(0, len(self.schedule) - 1))

    def reset(self) -> None:
        """Take back every pick."""
        self._rewind(0)

    def close(self) -> None:
        """Close the tasks that are left."""
        with redirect_stdout(io.StringIO()):
            self.run.abandon()

    def _rewind(self, picks: int) -> None:
        # A generator cannot run backwards, so going back means starting again. That is
        # honest if the same picks lead to the same choices and the same outcome. Other
        # values, such as the time of day, may differ.
        self.close()
        try:
            if not self._rehearsed:
                search = Search(self._program, 1, STEPS_IN_A_REHEARSAL)
                with search.ready():
                    search.rehearse()
                self._rehearsed = True
        finally:
            self._rerun(picks)

    def _rerun(self, picks: int) -> None:
        schedule, offered = self.schedule[:picks], self._offered
        self.close()
        self._start()
        for step, choice in enumerate(schedule, start=1):
            if set(self.choices) != set(offered[step - 1]):
                break
            self.choose(choice)
        if set(self.choices) != set(expected := offered[len(self.schedule)]):
            raise self._program.not_repeatable(
                f"at step {len(self.schedule) + 1} the choices were {expected}, and "
                f"the next time {self.choices}"
            )


def _is_order(choice: Choice) -> bool:
    return isinstance(choice, tuple) and choice[:1] == (ORDER,)
