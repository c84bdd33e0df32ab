"""The search of a program's schedules: in order, the plainest first, then at random."""

import math
import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Protocol

from coro.observe.schedules.gaps import Gaps
from coro.observe.schedules.lookout import Lookout, calls
from coro.observe.schedules.outcomes import as_counted
from coro.observe.schedules.paths import AlongPath, Path, Paths
from coro.observe.schedules.runs import ORDER, Choice, Ending, Program, Run
from coro.observe.schedules.sample import AtRandom
from coro.observe.values.reprs import without_addresses

# A program that can spin has schedules without end, and each is as long as can be.
MOST_STEPS_IN_ENDLESS_RUNS = 1_000_000

Summary = tuple[str, object]


class Guide(Protocol):
    """Makes the choices of one run."""

    def choose(self, run: Run, step: int) -> Choice: ...

    def pick(self, members: int) -> int: ...


class Search:
    """Runs schedules without their prints, and yields each with its ending.

    Up to `in_order` are tried in order. If those are not all, `at_random` more follow:
    the first in order all begin alike, and a race often needs an early switch. Each of
    the two parts may take `steps` in all, and `seconds`.
    """

    def __init__(
        self,
        program: Program,
        in_order: int,
        max_steps: int,
        at_random: int = 0,
        *,
        steps: float = math.inf,
        seconds: float = math.inf,
    ) -> None:
        self.program, self.max_steps = program, max_steps
        self._in_order, self._at_random = in_order, at_random
        self._most_steps, self._seconds = steps, seconds
        self.schedule: list[Choice] = []  # of the run under way, with the step it is in
        self.tried = 0  # in order
        self.sampled = 0
        self.cut_short = False  # by a limit on schedules, on steps or on time
        self.out_of_time = False
        self._left_some_out = False
        self._steps = 0
        self.gaps: Gaps = {}
        self.pulse: Callable[[], None] = lambda: None  # for runs that it does not yield
        self._lookout = Lookout(self.gaps)

    @property
    def complete(self) -> bool:
        """Whether a search that has ended saw every way for the program to end."""
        return not (self.cut_short or self.gaps)

    @contextmanager
    def ready(self) -> Iterator[None]:
        """All that its runs need, and that is too slow to set up for each."""
        with open(os.devnull, "w", encoding="utf-8") as self._sink, ExitStack() as undo:
            calls.prepare(undo)
            self.program.prepare(undo)
            yield

    def __iter__(self) -> Generator[tuple[list[Choice], Ending], None, None]:
        with self.ready():
            self.rehearse()
            endings = set()
            for ending in self._each_in_order(self._seconds):
                endings.add(_summary(ending))
                yield self.schedule, ending
            if not self.cut_short:
                yield from self._with_other_hashes(endings)
            self._begin_part(self._seconds)
            while self._left_some_out and self.sampled < self._at_random:
                if self._is_spent():
                    break
                _, ending = self.run(AtRandom(self.sampled, self.program.patience))
                self.sampled += 1
                yield self.schedule, ending

    def _begin_part(self, seconds: float) -> None:
        self._steps, self._deadline = 0, time.monotonic() + seconds

    def _is_spent(self) -> bool:
        late = self._steps > 0 and time.monotonic() > self._deadline
        self.out_of_time |= late
        return late or self._steps > self._most_steps

    def _each_in_order(self, seconds: float) -> Iterator[Ending]:
        self._begin_part(seconds)
        paths, wasted = Paths(self._in_order), 0
        for path in paths:
            endless = wasted > MOST_STEPS_IN_ENDLESS_RUNS
            if self.tried == self._in_order or endless or self._is_spent():
                self.cut_short = self._left_some_out = True
                return
            # Only the last fork of a path is new. A pick's step is not known.
            seen = path[-1].step or 0 if path else 0
            known = len(path)
            run, ending = self._walk(path, seen)
            paths.add_detours(path, known, run)
            self.tried += 1
            if ending.stopped:
                self.cut_short = True
                wasted += self.max_steps
            yield ending

    def _with_other_hashes(
        self, endings: set[Summary]
    ) -> Iterator[tuple[list[Choice], Ending]]:
        """Note a gap if they give a new ending, and yield one that goes wrong."""
        for entry in self.program.other_hashes():
            program = self.program.with_hashes(entry)
            other = Search(program, self._in_order, self.max_steps)
            other._sink = self._sink
            for ending in other._each_in_order(self._deadline - time.monotonic()):
                self.pulse()
                if _summary(ending) not in endings:
                    self.gaps["set"] = None
                    if not ending.finished:
                        yield [entry, *other.schedule], ending
                        return
            self.out_of_time |= other.out_of_time
            if other.cut_short or other.gaps.keys() - self.gaps.keys():
                self.gaps["set"] = None
                return

    def rehearse(self) -> None:
        """Raise an error unless the first schedule ends in the same way twice."""
        path: Path = []
        first = _summary(self._walk(path)[1])
        self.gaps.clear()  # What only a first run does, such as an import, is no gap.
        if first != (second := _summary(self._walk(path)[1])):
            one, other = (
                kind or without_addresses(repr(outcome))
                for kind, outcome in (first, second)
            )
            # Objects that each run makes, such as tasks, are unequal but look alike.
            if one != other:
                raise self.program.not_repeatable(
                    f"one schedule gave {one} and then {other}"
                )

    def _walk(self, path: Path, seen: int = 0) -> tuple[Run, Ending]:
        result = self.run(guide := AlongPath(path, self.program, self.gaps), seen)
        guide.check_end()
        return result

    def run(self, guide: Guide, seen: int = 0) -> tuple[Run, Ending]:
        """Make one run, inside `ready`. Its first `seen` steps repeat another's."""
        schedule: list[Choice] = []
        self.schedule = schedule
        picks: list[int] = []

        def pick(members: int) -> int:
            picks.append(guide.pick(members))
            return picks[-1]

        with redirect_stdout(self._sink), self._lookout:
            # Each draw must be heard, since the lookout seeds `random`.
            seen = 0 if self._lookout.saw_dice else seen
            run = self.program.start()
            try:
                calls.wanted = False
                for step in range(self.max_steps):
                    if not run.choices:
                        break
                    if step == seen:
                        calls.wanted = True
                    schedule.append(choice := guide.choose(run, step))
                    run.take(choice, pick)
                    if picks:
                        schedule[-1:-1] = [(ORDER, *picks)] if any(picks) else []
                        picks.clear()
                return run, run.ending()
            finally:
                self._steps += len(schedule)
                run.abandon()


def _summary(ending: Ending) -> Summary:
    """What two runs of one schedule must agree on: what went wrong, or the outcome."""
    if ending.failures:
        return "an error", None
    if not ending.finished:
        return "a deadlock" if ending.deadlock else "no end", None
    return "", as_counted(ending.outcome)
