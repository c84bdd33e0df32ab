"""`hint` and `solution`."""

from collections import Counter
from dataclasses import dataclass

from coro.course.catalog import lookup
from coro.course.checker.markup import block, card, prose
from coro.course.checker.quoting import asking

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


def hint(name: str, number: int | None = None) -> Note:
    """The next hint, starting over after the last; or the hint with that number."""
    hints = lookup(name).hints
    if number is None:
        number = _asked[name] % len(hints) + 1
    elif not isinstance(number, int) or not 1 <= number <= len(hints):
        raise ValueError(f"{name} has hints 1 to {len(hints)}, but not {number!r}.")
    _asked[name] = number
    if number < len(hints):
        more = f"For the next one, run {asking('hint', name, number + 1)}."
    else:
        more = f"That is all. For a worked answer, run {asking('solution', name)}."
    title = f"{name}: hint {number} of {len(hints)}"
    return Note(title, f"{hints[number - 1]}\n\n{more}")


def solution(name: str) -> Note:
    """The worked solution, and why it works."""
    exercise = lookup(name)
    return Note(f"{name}: a solution", exercise.why, exercise.code)
