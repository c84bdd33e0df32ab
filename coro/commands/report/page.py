"""The teacher's page, and the page for the room, which holds no names."""

from collections import Counter
from dataclasses import replace
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coro.commands.report.commonest import mistakes
from coro.commands.report.nameless import nameless, words_in
from coro.commands.report.papers import Mark
from coro.commands.report.results import Results
from coro.commands.report.syllabus import Key, keys_of
from coro.course.authoring import Choice
from coro.course.checker.markup import block, inline
from coro.course.checker.project import Stage
from coro.course.work.outline import Lesson
from coro.observe.values.reprs import shorten

# Each has a sign of its own, so that colour is not needed.
LOOKS = {
    "passed": ("✓", "passed"),
    "worked": ("=", "passed, and is the worked solution"),
    "failed": ("✗", "failed"),
    "unchecked": ("?", "not checked"),
    "blank": ("○", "not started"),
    "absent": ("–", "not handed in"),
}


class Column:
    """How the class did in one exercise."""

    def __init__(self, key: Key, results: Results) -> None:
        self.key, self.id, self.name = key, "-".join(key), key[1]
        marks = {student.name: student.marks[key] for student in results.students}
        self.counts = Counter(map(_look, marks.values()))
        self.natural = sum(mark.likeness == "natural" for mark in marks.values())
        self.mistakes = mistakes(marks)
        if isinstance(results.syllabus.exercise(key), Stage):
            # The start of a whole program would show nothing of its mistake.
            self.mistakes = [replace(each, code="") for each in self.mistakes]
        numbered = enumerate(self.mistakes, 1)
        self.made = {who: n for n, mistake in numbered for who in mistake.students}


class Prediction:
    """The class's first picks in one prediction."""

    def __init__(self, key: Key, results: Results) -> None:
        self.id, self.quiz = "-quiz-".join(key), results.syllabus.quiz(key)
        picks = {s.name: s.picks[key] for s in results.students if key in s.picks}
        # Another version of a lesson may have other choices, or another order.
        # To ask the quiz for its right choice would be to run its program.
        first: dict[tuple[str, bool], list[str]] = {}
        for student, record in picks.items():
            texts, answer = record["choices"], record["answer"]
            pick = record["picks"][0]
            first.setdefault((texts[pick], pick == answer), []).append(student)
            first.setdefault((texts[answer], True), [])
        choices = {choice.output: choice for choice in self.quiz.choices}
        why = "This choice is from another version of the lesson."
        self.votes = [
            (choices.get(text) or Choice(shorten(text, 500), why), is_right, who)
            for (text, is_right), who in first.items()
        ]
        self.votes.sort(key=lambda vote: len(vote[2]), reverse=True)
        self.right = sum(len(who) for _, is_right, who in self.votes if is_right)
        self.total = len(picks)


class Section:
    def __init__(self, lesson: Lesson, results: Results) -> None:
        self.lesson = lesson
        self.columns = [Column(key, results) for key in keys_of(lesson)]
        picked = {key for student in results.students for key in student.picks}
        keys = [(lesson.name, name) for name in lesson.predictions]
        self.predictions = [Prediction(key, results) for key in keys if key in picked]
        self.unanswered = [key[1] for key in keys if key not in picked]


def pages(
    results: Results, strays: list[str], unlisted: list[str], rechecked: bool
) -> tuple[bytes, bytes]:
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
    templates.globals.update(
        sections=[Section(lesson, results) for lesson in results.lessons],
        looks=LOOKS,
        size=len(results.students),
        few=results.few,
        rechecked=rechecked,
    )
    teachers = templates.get_template("report.html").render(
        results=results, strays=strays, unlisted=unlisted
    )
    names = words_in(student.name for student in results.students)
    names -= words_in(lesson.name for lesson in results.syllabus.lessons)
    rooms = templates.get_template("projector.html").render(
        nameless=partial(nameless, results.syllabus, names)
    )
    return teachers.encode(errors="replace"), rooms.encode(errors="replace")


def _look(mark: Mark) -> str:
    match mark.verdict:
        case "passed":
            return "worked" if mark.likeness == "yes" else "passed"
        case "not started":
            return "blank" if mark.file else "absent"
    return "failed" if mark.verdict == "failed" else "unchecked"
