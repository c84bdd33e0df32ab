"""Where each of a learner's cells belongs in a newer lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from coro.course.updating.edition import Mark, marks
from coro.course.updating.pairing import pair
from coro.course.work.answers import answers
from coro.course.work.outline import lesson_of
from coro.course.work.saved import Cell, Notebook


@dataclass
class Place:
    """A cell of the new lesson. The learner's cells are given by their positions."""

    new: Cell
    mark: Mark
    was: Mark | None = None  # the cell as it was handed out
    old: int | None = None  # what the learner has of it
    added: list[int] = field(default_factory=list)  # their own cells, which follow it

    @property
    def has_changed(self) -> bool:
        return not (self.was and self.was.reads_as(self.mark))


def plan(
    old: Notebook, new: Notebook, handed: Sequence[Mark]
) -> tuple[list[int], list[Place]]:
    """The learner's own cells at the top, and the places of all their others.

    A cell has none only if it is ours and the lesson has dropped it.
    """
    theirs = marks(old)
    for answer in answers(old, lesson_of(new, new["metadata"]["coro"]["lesson"])):
        if answer.index is not None:
            theirs[answer.index] = theirs[answer.index]._replace(exercise=answer.name)
    places = [Place(*each) for each in zip(new["cells"], marks(new), strict=True)]
    ours = dict(enumerate(place.mark for place in places))

    became = {
        h: n
        for h, n in pair(dict(enumerate(handed)), ours).items()
        # An answer is of no use to another exercise.
        if handed[h].exercise == ours[n].exercise
    }
    for h, n in became.items():
        places[n].was = handed[h]
    came_from = pair(dict(enumerate(theirs)), dict(enumerate(handed)))
    homes = {o: became[h] for o, h in came_from.items() if h in became}
    # The learner may have some of the new lesson already, if it reached them unstamped.
    # But if we know what was handed out, an id that they share is only chance.
    unknown = [mark._replace(id="") if handed else mark for mark in theirs]
    homes |= pair(
        {o: mark for o, mark in enumerate(unknown) if o not in came_from},
        {n: mark for n, mark in ours.items() if n not in homes.values()},
        guess=False,
    )
    for o, n in homes.items():
        places[n].old = o

    opening: list[int] = []
    following = opening
    for o, mark in enumerate(theirs):
        if o in homes:
            following = _last_part(places, homes[o]).added
        elif not (o in came_from and mark.reads_as(handed[came_from[o]])):
            following.append(o)
    return opening, places


def _last_part(places: list[Place], first: int) -> Place:
    """Of a code cell that may have been split, since what follows needs all of it."""
    last = places[first]
    if last.has_changed and last.mark.kind == "code":
        for place in places[first + 1 :]:
            is_code = place.mark.kind == "code"
            is_heading = not is_code and place.new["source"].startswith("#")
            if place.was or place.old is not None or is_heading:
                break
            if is_code:
                last = place
    return last
