"""The diagrams share one style, and each is described for those who cannot see it."""

import re
from xml.etree import ElementTree

import nbformat
import pytest
from lesson_code import LESSONS, ROOT

DIAGRAMS = sorted((ROOT / "notebooks" / "diagrams").iterdir())
SVG = "{http://www.w3.org/2000/svg}"


def pictures(lesson):
    cells = nbformat.read(lesson, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"!\[([^\]]*)\]\(diagrams/([^)]+)\)", text)


@pytest.mark.parametrize("path", DIAGRAMS, ids=lambda path: path.stem)
def test_a_diagram_is_small_and_takes_its_colours_from_the_one_style(path):
    model = ElementTree.parse(path.with_name("06_round.svg")).getroot()
    root = ElementTree.parse(path).getroot()
    assert root.find(f"{SVG}style").text == model.find(f"{SVG}style").text
    assert root.find(f"{SVG}rect").get("class") == "desk"
    assert int(root.get("width")) == 800 and int(root.get("height")) <= 440
    own_styles = {"style", "fill", "stroke", "font-size"}
    assert [node for node in root.iter() if own_styles & set(node.attrib)] == []
    assert path.stat().st_size < 8_000


def test_each_diagram_is_shown_with_a_description_and_most_lessons_have_one():
    shown = [pictures(lesson) for lesson in LESSONS]
    assert {name for each in shown for _, name in each} == {d.name for d in DIAGRAMS}
    assert [name for each in shown for words, name in each if len(words) < 60] == []
    assert sum(map(bool, shown)) >= 15
