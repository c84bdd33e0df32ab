"""Divide a notebook into slides, and measure them in JupyterLab as a room sees them."""

from pathlib import Path
from typing import NamedTuple

from coro.languages import ENGLISH, catalogue

MEASURE = Path(__file__).with_suffix(".js").read_text("utf-8")
# In pixels, on a screen of 1280 by 720.
LEAST_TYPE = {"prose": 24, "code": 20, "stepper": 18, "diagram": 18, "timeline": 20}


class Slide(NamedTuple):
    """The worst of a slide, over all its folds and all the steps of its stepper."""

    cells: list[str]  # their ids
    too_tall: int  # by so many pixels
    cut: dict[str, int]  # each box that scrolls or hides its content, and by how much
    type: dict[str, float]  # the smallest size of each kind
    panes: list[str]  # the titles of those that its stepper shows

    def faults(self, scale=1):
        small = {
            kind: self.type[kind]
            for kind, least in LEAST_TYPE.items()
            if self.type.get(kind, 1000) < least * scale
        }
        found = {"too tall": self.too_tall, "cut": self.cut, "too small": small}
        return {name: fault for name, fault in found.items() if fault}


def part(kind, cell):
    cell.metadata["slideshow"] = {"slide_type": kind}
    return cell


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def slides_of(cells):
    """The cells of each slide."""
    slides = []
    for cell in cells:
        if slide_type(cell) not in ("skip", "notes"):
            if slide_type(cell) == "slide" or not slides:
                slides.append([])
            slides[-1].append(cell)
    return slides


def measure(notebook, language=ENGLISH):
    """Present an open notebook, and measure each of its slides."""
    cells = notebook.contents.cells
    places = {cell.id: place for place, cell in enumerate(cells)}
    ends = [places[slide[-1].id] for slide in slides_of(cells)]
    notebook.select(ends[0])
    notebook.present()
    words = catalogue(language, "messages", "stepper")
    return [Slide(**slide) for slide in notebook.page.evaluate(MEASURE, [ends, words])]


def faults(slides, scale=1):
    """What is wrong, by the id of each slide's first cell."""
    return {s.cells[0]: found for s in slides if (found := s.faults(scale))}
