"""A learner at work in a lesson, with a real IPython in this process for a kernel."""

import json
import sys
from contextlib import redirect_stdout
from io import StringIO

from IPython.core.interactiveshell import InteractiveShell
from lesson_code import ROOT
from traitlets.config import Config

from coro.course import lookup
from coro.course.work.answers import answers
from coro.course.work.outline import lesson_of, lessons
from coro.course.work.records import MIME, new_record
from coro.course.work.saved import parse, read


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


class Learner:
    """Holds a fresh copy of the lesson with this number, such as "06"."""

    def __init__(self, number):
        self.lesson = lessons()[int(number)]
        self.notebook = read(ROOT / "notebooks" / self.lesson.file)
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        main = sys.modules["__main__"]
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = InteractiveShell(config=config, colors="nocolor")
        sys.modules["__main__"] = main
        self.run(code("from coro.course import check"))

    def run(self, *cells):
        for cell in cells:
            with redirect_stdout(StringIO()):
                reply = self.shell.run_cell(cell["source"], store_history=True)
            reply.raise_error()
            data, _ = self.shell.display_formatter.format(reply.result)
            output = {"output_type": "execute_result", "data": data, "metadata": {}}
            count = {"execution_count": reply.execution_count}
            cell.update(count, outputs=[] if reply.result is None else [output | count])

    def cells_of(self, name):
        """The cell for an exercise's answer, and the cell that checks it."""
        (slot,) = (slot for slot in self.lesson.exercises if slot.name == name)
        index = [cell.get("id") for cell in self.cells].index(slot.cell)
        return self.cells[index : index + 2]

    def answer(self, name, source=None):
        """Write an answer, by default the solution, and check it."""
        answer, check = self.cells_of(name)
        answer["source"] = source or lookup(name).code
        self.shell.user_ns.update(lookup(name).given)
        self.run(answer, check)
        return answer, check

    def pick(self, name, *picks):
        """Answer a prediction whose right choice is the first."""
        cell = next(c for c in self.cells if f'quiz("{name}")' in c["source"])
        record = new_record(
            "prediction", name, choices=["a", "b", "c"], answer=0, picks=picks
        )
        output = {"output_type": "display_data", "data": {MIME: record}, "metadata": {}}
        cell["outputs"].append(output)

    def save(self, folder, name=None):
        path = folder / (name or self.lesson.file)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.notebook), encoding="utf-8")
        return path

    def found(self, name):
        """What is read for an exercise once the notebook is saved."""
        notebook = parse(json.dumps(self.notebook).encode())
        every = answers(notebook, lesson_of(notebook))
        return next(answer for answer in every if answer.name == name)
