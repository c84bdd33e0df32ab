"""Marked sentences (see `observe/wording.py`), as a stepper shows them."""

import re
from collections import Counter
from collections.abc import Sequence

from coro.observe import wording
from coro.observe.facts import Who
from coro.observe.trace import Trace
from coro.observe.values.reprs import shorten

# What is marked, or code that a message itself puts between backticks.
PIECE = re.compile(f"{wording.SPAN.pattern}|`([^`]*)`")

# Words, a piece of code, or a task's label and id.
Part = str | tuple[str] | tuple[str, int]


def code(text: str) -> str:
    """Mark a value or a piece of source."""
    return wording.code(shorten(text, 60))


def moment(time: float) -> str:
    """A reading of the clock, to a thousandth."""
    return f"{float(time):,.3f}".rstrip("0").rstrip(".")


def parts(sentence: str) -> tuple[Part, ...]:
    """Take a marked sentence apart, for the renderer."""
    found: list[Part] = []
    position = 0
    for piece in PIECE.finditer(sentence):
        text, id, quoted = piece.groups()
        found.append(sentence[position : piece.start()])
        found.append((text, int(id)) if id else text if id == "" else (quoted or text,))
        position = piece.end()
    return tuple(filter(None, [*found, sentence[position:]]))


def plain(sentence: str, quote: str = "`") -> str:
    """A marked sentence as text, with `quote` round its code and its tasks."""
    return "".join(
        part if isinstance(part, str) else f"{quote}{part[0]}{quote}"
        for part in parts(sentence)
    )


class Names:
    """How the sentences about one trace refer to its tasks."""

    def __init__(self, trace: Trace) -> None:
        uses = Counter(task.name for task in trace.tasks)
        self.labels = {
            id: shorten(name, 40) + (f" #{id}" if uses[name] > 1 else "")
            for id, name, *_ in trace.tasks
        }

    def who(self, id: int) -> Who:
        return Who(id, self.labels[id])

    def task(self, id: int) -> str:
        return wording.task(self.who(id))

    def tasks(self, ids: Sequence[int]) -> str:
        return wording.some([*map(self.who, ids)])

    def marked(self, words: str) -> str:
        """The words for a fact, with these labels, and with long texts cut."""
        return wording.SPAN.sub(self._relabelled, words)

    def _relabelled(self, span: re.Match[str]) -> str:
        text, id = span.groups()
        if id:
            is_shown = int(id) in self.labels  # A long run leaves some tasks out.
            return self.task(int(id)) if is_shown else code(f"{text} #{id}")
        if id is None:
            return wording.code(shorten(text, 200))
        return wording.verbatim(shorten(text, 300))
