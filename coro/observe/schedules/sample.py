"""Choosing at random, with habits that each make another kind of rare order likely."""

from collections.abc import Callable
from random import Random

from coro.observe.schedules.runs import Choice, Choices, Run

Habit = Callable[[Choices], Choice]


class AtRandom:
    """The same seed makes the same choices. After `patience`, each is the first."""

    def __init__(self, seed: int, patience: float) -> None:
        self._random, self._patience = Random(seed), patience
        self._habit = HABITS[seed % len(HABITS)](self._random)

    def choose(self, run: Run, step: int) -> Choice:
        return self._habit(run.choices) if step < self._patience else run.choices[0]

    def pick(self, members: int) -> int:
        return self._random.randrange(members)


def _any_choice(random: Random) -> Habit:
    return random.choice


def _in_rounds(random: Random) -> Habit:
    """Keeps the tasks level, as a deadlock of many needs."""
    turns: list[Choice] = []

    def pick(choices: Choices) -> Choice:
        while not turns or turns[-1] not in choices:
            turns[:] = turns[:-1] or random.sample(choices, len(choices))
        return turns.pop()

    return pick


def _with_favourites(random: Random) -> Habit:
    """Starves a task for as long as another can go on, but now and then drops a
    favourite to the last place. This is the idea of PCT."""
    ranks: dict[Choice, float] = {}
    even = iter(range(random.randrange(8)))
    odds = random.choice([0, 1 / 8, 1 / 32])

    def pick(choices: Choices) -> Choice:
        if next(even, None) is not None:
            return random.choice(choices)
        best = max(choices, key=lambda c: ranks.setdefault(c, random.random()))
        if random.random() < odds:
            ranks[best] = min(ranks.values()) - 1
        return best

    return pick


def _mostly_plain(random: Random) -> Habit:
    """Gets far before it strays, as a late timeout or cancellation needs."""
    odds = 1 / 2 ** random.randrange(1, 7)
    return lambda all: random.choice(all) if random.random() < odds else all[0]


HABITS = _in_rounds, _any_choice, _with_favourites, _mostly_plain
