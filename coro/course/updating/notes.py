"""What an update says: in the cells that it adds, and in its summary."""

from collections import Counter

from coro.course.work.saved import Cell
from coro.observe.messages import counted, say, series, together

_TAG = "from-update"


def two_versions(*, runs: bool) -> Cell:
    which = say(
        "The cell above is your version. The one below is the lesson's new version."
    )
    unfit = say(
        "Yours no longer fits the code around it, so it does not run. "
        "To make it code again, select it and press Y."
    )
    return _note(together(which, "" if runs else unfit))


def overrides() -> Cell:
    return _note(
        say(
            "The cell above is yours. It would replace code that the lesson has since "
            "changed, so it does not run. To make it code again, select it and press Y."
        )
    )


def new_start(stub: str) -> Cell:
    words = say(
        "Your answer is in the cell below. The code that this exercise starts from "
        "has changed, to this:"
    )
    return _note(f"{words}\n\n~~~~python\n{stub}\n~~~~")


def kept_code(statements: list[str]) -> Cell:
    why = say("Kept from the older lesson, because your cell below uses it.")
    cell = _cell("code", f"# {why}\n" + "\n\n\n".join(statements))
    return cell | {"outputs": [], "execution_count": None}


def is_note(cell: Cell) -> bool:
    return _TAG in cell["metadata"].get("tags", ())


def summary(tally: Counter[str]) -> str:
    new = counted("{n} cell new or changed", "{n} cells new or changed", tally["new"])
    parts = [new if tally["new"] else say("tidied")]
    kinds = {
        "answers": counted("{n} answer", "{n} answers", tally["answers"]),
        "edited": counted("{n} edited cell", "{n} edited cells", tally["edited"]),
        "added": counted("{n} added cell", "{n} added cells", tally["added"]),
    }
    if kept := [kinds[kind] for kind in kinds if tally[kind]]:
        parts.append(say("kept your {work}", work=series(kept)))
    if tally["both"]:
        both = counted(
            'the lesson changed {n} cell that you changed too: look for "Updated:"',
            'the lesson changed {n} cells that you changed too: look for "Updated:"',
            tally["both"],
        )
        parts.append(both)
    return say("; ").join(parts)


def _note(text: str) -> Cell:
    return _cell("markdown", say("**Updated:** {note}", note=text))


def _cell(kind: str, source: str) -> Cell:
    metadata = {"tags": [_TAG], "slideshow": {"slide_type": "skip"}}
    return {"cell_type": kind, "source": source, "metadata": metadata}
