"""A learner who comes back to a solved lesson, with a fresh kernel each time."""

import pytest
from learner import Learner

from coro.course import lookup
from coro.course.catching_up import catch_up
from coro.course.notebooks import exercise_cells
from coro.course.work.outline import lessons

each_lesson = pytest.mark.parametrize(
    "number", [lesson.file[:2] for lesson in lessons() if lesson.exercises]
)


class Returning(Learner):
    def __init__(self, number):
        super().__init__(number)
        for name, cell in exercise_cells(self.notebook):
            cell["source"] = lookup(name).code

    def restart(self):
        self.shell.reset(new_session=True)

    def catch_up(self, cell):
        """Do what the page does before it runs a cell, and give the plan."""
        code = [each for each in self.cells if each["cell_type"] == "code"]
        index = [id(each) for each in code].index(id(cell))
        return catch_up(self.shell, [c["source"] for c in code[: index + 1]])
