"""What the exercises about order share: tasks that note their steps, and wording."""

from typing import NamedTuple

from coro.course.authoring import Log, Miss
from coro.requests import Steps


class Ran(NamedTuple):
    """The tag of a step in the log."""

    name: str


def noting(name: str, steps: int, log: Log | None = None) -> Steps:
    """A task of so many steps, which notes each one and returns its name."""
    for step in range(steps):
        if step:
            yield
        if log:
            log.event(f"`{name}` ran", tag=Ran(name))
    return name


def who(tag: object) -> str:
    """The name of the task in a tag of the log, or "" if it is not a step."""
    return tag.name if isinstance(tag, Ran) else ""


def names(tags: list[object]) -> list[str]:
    """The schedule that a log holds."""
    return list(filter(None, map(who, tags)))


def describe(miss: Miss) -> str | None:
    wanted, seen = who(miss.expected_tag), who(miss.actual_tag)
    if miss.kind not in ("differs", "missing", "extra") or not (wanted or seen):
        return None
    before = ", ".join(f"`{name}`" for name in names(miss.expected_tags[: miss.index]))
    return (
        f"In step {miss.index + 1}{f' (after {before})' if before else ''}, "
        f"{f'`{wanted}`' if wanted else 'no task'} should have run, "
        f"but {f'`{seen}` ran' if seen else 'none did'}."
    )
