"""Which cell of one notebook is which cell of another.

No one sign is enough: editors drop ids, a copy has the text of its original, and a
lesson may give an old id to new text. So the surest signs are tried first.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from difflib import SequenceMatcher

from coro.course.updating.edition import Mark

Cells = Mapping[int, Mark]  # by position


def pair(left: Cells, right: Cells, *, guess: bool = True) -> dict[int, int]:
    """For each cell on the left that has one, the position of its match on the right.

    With `guess`, cells that have lost their ids may match by their words.
    """
    left, right = dict(left), dict(right)
    pairs: dict[int, int] = {}

    def join(i: int, j: int) -> None:
        if i in left and j in right:
            pairs[i] = j
            del left[i], right[j]

    def join_by(key: Callable[[Mark], Hashable]) -> None:
        waiting = defaultdict(list)
        for j, mark in right.items():
            waiting[key(mark)].append(j)
        for i, mark in list(left.items()):
            if key(mark) and waiting[key(mark)]:
                join(i, waiting[key(mark)].pop(0))

    join_by(lambda mark: mark.id and (mark.id, mark.text))
    have_ids = bool(pairs)
    # Of two cells with one text, the one that is in its place is the original.
    lefts, rights = list(left), list(right)
    texts = [[mark.text for mark in side.values()] for side in (left, right)]
    runs = SequenceMatcher(None, texts[0], texts[1], autojunk=False)
    for i, j, size in runs.get_matching_blocks():
        for step in range(size):
            join(lefts[i + step], rights[j + step])
    join_by(lambda mark: mark.text)
    join_by(lambda mark: mark.exercise and (mark.exercise, mark.id))
    join_by(lambda mark: mark.exercise)
    join_by(lambda mark: mark.id)
    if guess and not have_ids:
        likely = [
            (-likeness, abs(i - j), i, j)
            for i, one in left.items()
            for j, other in right.items()
            if one.kind == other.kind and (likeness := _likeness(one, other)) >= 0.5
        ]
        for *_, i, j in sorted(likely):
            join(i, j)
    return pairs


def _likeness(one: Mark, other: Mark) -> float:
    these, those = set(one.sample.split(".")), set(other.sample.split("."))
    return len(these & those - {""}) / max(len(these), len(those))
