"""`review`: ask again the predictions that were missed at the first try."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coro.course.catalog import lookup_quiz
from coro.course.checker.markup import card, inline, prose
from coro.course.questions.prediction_card import PredictionCard
from coro.course.work.overview import title
from coro.course.work.records import Record, records, time_of
from coro.course.work.saved import read_folder
from coro.course.work.standing import Work, standing
from coro.views.portable import MARK


@dataclass(frozen=True, repr=False)
class Review:
    """A few words, then each question under the name of its lesson."""

    words: str
    questions: list[tuple[Work, PredictionCard]]

    def __repr__(self) -> str:
        asked = [f"From {title(work)}\n\n{each!r}" for work, each in self.questions]
        return "\n\n".join([self.words, *asked])

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        asked = "".join(
            f'<div style="margin: 1.2em 0 0.3em">From <a href="'
            f'{escape(quote(work.path.name))}">{inline(title(work))}</a></div>'
            + each.html()
            for work, each in self.questions
        )
        html = card("Review", prose(self.words)) + asked
        return {"text/plain": repr(self), "text/html": html}, MARK


def review(*, everything: bool = False) -> Review:
    """Ask again the predictions in this folder's lessons that you missed at first.

    One that you get right here, at the first click, is left out from then on, unless
    you ask for `everything`. Your first tries stay as they were.
    """
    found, reviewed = standing(Path()), _latest_reviews(Path())
    tried = [(w, each) for w in found.lessons.values() for each in w.predictions]
    missed = [(work, each["name"]) for work, each in tried if not _was_right(each)]
    questions = []
    for work, name in missed:
        last = reviewed.get(name)
        if everything or not (last and _was_right(last)):
            number = _round_of(last) + 1 if last else 1
            questions.append((work, PredictionCard(lookup_quiz(name), number)))
    words = [_opening(len(tried), len(missed), len(questions))]
    words += [
        f"`{path.name}` {fault}, so it is left out."
        for path, fault in found.unreadable.items()
    ]
    return Review("\n\n".join(words), questions)


def _opening(tried: int, missed: int, asked: int) -> str:
    if not tried:
        return (
            "There is nothing to review yet: the lessons that are saved in this folder "
            "hold no picks."
        )
    if not missed:
        return (
            "There is nothing to review. Each prediction that you have answered was "
            "right at the first try."
        )
    words = (
        f"You have answered {tried} {'prediction' if tried == 1 else 'predictions'}, "
        f"and missed {missed} at the first try."
    )
    if asked < missed:
        words += (
            f" You have since got {missed - asked} right in review. "
            "`review(everything=True)` asks all that you missed."
        )
    if asked:
        words += " Get one right here with your first click, and it leaves this list."
    return words


def _latest_reviews(folder: Path) -> dict[str, Record]:
    """A review may be done in any notebook. In each round the first answer counts."""
    notebooks, _ = read_folder(folder)
    every = [r for notebook in notebooks.values() for r in records(notebook, "review")]
    every.sort(key=lambda record: (_round_of(record), -time_of(record)))
    return {record["name"]: record for record in every}


def _round_of(record: Record) -> int:
    return record["round"] if isinstance(record.get("round"), int) else 0


def _was_right(record: Record) -> bool:
    return bool(record["picks"][0] == record["answer"])
