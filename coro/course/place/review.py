"""`review`: ask again the predictions that were missed at the first try."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from coro.course.catalog import lookup_quiz
from coro.course.checker.markup import card, prose
from coro.course.place.background import background, code_behind
from coro.course.place.overview import link, title
from coro.course.place.standing import Standing, Work, standing
from coro.course.questions.prediction_card import PredictionCard
from coro.course.work.records import Record, time_of
from coro.course.work.saved import read
from coro.observe.messages import counted, say, together
from coro.views.portable import MARK

# By the name of each prediction: the file in which it was missed, and its record.
Misses = dict[str, tuple[Work, Record]]


class Question(NamedTuple):
    work: Work
    card: PredictionCard
    code: str  # what its program needs from the lesson
    fold: str  # the same as HTML


@dataclass(frozen=True, repr=False)
class Review:
    """A few words, then each question under the name of its lesson."""

    words: str
    questions: list[Question]

    def __repr__(self) -> str:
        parts = [self.words]
        for each in self.questions:
            origin = say("From {lesson}", lesson=title(each.work))
            parts += [origin, each.code, repr(each.card)]
        return "\n\n".join(filter(None, parts))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        asked = ""
        for each in self.questions:
            origin = say("From {lesson}", lesson=link(each.work, title(each.work)))
            asked += f'<div style="margin: 1.2em 0 0.3em">{origin}</div>'
            asked += each.fold + each.card.html()
        html = card(say("Review"), prose(self.words)) + asked
        return {"text/plain": repr(self), "text/html": html}, MARK


def review(*, everything: bool = False) -> Review:
    """Ask again the predictions in this folder's lessons that you missed at first.

    One that you get right here, at the first click, is left out from then on, unless
    you ask for `everything`. Your first tries stay as they were.
    """
    found = standing(Path())
    wrong = missed(found)
    asked = wrong if everything else due(found, wrong)
    questions = []
    for name, (work, _) in asked.items():
        # A round that has a record would show its picks, and not ask.
        rounds = [_round_of(each) for each in found.reviews if each["name"] == name]
        quiz, lesson = lookup_quiz(name), read(work.path)
        asking = PredictionCard(quiz, max(rounds, default=0) + 1)
        behind = code_behind(quiz, lesson), background(quiz, lesson)
        questions.append(Question(work, asking, *behind))
    tried = {record["name"] for _, record in _first_tries(found)}
    words = [_opening(len(tried), len(wrong), len(questions))]
    words += [
        fault.left_as_it_is(f"`{path.name}`")
        for path, fault in found.unreadable.items()
    ]
    return Review("\n\n".join(words), questions)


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
