"""What the exercises about order share: tasks that note their steps, and wording."""

from collections.abc import Callable

from coro.course.authoring import Miss
from coro.requests import Steps

RAN = " ran"


def noting(name: str, steps: int, note: Callable[[str], object] = len) -> Steps:
    """A task of so many steps, which notes each one and returns its name."""
    for _ in range(steps - 1):
        note(f"`{name}`{RAN}")
        yield
    note(f"`{name}`{RAN}")
    return name


def who(entry: object) -> str:
    """The name of the task in an entry of the log, or "" if it is not a step."""
    is_step = isinstance(entry, str) and entry.endswith(RAN)
    return str(entry).removesuffix(RAN).strip("`") if is_step else ""


def names(entries: list[object]) -> list[str]:
    """The schedule that a log holds."""
    return list(filter(None, map(who, entries)))


def describe(miss: Miss) -> str | None:
    wanted, seen = who(miss.expected), who(miss.actual)
    if miss.kind not in ("differs", "missing", "extra") or not (wanted or seen):
        return None
    before = ", ".join(f"`{name}`" for name in names(miss.expected_all[: miss.index]))
    return (
        f"In step {miss.index + 1}{f' (after {before})' if before else ''}, "
        f"{f'`{wanted}`' if wanted else 'no task'} should have run, "
        f"but {f'`{seen}` ran' if seen else 'none did'}."
    )
