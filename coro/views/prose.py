"""Sentences in which code and tasks stand out, whatever characters their names hold."""

import re
from collections import Counter

from coro.observe.facts import Who
from coro.observe.trace import Trace
from coro.observe.values.reprs import shorten
from coro.observe.wording import Code, Words

# Unicode keeps these three out of all text, for a program's own use.
OPEN, ID, CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
SPAN = re.compile(f"{OPEN}([^{ID}{CLOSE}]*)(?:{ID}(\\d+))?{CLOSE}")
MOST_LISTED = 3
ASYNCIO_TERMS = {
    "fork": "create",
    "forked": "created",
    "kill": "cancel",
    "killed": "cancelled",
}

# Words, a piece of code, or a task's label and id.
Part = str | tuple[str] | tuple[str, int]


def code(text: str, limit: int = 60) -> str:
    """Mark a value or a piece of source."""
    return f"{OPEN}{shorten(text, limit)}{CLOSE}"


def parts(sentence: str) -> tuple[Part, ...]:
    """Take a marked sentence apart, for the renderer."""
    found: list[Part] = []
    position = 0
    for span in SPAN.finditer(sentence):
        found.append(sentence[position : span.start()])
        found.append((span[1], int(span[2])) if span[2] else (span[1],))
        position = span.end()
    return tuple(filter(None, [*found, sentence[position:]]))


def plain(sentence: str, quote: str = "`") -> str:
    """A marked sentence as text, with `quote` round its code and its tasks."""
    return SPAN.sub(rf"{quote}\1{quote}", sentence)


def listed(items: list[str]) -> str:
    """Say "a", "a and b" or "a, b and c"."""
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def moment(time: float) -> str:
    """A reading of the clock, to a thousandth."""
    return f"{float(time):,.3f}".rstrip("0").rstrip(".")


class Names:
    """How the sentences about one trace refer to its tasks."""

    def __init__(self, trace: Trace) -> None:
        uses = Counter(task.name for task in trace.tasks)
        self.labels = {
            id: shorten(name, 40) + (f" #{id}" if uses[name] > 1 else "")
            for id, name, *_ in trace.tasks
        }

    def task(self, id: int) -> str:
        return f"{OPEN}{self.labels[id]}{ID}{id}{CLOSE}"

    def tasks(self, ids: list[int]) -> str:
        """Name a few tasks, and count the rest."""
        if len(ids) <= MOST_LISTED:
            return listed([self.task(id) for id in ids])
        named = [self.task(id) for id in ids[: MOST_LISTED - 1]]
        return listed([*named, f"{len(ids) - len(named):,} more"])

    def marked(self, words: Words) -> str:
        """Mark the words that `observe.wording` has for a fact."""
        return "".join(map(self._mark, words))

    def _mark(self, part: str | Code | Who) -> str:
        if isinstance(part, Who):
            return self.task(part.id) if part.id in self.labels else code(part.name)
        return code(part.text, 200) if isinstance(part, Code) else shorten(part, 300)


def term(word: str, trace: Trace) -> str:
    """The course's word for something, or asyncio's if that ran the trace."""
    return ASYNCIO_TERMS.get(word, word) if trace.asyncio else word
