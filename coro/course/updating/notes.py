"""What an update says: in the cells that it adds, and in its summary."""

from collections import Counter

from coro.course.work.saved import Cell
from coro.observe.messages import counted

_TAG = "from-update"


def two_versions(*, runs: bool) -> Cell:
    text = "The cell above is your version. The one below is the lesson's new version."
    if not runs:
        text += (
            " Yours no longer fits the code around it, so it does not run. "
            "To make it code again, select it and press Y."
        )
    return _note(text)


def overrides() -> Cell:
    return _note(
        "The cell above is yours. It would replace code that the lesson has since "
        "changed, so it does not run. To make it code again, select it and press Y."
    )


def new_start(stub: str) -> Cell:
    return _note(
        "Your answer is in the cell below. The code that this exercise starts from "
        f"has changed, to this:\n\n~~~~python\n{stub}\n~~~~"
    )


def kept_code(statements: list[str]) -> Cell:
    why = "# Kept from the older lesson, because your cell below uses it.\n"
    cell = _cell("code", why + "\n\n\n".join(statements))
    return cell | {"outputs": [], "execution_count": None}


def is_note(cell: Cell) -> bool:
    return _TAG in cell["metadata"].get("tags", ())


def summary(tally: Counter[str]) -> str:
    nouns = {"answers": "answer", "edited": "edited cell", "added": "added cell"}
    kept = [
        counted("{n:,} {noun}", "{n:,} {noun}s", tally[key], noun=noun)
        for key, noun in nouns.items()
        if tally[key]
    ]
    new = counted("{n:,} cell", "{n:,} cells", tally["new"])
    text = f"{new} new or changed" if tally["new"] else "tidied"
    if kept:
        text += f"; kept your {', '.join(kept)}"
    if tally["both"]:
        both = counted("{n:,} cell", "{n:,} cells", tally["both"])
        text += f'; the lesson changed {both} that you changed too: look for "Updated:"'
    return text


def _note(text: str) -> Cell:
    return _cell("markdown", f"**Updated:** {text}")


def _cell(kind: str, source: str) -> Cell:
    metadata = {"tags": [_TAG], "slideshow": {"slide_type": "skip"}}
    return {"cell_type": kind, "source": source, "metadata": metadata}
