"""The teacher's page, and the page for the room, which holds no names."""

from collections import Counter
from dataclasses import dataclass, replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coro.commands.report.commonest import Mistake, Vote, mistakes, votes
from coro.commands.report.nameless import nameless, words_in
from coro.commands.report.papers import Mark
from coro.commands.report.results import Results
from coro.commands.report.syllabus import Key, keys_of
from coro.course.authoring import Choice, Quiz
from coro.course.checker.markup import block, inline
from coro.course.checker.project import Stage
from coro.course.work.outline import Lesson

# Each has a sign of its own, so that colour is not needed.
LOOKS = {
    "passed": ("✓", "passed"),
    "worked": ("=", "passed, and is the worked solution"),
    "failed": ("✗", "failed"),
    "unchecked": ("?", "not checked"),
    "blank": ("○", "not started"),
    "absent": ("–", "not handed in"),
}


@dataclass(frozen=True)
class Column:
    id: str
    name: str
    counts: Counter[str]  # by look
    natural: int  # answers that are a short worked solution
    mistakes: list[Mistake]
    made: dict[str, int]  # the number of each student's mistake


@dataclass(frozen=True)
class Prediction:
    id: str
    quiz: Quiz
    votes: list[Vote]
    right: int
    total: int


@dataclass(frozen=True)
class Section:
    lesson: Lesson
    columns: list[Column]
    predictions: list[Prediction]
    unanswered: list[str]


def pages(results: Results) -> tuple[bytes, bytes]:
    templates = Environment(
        loader=PackageLoader("coro.commands.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Both of the checker's functions escape what they are given.
    templates.filters["inline"] = lambda text: Markup(inline(text))
    templates.filters["python"] = lambda text: Markup(block(text, python=True))
    templates.filters["look"] = _look
    sections = [_section(lesson, results) for lesson in results.lessons]
    names = words_in(row.student for row in results.rows)
    names -= words_in(lesson.name for lesson in results.syllabus.lessons)
    for_room = [_for_room(section, results, names) for section in sections]
    both = dict(
        looks=LOOKS,
        size=len(results.rows),
        few=results.few,
        rechecked=results.rechecked,
    )
    teachers = templates.get_template("report.html").render(
        both,
        results=results,
        sections=sections,
        columns=[column for section in sections for column in section.columns],
    )
    rooms = templates.get_template("projector.html").render(both, sections=for_room)
    return teachers.encode(errors="replace"), rooms.encode(errors="replace")


def _for_room(section: Section, results: Results, names: frozenset[str]) -> Section:
    """The same, without the words that only a student wrote."""
    own = results.syllabus.own.get(section.lesson.name)
    text = own.path.read_text("utf-8", errors="replace") if own else ""
    columns = []
    for column in section.columns:
        exercise = results.syllabus.exercise((section.lesson.name, column.name))
        examples = [nameless(each, exercise, text, names) for each in column.mistakes]
        columns.append(replace(column, mistakes=examples))
    predictions = []
    for each in section.predictions:
        cast = [
            vote
            if vote.choice in each.quiz.choices
            else replace(vote, choice=Choice("…", vote.choice.why))
            for vote in each.votes
        ]
        predictions.append(replace(each, votes=cast))
    return replace(section, columns=columns, predictions=predictions)


def _look(mark: Mark) -> str:
    match mark.verdict:
        case "passed":
            return "worked" if mark.likeness == "yes" else "passed"
        case "not started":
            return "blank" if mark.file else "absent"
    return "failed" if mark.verdict == "failed" else "unchecked"


def _section(lesson: Lesson, results: Results) -> Section:
    columns = [_column(key, results) for key in keys_of(lesson)]
    section = Section(lesson, columns, [], [])
    for name in lesson.predictions:
        key = lesson.name, name
        picks = {r.student: r.picks[key] for r in results.rows if key in r.picks}
        if not picks:
            section.unanswered.append(name)
            continue
        quiz = results.syllabus.quiz(key)
        cast = votes(quiz, picks)
        right = sum(len(vote.students) for vote in cast if vote.is_right)
        id = f"{lesson.name}-quiz-{name}"
        section.predictions.append(Prediction(id, quiz, cast, right, len(picks)))
    return section


def _column(key: Key, results: Results) -> Column:
    place = results.columns.index(key)
    marks = {row.student: row.marks[place] for row in results.rows}
    found = mistakes(marks)
    if isinstance(results.syllabus.exercise(key), Stage):
        # The start of a whole program would show nothing of its mistake.
        found = [replace(each, code="") for each in found]
    return Column(
        "-".join(key),
        key[1],
        Counter(map(_look, marks.values())),
        sum(mark.likeness == "natural" for mark in marks.values()),
        found,
        {who: n for n, mistake in enumerate(found, 1) for who in mistake.students},
    )
