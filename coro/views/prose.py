"""Sentences in which code and tasks stand out, whatever characters their names hold."""

import re
from collections import Counter

from coro.observe.reprs import shorten
from coro.observe.trace import Trace

# Unicode keeps these three out of all text, for a program's own use.
OPEN, ID, CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
SPAN = re.compile(f"{OPEN}([^{ID}{CLOSE}]*)(?:{ID}(\\d+))?{CLOSE}")
MOST_LISTED = 3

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
    return f"{time:,.3f}".rstrip("0").rstrip(".")


class Names:
    """How the sentences about one trace refer to its tasks."""

    def __init__(self, trace: Trace) -> None:
        self.given = {task.id: task.name for task in trace.tasks}
        uses = Counter(self.given.values())
        self.labels = {
            id: shorten(name, 40) + (f" #{id}" if uses[name] > 1 else "")
            for id, name in self.given.items()
        }
        resources = (r.name for step in trace.steps for r in step.resources)
        # A name with a backtick in it would seem to end early, so it is tried first.
        awkward = sorted({name for name in (*uses, *resources) if "`" in name})
        name = "|".join([*map(re.escape, reversed(awkward)), "[^`]*"])
        self._quoted = re.compile(rf"`({name})`(?: \(task (\d+)\))?")

    def task(self, id: int) -> str:
        return f"{OPEN}{self.labels[id]}{ID}{id}{CLOSE}"

    def tasks(self, ids: list[int]) -> str:
        """Name a few tasks, and count the rest."""
        if len(ids) <= MOST_LISTED:
            return listed([self.task(id) for id in ids])
        named = [self.task(id) for id in ids[: MOST_LISTED - 1]]
        return listed([*named, f"{len(ids) - len(named):,} more"])

    def marked(self, message: str) -> str:
        """Mark a message of the runtime's, which has names between backticks."""

        def mark(quoted: re.Match[str]) -> str:
            if quoted[2] and int(quoted[2]) in self.labels:
                return self.task(int(quoted[2]))
            return code(quoted[1], 200) + (f" (task {quoted[2]})" if quoted[2] else "")

        return self._quoted.sub(mark, message)
