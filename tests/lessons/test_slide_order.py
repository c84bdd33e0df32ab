"""Each slide stands alone, and lets the room guess. Pick one lesson with `-k 06_`."""

import re
from itertools import pairwise

import pytest
from lesson_code import LESSONS, read_lesson, tagged
from slides import slide_type, slides_of

from coro.course import solved


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def slides(request):
    return slides_of(read_lesson(request.param.name).cells)


def shown(cell):
    outputs = cell.get("outputs", ())
    return "".join(
        o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs
    )


def asks(cell):
    """Whether prose ends on a paragraph with a question, other than in quotes."""
    paragraph = re.sub(r'`[^`]*`|"[^"]*"', "", cell.source.split("\n\n")[-1])
    return cell.cell_type == "markdown" and "?" in paragraph


def test_above_and_below_point_at_the_same_slide(slides):
    for slide in slides:
        for word, edge in ("above", slide[0]), ("below", slide[-1]):
            text = edge.source + shown(edge)
            assert not re.search(rf"\b{word}\b(?! \d)", text), edge.id


def test_a_section_starts_a_slide(slides):
    for first, *rest in slides:
        assert "\n## " not in first.source, first.id
        assert [c.id for c in rest if re.search("^## ", c.source, re.M)] == []


def test_no_output_comes_up_with_the_question_that_it_answers(slides):
    for slide in slides:
        question = None
        for cell in slide:
            if slide_type(cell) == "fragment":
                question = None
            if asks(cell):
                question = cell.id
            elif shown(cell) and not re.search(r"\b(quiz|check)\(", cell.source):
                assert question is None, f"make {cell.id} a fragment"


def test_the_code_under_a_question_does_not_assert_the_answer(slides):
    cells = [cell for slide in slides for cell in slide]
    for question, following in pairwise(cells):
        if asks(question):
            assert not re.search("^assert ", following.source, re.M), following.id


def test_in_a_solved_copy_each_solution_comes_after_the_slide_with_its_task():
    for path in LESSONS:
        for _, *rest in slides_of(solved(read_lesson(path.name)).cells):
            assert [cell.id for cell in rest if tagged(cell, "exercise")] == []


def test_each_stepper_names_its_panes_and_has_a_slide_to_itself(slides):
    for slide in slides:
        for cell in slide:
            if cell.cell_type == "code" and "Stepper(" in cell.source:
                tags = " ".join(cell.metadata.get("tags", []))
                assert "panes-" in tags and slide == [cell], cell.id
