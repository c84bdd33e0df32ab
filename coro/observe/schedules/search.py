"""The search of a program's schedules: in order, the plainest first, then at random."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from random import Random
from typing import NamedTuple, TextIO

from coro.observe.reprs import show
from coro.observe.schedules.outcomes import countable
from coro.observe.schedules.runs import Choice, Ending, Program, Run

# A program that can spin has schedules without end, and each is as long as can be.
MOST_STEPS_IN_ENDLESS_RUNS = 1_000_000

Pick = Callable[[Run], Choice]


class Fork(NamedTuple):
    """A point on a path through the schedules."""

    choices: list[Choice]
    plain: int  # how many of them, from the first, are plain
    taken: int
    matters: bool = True  # whether the others are worth a try

    @property
    def detours(self) -> range:
        return range(self.plain, len(self.choices) if self.matters else 0)


class Search:
    """Runs schedules without their prints, and yields each with its ending.

    Up to `in_order` are tried in order. If those were not all, `at_random` more follow:
    the first in order all begin alike, and a race often needs an early switch.
    """

    def __init__(
        self, program: Program, in_order: int, max_steps: int, at_random: int = 0
    ) -> None:
        self._program, self._max_steps = program, max_steps
        self._in_order, self._at_random = in_order, at_random
        self.schedule: list[Choice] = []  # of the run under way, with the step it is in
        self.tried = 0  # in order
        self.cut_short = False  # by a limit on schedules or on steps
        self.reads_clock = False

    @property
    def complete(self) -> bool:
        """Whether a search that has ended saw every way for the program to end."""
        return not (self.cut_short or self.reads_clock)

    def __iter__(self) -> Iterator[tuple[list[Choice], Ending]]:
        self.rehearse()
        wasted = 0
        with _sink() as sink:
            for path in _paths(self._in_order):
                if self.tried == self._in_order or wasted > MOST_STEPS_IN_ENDLESS_RUNS:
                    self.cut_short = True
                    break
                ending = self._walk(path, sink)
                self.tried += 1
                if ending.stopped:
                    self.cut_short = True
                    wasted += self._max_steps
                yield self.schedule, ending
            else:
                return
            for seed in range(self._at_random):
                pick = HABITS[seed % len(HABITS)](Random(seed))
                _, ending = self._run(pick, sink)
                yield self.schedule, ending

    def rehearse(self) -> None:
        """Raise an error unless the first schedule ends in the same way twice."""
        path: list[Fork] = []
        with _sink() as sink:
            first, second = (_summary(self._walk(path, sink)) for _ in range(2))
        if first != second:
            told = (kind or repr(outcome) for kind, outcome in (first, second))
            raise self._program.not_repeatable(
                f"one schedule gave {' and then '.join(told)}"
            )

    def _walk(self, path: list[Fork], sink: TextIO) -> Ending:
        known = len(path)
        run, ending = self._run(partial(self._follow, path), sink)
        if (steps := len(self.schedule)) < len(path):
            raise self._differs(steps, path, [])
        for step in range(known, steps):
            if not run.matters(step):
                path[step] = path[step]._replace(matters=False)
        return ending

    def _run(self, pick: Pick, sink: TextIO) -> tuple[Run, Ending]:
        schedule: list[Choice] = []
        self.schedule = schedule
        with redirect_stdout(sink):
            run = self._program.start()
            try:
                while run.choices and len(schedule) < self._max_steps:
                    schedule.append(pick(run))
                    run.take(schedule[-1])
                ending = run.ending()
                self.reads_clock |= run.reads_clock
                return run, ending
            finally:
                run.abandon()

    def _follow(self, path: list[Fork], run: Run) -> Choice:
        """The path's next choice. Past its end, the path grows by first choices."""
        choices, step = run.choices, len(self.schedule)
        if step == len(path):
            plain = len(choices)
            while plain > 1 and not run.meaning(choices[plain - 1]).plain:
                plain -= 1
            path.append(Fork(choices, plain, 0))
        elif choices != path[step].choices:
            raise self._differs(step, path, choices)
        return choices[path[step].taken]

    def _differs(self, step: int, path: list[Fork], choices: list[Choice]) -> Exception:
        return self._program.not_repeatable(
            f"at step {step + 1} the choices were {path[step].choices}, and the next "
            f"time {choices}"
        )


def _paths(limit: int) -> Iterator[list[Fork]]:
    """The start of each path, which the caller extends to its end.

    Those with only plain choices come first, then those with one that is not, and so
    on. So a loop that polls for ever does not hide the short schedules.
    """
    later: deque[Iterator[list[Fork]]] = deque([iter([[]])])
    promised = 0
    while later:
        for path in later.popleft():
            fixed = len(path)
            while True:
                known = len(path)
                yield path
                others = sum(len(fork.detours) for fork in path[known:])
                # Those past the limit would only take up memory.
                if others and promised <= limit:
                    later.append(_detours(list(path), known))
                    promised += others
                if not _advance(path, fixed):
                    break


def _detours(path: list[Fork], start: int) -> Iterator[list[Fork]]:
    for step, fork in enumerate(path[start:], start):
        for taken in fork.detours:
            yield [*path[:step], fork._replace(taken=taken)]


def _advance(path: list[Fork], fixed: int) -> bool:
    """Change the last choice that has a plain one left to try. False if none has."""
    while len(path) > fixed:
        choices, plain, taken, _ = path.pop()
        if taken + 1 < plain:
            path.append(Fork(choices, plain, taken + 1))
            return True
    return False


def _any_choice(random: Random) -> Pick:
    return lambda run: random.choice(run.choices)


def _in_rounds(random: Random) -> Pick:
    """Keeps the tasks level, as a deadlock of many needs."""
    turns: list[Choice] = []

    def pick(run: Run) -> Choice:
        while not turns or turns[-1] not in run.choices:
            turns[:] = turns[:-1] or random.sample(run.choices, len(run.choices))
        return turns.pop()

    return pick


def _with_favourites(random: Random) -> Pick:
    """After a few choices, starves a task for as long as another can go on."""
    ranks: dict[Choice, float] = {}
    even = iter(range(random.randrange(8)))

    def pick(run: Run) -> Choice:
        if next(even, None) is not None:
            return random.choice(run.choices)
        return max(run.choices, key=lambda c: ranks.setdefault(c, random.random()))

    return pick


HABITS = _in_rounds, _any_choice, _with_favourites


def _sink() -> TextIO:
    return open(os.devnull, "w", encoding="utf-8")


def _summary(ending: Ending) -> tuple[str, object]:
    """What two runs of one schedule must agree on: what went wrong, or the outcome."""
    if ending.failures:
        return "an error", None
    if not ending.finished:
        return "a deadlock" if ending.deadlock else "no end", None
    try:
        return "", countable(ending.outcome)
    except TypeError:
        return "", show(ending.outcome)
