"""Homework for `coro report`, and the report as a teacher reads it."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bs4 import BeautifulSoup
from learner import code
from lesson_code import ROOT

from coro.commands.cli import main
from coro.course import lookup
from coro.course.checker.check import verdict
from coro.course.checker.source import execute
from coro.course.work.basis import Names
from coro.course.work.outline import lessons
from coro.course.work.records import MIME, new_record
from coro.course.work.saved import code_of, read

_SECONDS = count(1_800_000_000)

# Right answers to lesson 06's `round_robin` and `run_until`, and a wrong one.
OWN_WORK = """\
def round_robin(generators):
    waiting = list(generators)
    while waiting:
        first = waiting.pop(0)
        if next(first, StopIteration) is not StopIteration:
            waiting.append(first)
"""
UNTIL = lookup("run_until").code
ONE_BY_ONE = """\
def round_robin(generators):
    for generator in generators:
        for _ in generator:
            pass
"""


class Homework:
    """A lesson with these answers, each with the verdict that `check` saves."""

    def __init__(self, number="06", *, checked=True, **answers):
        self.lesson = lessons()[int(number)]
        self.notebook = read(ROOT / "notebooks" / self.lesson.file)
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            if cell["cell_type"] == "code":
                cell["outputs"] = []
        for name, source in answers.items():
            index = self.index(name)
            self.cells[index]["source"] = source
            if checked:
                self.cells[index + 1]["outputs"] = [
                    saved_verdict(name, source, self.cells[:index])
                ]

    def index(self, name):
        """Of the cell for an exercise's answer."""
        (slot,) = (slot for slot in self.lesson.exercises if slot.name == name)
        return [cell.get("id") for cell in self.cells].index(slot.cell)

    def add(self, index, *sources):
        self.cells[index:index] = map(code, sources)
        return self

    def pick(self, name, **fields):
        cell = next(c for c in self.cells if f'quiz("{name}")' in c["source"])
        # Two students do not click in the same millisecond, but two tests can.
        at = datetime.fromtimestamp(next(_SECONDS), UTC).isoformat()
        record = new_record("prediction", name, **{"at": at} | fields)
        cell["outputs"].append(shown({"application/vnd.coro+json": record}))
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, indent=1).encode()


def shown(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


def saved_verdict(name, source, above=()):
    exercise = lookup(name)
    answer = execute(source, f"answer {hash(source)}", exercise.given)[exercise.defines]
    data = verdict(exercise, answer, draw=False)._repr_mimebundle_()
    # A kernel would know which cells it has run.
    names = Names([*code_of(above), source])
    about = names.definitions(exercise.defines), names.basis(exercise.defines)
    data[MIME].update(zip(("judged", "basis"), about, strict=True))
    return shown(data)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, each in files.items():
            archive.writestr(name, bytes(each))
    return content.getvalue()


def hand_in(folder, files):
    """A name that ends in a slash is an empty folder."""
    for name, content in files.items():
        path = Path(folder, name)
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(bytes(content))
    return folder


def report_on(folder, files, *options):
    hand_in(folder / "in", files)
    assert main(["report", str(folder / "in"), str(folder / "out"), *options]) == 0
    return Report(folder / "out")


class Report:
    def __init__(self, folder):
        with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            self.rows = list(csv.DictReader(file))
        self.page = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
        self.folder = folder

    @property
    def grades(self):
        """The lines of the sheet for a gradebook."""
        return (self.folder / "grades.csv").read_text("utf-8-sig").splitlines()

    @property
    def room(self):
        """The source of the page for the projector."""
        return (self.folder / "projector.html").read_text("utf-8")

    @property
    def apart(self):
        """The groups of rows that the top of the page says may be one student's."""
        return [line.text.split(" · ") for line in self.page.select("#apart li")]

    def column(self, exercise, heading="verdict"):
        """By student."""
        return {
            r["student"]: r[heading] for r in self.rows if r["exercise"] == exercise
        }

    def odd(self, student):
        notes = self.page.select("dd")
        return "\n".join(n.text for n in notes if n.find_previous("dt").text == student)
