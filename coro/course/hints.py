"""`hint` and `solution`."""

from collections import Counter
from dataclasses import dataclass

from coro.course.catalog import lookup_task
from coro.course.checker.advice import spell
from coro.course.checker.exercise import Exercise
from coro.course.checker.markup import block, card, prose
from coro.languages.texts import in_code
from coro.observe.messages import say, together, translated

_asked: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Note:
    """Some help that displays itself."""

    title: str
    text: str
    code: str = ""

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, (self.title, self.code, self.text)))

    def _repr_html_(self) -> str:
        code = block(self.code, python=True) if self.code else ""
        return card(self.title, code + prose(self.text))


def hint(name: str | Exercise, number: int | None = None) -> Note:
    """The next hint, starting over after the last; or the hint with that number."""
    exercise, asking = lookup_task(name), spell(name).asking
    name, hints = exercise.name, exercise.hints
    worked = say("For a worked answer, run {call}.", call=asking("solution"))
    if not hints:
        return Note(say("{name}: no hints", name=name), worked)
    if number is None:
        number = _asked[name] % len(hints) + 1
    elif not isinstance(number, int) or not 1 <= number <= len(hints):
        raise ValueError(f"{name} has hints 1 to {len(hints)}, but not {number!r}.")
    _asked[name] = number
    if number < len(hints):
        more: str = say(
            "For the next one, run {call}.", call=asking("hint", number + 1)
        )
    else:
        more = together(say("That is all."), worked)
    title = say("{name}: hint {n} of {all}", name=name, n=number, all=len(hints))
    return Note(title, f"{translated(hints[number - 1])}\n\n{more}")


def solution(name: str | Exercise) -> Note:
    """The worked solution, and why it works."""
    exercise = lookup_task(name)
    title = say("{name}: a solution", name=exercise.name)
    return Note(title, translated(exercise.why), in_code(exercise.code, translated))
