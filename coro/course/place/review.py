"""`review`: ask again the predictions that were missed at the first try."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coro.course.catalog import lookup_quiz
from coro.course.checker.markup import block, card, prose
from coro.course.notebooks import names_in
from coro.course.place.overview import link, title
from coro.course.place.standing import Standing, Work, standing
from coro.course.questions.prediction import Quiz
from coro.course.questions.prediction_card import PredictionCard
from coro.course.work.basis import Names
from coro.course.work.records import Record, time_of
from coro.course.work.saved import Notebook, code_of, read
from coro.course.work.statements import statements_in
from coro.observe.messages import counted, say, together
from coro.views.portable import MARK

# By the name of each prediction: the file in which it was missed, and its record.
Misses = dict[str, tuple[Work, Record]]


@dataclass(frozen=True, repr=False)
class Review:
    """A few words, then each question under the name of its lesson."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/plain": self.text, "text/html": self.html}, MARK


def review(*, everything: bool = False) -> Review:
    """Ask again the predictions in this folder's lessons that you missed at first.

    One that you get right here, at the first click, is left out from then on, unless
    you ask for `everything`. Your first tries stay as they were.
    """
    found = standing(Path())
    wrong = missed(found)
    asked = wrong if everything else due(found, wrong)
    tried = {record["name"] for _, record in _first_tries(found)}
    words = [_opening(len(tried), len(wrong), len(asked))]
    words += [why.left_as_it_is(f"`{p.name}`") for p, why in found.unreadable.items()]
    html = card(say("Review"), prose("\n\n".join(words)))
    for name, (work, _) in asked.items():
        # A round that has a record would show its picks, and not ask.
        rounds = [_round_of(each) for each in found.reviews if each["name"] == name]
        quiz = lookup_quiz(name)
        question = PredictionCard(quiz, max(rounds, default=0) + 1)
        code = code_behind(quiz, read(work.path))
        words += [say("From {lesson}", lesson=title(work)), code, repr(question)]
        origin = say("From {lesson}", lesson=link(work, title(work)))
        html += f'<div style="margin: 1.2em 0 0.3em">{origin}</div>'
        html += background(code) + question.html()
    return Review("\n\n".join(filter(None, words)), html)


def code_behind(quiz: Quiz, lesson: Notebook) -> str:
    """The classes and functions above the question that its program needs."""
    cells = lesson["cells"]
    asks = (n for n, cell in enumerate(cells) if quiz.name in names_in(cell, "quiz"))
    above = code_of(cells[: next(asks, None)])
    needed = [each.made_by for each in Names(above).reach(quiz.given).values()]
    code = [each for each in statements_in(above) if each in needed]
    return "\n\n\n".join(s.text for s in code if s.only_defines and not s.imports)


def background(code: str) -> str:
    """That code in a fold of HTML, or nothing if the program needs none."""
    words = say("The code from your lesson that this program uses")
    summary = f'<summary style="cursor: pointer">{words}</summary>'
    return code and f"<details>{summary}{block(code, python=True)}</details>"


def missed(found: Standing) -> Misses:
    """In the order of the course. A lesson may be done again: the last miss counts."""
    wrong = [each for each in _first_tries(found) if not _was_right(each[1])]
    wrong.sort(key=lambda each: (each[0].lesson_name, time_of(each[1])))
    return {record["name"]: (work, record) for work, record in wrong}


def due(found: Standing, wrong: Misses) -> Misses:
    """Those whose latest review since the miss, if there is one, was not right."""
    # In each round the first answer counts.
    reviews = sorted(found.reviews, key=lambda each: (_round_of(each), -time_of(each)))
    is_known = {
        each["name"]: _was_right(each)
        for each in reviews
        if each["name"] in wrong and time_of(each) >= time_of(wrong[each["name"]][1])
    }
    return {name: miss for name, miss in wrong.items() if not is_known.get(name)}


def _first_tries(found: Standing) -> list[tuple[Work, Record]]:
    files = [*found.lessons.values(), *found.twins]
    return [(work, record) for work in files for record in work.predictions]


def _opening(tried: int, missed: int, asked: int) -> str:
    if not tried:
        return say(
            "There is nothing to review yet: the lessons that are saved in this folder "
            "hold no picks."
        )
    if not missed:
        return say(
            "There is nothing to review. Each prediction that you have answered was "
            "right at the first try."
        )
    so_far = counted(
        "You have answered {n} prediction, and missed {missed} at the first try.",
        "You have answered {n} predictions, and missed {missed} at the first try.",
        tried,
        missed=missed,
    )
    since = say(
        "You have since got {n} right in review. "
        "`review(everything=True)` asks all that you missed.",
        n=missed - asked,
    )
    goal = say("Get one right here with your first click, and it leaves this list.")
    return together(so_far, since if asked < missed else "", goal if asked else "")


def _round_of(record: Record) -> int:
    return record["round"] if isinstance(record.get("round"), int) else 0


def _was_right(record: Record) -> bool:
    return bool(record["picks"][0] == record["answer"])
