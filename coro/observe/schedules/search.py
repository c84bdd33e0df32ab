"""The search of a program's schedules: in order, the plainest first, then at random."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from typing import NamedTuple, Protocol, TextIO

from coro.observe.schedules.gaps import Gaps
from coro.observe.schedules.lookout import Lookout, calls
from coro.observe.schedules.outcomes import as_counted
from coro.observe.schedules.runs import ORDER, Choice, Ending, Program, Run
from coro.observe.schedules.sample import AtRandom

# A program that can spin has schedules without end, and each is as long as can be.
MOST_STEPS_IN_ENDLESS_RUNS = 1_000_000
# So many runs can wait for their detours to be tried. Later ones do not take a place.
MOST_WAITING = 2_000

Summary = tuple[str, object]


class Fork(NamedTuple):
    """A point on a path through the schedules."""

    choices: tuple[Choice, ...]
    plain: int  # how many of them, from the first, are plain
    taken: int
    step: int | None  # None for a pick from a set, in the middle of a step
    matters: bool = True  # whether the others are worth a try

    @property
    def detours(self) -> range:
        return range(self.plain, len(self.choices) if self.matters else 0)


# Paths are mostly made of the same few forks, so they share them.
_fork = lru_cache(10_000)(Fork)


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

    def __iter__(self) -> Generator[tuple[list[Choice], Ending], None, None]:
        with searching() as sink:
            self._rehearse(sink)
            endings = set()
            self._begin_part(self._seconds)
            for ending in self._each_in_order(sink):
                endings.add(_summary(ending))
                yield self.schedule, ending
            if not self.cut_short:
                yield from self._with_other_hashes(endings, sink)
            self._begin_part(self._seconds)
            while self._left_some_out and self.sampled < self._at_random:
                if self._is_spent():
                    break
                _, ending = self.run(
                    AtRandom(self.sampled, self.program.patience), sink
                )
                self.sampled += 1
                yield self.schedule, ending

    def _begin_part(self, seconds: float) -> None:
        self._steps, self._deadline = 0, time.monotonic() + seconds

    def _is_spent(self) -> bool:
        late = self._steps > 0 and time.monotonic() > self._deadline
        self.out_of_time |= late
        return late or self._steps > self._most_steps

    def _each_in_order(self, sink: TextIO) -> Iterator[Ending]:
        wasted = 0
        for path in _paths(self._in_order):
            endless = wasted > MOST_STEPS_IN_ENDLESS_RUNS
            if self.tried == self._in_order or endless or self._is_spent():
                self.cut_short = self._left_some_out = True
                return
            # Only the last fork of a path is new. A pick's step is not known.
            seen = path[-1].step or 0 if path else 0
            ending = self._walk(path, sink, seen)
            self.tried += 1
            if ending.stopped:
                self.cut_short = True
                wasted += self.max_steps
            yield ending

    def _with_other_hashes(
        self, endings: set[Summary], sink: TextIO
    ) -> Iterator[tuple[list[Choice], Ending]]:
        """Note a gap if they give a new ending, and yield one that goes wrong."""
        for entry in self.program.other_hashes():
            program = self.program.with_hashes(entry)
            other = Search(program, self._in_order, self.max_steps)
            other._begin_part(self._deadline - time.monotonic())
            for ending in other._each_in_order(sink):
                self.pulse()
                if _summary(ending) not in endings:
                    self.gaps["set"] = None
                    if not ending.finished:
                        yield [entry, *other.schedule], ending
                        return
            if other.cut_short or other.gaps.keys() - self.gaps.keys():
                self.gaps["set"] = None
                return

    def rehearse(self) -> None:
        """Raise an error unless the first schedule ends in the same way twice."""
        with searching() as sink:
            self._rehearse(sink)

    def _rehearse(self, sink: TextIO) -> None:
        path: list[Fork] = []
        first = _summary(self._walk(path, sink))
        self.gaps.clear()  # What only a first run does, such as an import, is no gap.
        if first != (second := _summary(self._walk(path, sink))):
            told = (kind or repr(outcome) for kind, outcome in (first, second))
            raise self.program.not_repeatable(
                f"one schedule gave {' and then '.join(told)}"
            )

    def _walk(self, path: list[Fork], sink: TextIO, seen: int = 0) -> Ending:
        known, guide = len(path), AlongPath(path, self.program, self.gaps)
        run, ending = self.run(guide, sink, seen)
        guide.check_end()
        for at in range(known, len(path)):
            if (step := path[at].step) is not None and not run.matters(step):
                path[at] = _fork(*path[at][:-1], False)
        return ending

    def run(self, guide: Guide, sink: TextIO, seen: int = 0) -> tuple[Run, Ending]:
        """Make one run, inside `searching`. Its first `seen` steps repeat another's."""
        schedule: list[Choice] = []
        self.schedule = schedule
        picks: list[int] = []

        def pick(members: int) -> int:
            picks.append(guide.pick(members))
            return picks[-1]

        with redirect_stdout(sink), self._lookout:
            # Each draw must be heard, since the lookout seeds `random`.
            seen = 0 if self._lookout.saw_dice else seen
            run = self.program.start()
            try:
                for step in range(self.max_steps):
                    if not run.choices:
                        break
                    calls.wanted = step >= seen
                    schedule.append(guide.choose(run, step))
                    run.take(schedule[-1], pick)
                    if picks:
                        schedule[-1:-1] = [(ORDER, *picks)] if any(picks) else []
                        picks.clear()
                return run, run.ending()
            finally:
                self._steps += len(schedule)
                run.abandon()


class AlongPath:
    """Takes the path's choices. Past its end, the path grows by first choices."""

    def __init__(self, path: list[Fork], program: Program, gaps: Gaps) -> None:
        self._path, self._program, self._gaps = path, program, gaps
        self._at = self._step = 0
        self._error: Exception | None = None

    def choose(self, run: Run, step: int) -> Choice:
        choices, self._step = tuple(run.choices), step
        if self._at < len(self._path):
            return self._follow(choices)
        plain = len(choices)
        while plain > 1 and not run.meaning(choices[plain - 1]).plain:
            plain -= 1
        self._path.append(_fork(choices, plain, 0, step))
        self._at += 1
        return choices[0]

    def pick(self, members: int) -> int:
        choices = tuple((ORDER, each) for each in range(members))
        if self._at == len(self._path):
            self._path.append(Fork(choices, 1, 0, None))
        try:
            return choices.index(self._follow(choices))
        except Exception as error:
            self._error = error  # The program could catch it here.
            return 0

    def check_end(self) -> None:
        if self._error or self._at < len(self._path):
            self._step += 1
            self._follow(())

    def _follow(self, choices: tuple[Choice, ...]) -> Choice:
        if self._error:
            raise self._error
        fork = self._path[self._at]
        if choices != fork.choices:
            if set(choices) != set(fork.choices):
                raise self._program.not_repeatable(
                    f"at step {self._step + 1} the choices were {list(fork.choices)}, "
                    f"and the next time {list(choices)}"
                )
            self._gaps.setdefault("delays")
        self._at += 1
        return fork.choices[fork.taken]


def _paths(limit: int) -> Iterator[list[Fork]]:
    """The start of each path, which the caller extends to its end.

    Those with only plain choices come first, then those with one that is not, and so
    on. So a loop that polls for ever does not hide the short schedules. To keep to that
    order takes memory, so with too many waiting, a path's detours follow it at once.
    """
    later = deque([_plain_from(iter([[]]))])
    promised = 0
    while later:
        if (path := next(later[0], None)) is None:
            later.popleft()
            continue
        known = len(path)
        yield path
        others = sum(len(fork.detours) for fork in path[known:])
        # Those past the limit would only take up memory.
        if others and promised <= limit:
            promised += others
            put = later.append if len(later) < MOST_WAITING else later.appendleft
            put(_plain_from(_detours(list(path), known)))


def _plain_from(starts: Iterator[list[Fork]]) -> Iterator[list[Fork]]:
    for path in starts:
        fixed = len(path)
        yield path
        while _advance(path, fixed):
            yield path


def _detours(path: list[Fork], start: int) -> Iterator[list[Fork]]:
    for step, fork in enumerate(path[start:], start):
        for taken in fork.detours:
            yield [*path[:step], _fork(fork.choices, fork.plain, taken, fork.step)]


def _advance(path: list[Fork], fixed: int) -> bool:
    """Change the last choice that has a plain one left to try. False if none has."""
    while len(path) > fixed:
        choices, plain, taken, step, _ = path.pop()
        if taken + 1 < plain:
            path.append(Fork(choices, plain, taken + 1, step))
            return True
    return False


@contextmanager
def searching() -> Iterator[TextIO]:
    """Gives the file to which the program prints."""
    with open(os.devnull, "w", encoding="utf-8") as sink, calls.ready():
        yield sink


def _summary(ending: Ending) -> Summary:
    """What two runs of one schedule must agree on: what went wrong, or the outcome."""
    if ending.failures:
        return "an error", None
    if not ending.finished:
        return "a deadlock" if ending.deadlock else "no end", None
    return "", as_counted(ending.outcome)
