"""The names by which a lesson chooses the panes that a slide shows."""

from collections.abc import Iterable

PANES = (
    "code",
    "tasks",
    "locks",
    "channels",
    "semaphores",
    "events",
    "blocked",
    "ready",
    "output",
    "timeline",
    "globals",
)


def chosen_panes(on_slides: str | Iterable[str]) -> list[str]:
    """The names in a list, or in a string with spaces or commas between them."""
    if isinstance(on_slides, str):
        on_slides = on_slides.replace(",", " ").split()
    if not isinstance(on_slides, Iterable):
        raise TypeError(
            f'on_slides names panes, as in "code ready", but got {on_slides!r}.'
        )
    names = list(on_slides)
    for name in names:
        if name not in PANES:
            raise ValueError(
                f"on_slides names {name!r}, which is not a pane. The panes are: "
                f"{', '.join(PANES)}."
            )
    return names
