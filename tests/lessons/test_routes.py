"""What the teacher's guide and the lesson notes say to show is there to be shown."""

import re
from itertools import dropwhile, takewhile

import pytest
from lesson_code import LESSONS, ROOT, read_lesson
from slides import slides_of

GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")
NOTES = (ROOT / "docs/lesson-notes.md").read_text("utf-8")
NUMBERS = [path.name[:2] for path in LESSONS]
CELLS = {number: read_lesson(number).cells for number in NUMBERS}


def under(heading):
    marks = heading.split()[0]
    return re.split(rf"\n#{{1,{len(marks)}}} ", GUIDE.split(f"\n{heading}\n")[1])[0]


def rows(text):
    return [
        [field.strip() for field in line.strip("|").split("|")]
        for line in text.splitlines()
        if re.match(r"\| \d", line)
    ]


def quoted(text):
    """A section's name is in quotes, and starts as a sentence does."""
    found = re.findall(r'`[^`]*`|"([^"]+)"', " ".join(text.split()))
    return [name for name in found if re.match("[A-Z`]", name)]


def headings(cell):
    """Each heading's level and name. What follows "Going further" may be left off."""
    found = re.findall(r"^(#+) (?:\d\d · )?(.+)", cell.source, re.M)
    return [
        (len(marks), re.sub("(?<=^Going further):.*", "", name))
        for marks, name in (found if cell.cell_type == "markdown" else [])
    ]


def unknown(text, numbers):
    known = {name for n in numbers for cell in CELLS[n] for _, name in headings(cell)}
    return [name for name in quoted(text) if name not in known]


def section(number, name):
    """The slides from a heading to the next one of its level."""

    def level(slide):
        return next((size for size, each in headings(slide[0]) if each == name), None)

    slides = list(dropwhile(lambda slide: not level(slide), slides_of(CELLS[number])))
    assert slides, f"no slide of lesson {number} starts with {name}"
    ends = range(max(level(slides[0]), 2) + 1)
    rest = takewhile(
        lambda slide: all(size not in ends for size, _ in headings(slide[0])),
        slides[1:],
    )
    return [slides[0], *rest]


ROUTES = under("## Three routes")
LECTURE = [row for row in rows(under("### One lecture of 90 minutes")) if len(row) > 2]


def slides_in(row):
    _, number, show, *_ = row
    return [slide for name in quoted(show) for slide in section(number, name)]


def test_each_section_in_a_route_is_in_a_lesson_of_its_row():
    assert len(quoted(ROUTES)) > 25
    assert unknown(ROUTES, NUMBERS) == []
    for _, *fields in rows(ROUTES):
        text = " ".join(fields)
        assert unknown(text, set(re.findall(r"\b\d\d\b", text)) & set(NUMBERS)) == []


@pytest.mark.parametrize("number", NUMBERS)
def test_each_section_in_the_notes_is_in_their_lesson(number):
    notes = NOTES.split(f"\n## {number} · ")[1].split("\n## ")[0]
    without_questions = re.sub(r"- \*\*Ask the room.*", "", notes)
    assert unknown(without_questions, [number]) == []


@pytest.mark.parametrize(
    "route",
    [
        "One lecture of 90 minutes",
        "A workshop of one day",
        "A unit of four or eight weeks",
    ],
)
def test_each_route_reaches_real_asyncio(route):
    lessons = " ".join(" ".join(row[1:3]) for row in rows(under(f"### {route}")))
    assert {"17", "19", "20"} <= set(re.findall(r"\d\d", lessons))


def test_the_lecture_counts_its_slides_and_has_a_minute_for_each():
    ends = [int(row[0]) for row in LECTURE[1:]] + [90]
    for row, end in zip(LECTURE, ends, strict=True):
        start, _, _, count, _ = row
        shown, *whole = map(int, re.findall(r"\d+", count))
        assert (whole or [shown]) == [len(slides_in(row))], row
        assert shown <= end - int(start), row


@pytest.mark.parametrize(
    ("number", "code"),
    [
        ("00", "two_dishes()"),
        ("05", "class Task:"),
        ("06", "class Scheduler:"),
        ("11", "timeline(overlap_trace"),
        ("13", "ManualStepper("),
        ("17", "asyncio.create_task(download(name"),
        ("19", "aio.explore(two_clicks)"),
        ("20", "start_chat("),
    ],
)
def test_a_row_of_the_lecture_reaches_what_it_is_to_show(number, code):
    (row,) = (row for row in LECTURE if row[1] == number)
    slides = slides_in(row)[: int(re.findall(r"\d+", row[3])[0])]
    cells = [cell for slide in slides for cell in slide if cell.cell_type == "code"]
    assert any(code in cell.source for cell in cells)
