"""Going through a program's schedules in order, the plainest first."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from coro.observe.schedules.gaps import Gaps
from coro.observe.schedules.runs import ORDER, Choice, Choices, Program, Run

# So many runs can wait for their detours to be tried. Later ones do not take a place.
MOST_WAITING = 2_000


class Fork(NamedTuple):
    """A point on a path through the schedules."""

    choices: Choices
    plain: int  # how many of them, from the first, are plain; the rest are detours
    taken: int
    step: int | None  # None for a pick from a set, in the middle of a step


Path = list[Fork]

# Paths are mostly made of the same few forks, so they share them.
_fork = lru_cache(10_000)(Fork)


class AlongPath:
    """Takes the path's choices. Past its end, the path grows by first choices."""

    def __init__(self, path: Path, program: Program, gaps: Gaps) -> None:
        self._path, self._program, self._gaps = path, program, gaps
        self._ahead = path[::-1]
        self._step = 0
        self._error: Exception | None = None

    def choose(self, run: Run, step: int) -> Choice:
        self._step, choices = step, run.choices
        if self._ahead:
            return self._follow(choices)
        self._path.append(_fork(choices, run.plain, 0, step))
        return choices[0]

    def pick(self, members: int) -> int:
        choices = tuple((ORDER, each) for each in range(members))
        if not self._ahead:
            self._path.append(_fork(choices, 1, 0, None))
            return 0
        try:
            return choices.index(self._follow(choices))
        except Exception as error:
            self._error = error  # The program could catch it here.
            return 0

    def check_end(self) -> None:
        if self._ahead:
            self._step += 1
            self._follow(())

    def _follow(self, choices: Choices) -> Choice:
        if self._error:
            raise self._error
        expected, _, taken, _ = self._ahead[-1]
        if choices != expected:
            if set(choices) != set(expected):
                raise self._program.not_repeatable(
                    f"at step {self._step + 1} the choices were {list(expected)}, "
                    f"and the next time {list(choices)}"
                )
            self._gaps.setdefault("delays")
        del self._ahead[-1]
        return expected[taken]


class Paths:
    """The start of each path, which the caller extends to its end.

    Those with only plain choices come first, then those with one that is not, and so
    on. So a loop that polls for ever does not hide the short schedules. To keep to that
    order takes memory, so with too many waiting, a path's detours follow it at once.
    """

    def __init__(self, limit: int) -> None:
        self._later = deque([_plain_from([[]])])
        self._room = limit  # Those past the limit would only take up memory.

    def __iter__(self) -> Iterator[Path]:
        while self._later:
            if (path := next(self._later[0], None)) is None:
                self._later.popleft()
            else:
                yield path

    def add_detours(self, path: Path, start: int, run: Run) -> None:
        """Those from `start` on, of the path that this run has taken."""
        if self._room < 0:
            return
        places = []
        for at, (choices, plain, _, step) in enumerate(path[start:], start):
            if plain < len(choices) and (step is None or run.matters(step)):
                places.append(at)
                self._room -= len(choices) - plain
        if places:
            later = self._later
            put = later.append if len(later) < MOST_WAITING else later.appendleft
            put(_plain_from(_detours(path[: places[-1] + 1], places)))


def _detours(path: Path, places: list[int]) -> Iterator[Path]:
    for at in places:
        choices, plain, _, step = path[at]
        for taken in range(plain, len(choices)):
            yield [*path[:at], _fork(choices, plain, taken, step)]


def _plain_from(starts: Iterable[Path]) -> Iterator[Path]:
    """Each start, and then each other way to go on from it by plain choices."""
    for path in starts:
        fixed = len(path)
        yield path
        while len(path) > fixed:
            choices, plain, taken, step = path.pop()
            if taken + 1 < plain:
                path.append(_fork(choices, plain, taken + 1, step))
                yield path
