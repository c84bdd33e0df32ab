"""Each exercise and prediction has one home, and is loaded without the others."""

import pkgutil
import subprocess
import sys
from collections import Counter

import pytest
from lesson_code import LESSONS, read_lesson

from coro.course import lessons
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import held_by, homes


@pytest.mark.parametrize("kind", [Exercise, Quiz])
def test_the_catalog_lists_all_that_the_modules_hold_and_no_name_twice(kind):
    modules = pkgutil.walk_packages(lessons.__path__, f"{lessons.__name__}.")
    held = {item for module in modules for item in held_by(module.name, kind)}
    assert Counter(item.name for item in held) == dict.fromkeys(homes(kind), 1)


@pytest.mark.parametrize(("kind", "call"), [(Exercise, "check"), (Quiz, "quiz")])
def test_each_is_in_its_own_file_in_the_folder_of_the_lesson_that_asks_it(kind, call):
    cells = {path.name[:2]: read_lesson(path.name).cells for path in LESSONS}
    for name, module in homes(kind).items():
        *_, folder, file = module.split(".")
        assert file == (name if kind is Exercise else "predictions")
        lesson = cells[folder.removeprefix("lesson")]
        assert any(f'{call}("{name}"' in cell.source for cell in lesson), name


@pytest.mark.parametrize(
    ("call", "loaded"),
    [
        (
            "lookup('countdown')",
            ["lesson02", "lesson02.countdown", "lesson02.iterators"],
        ),
        ("lookup_quiz('tea_and_soup')", ["lesson00", "lesson00.predictions"]),
    ],
)
def test_a_lookup_imports_only_what_that_exercise_needs(call, loaded):
    program = f"""
import sys
from coro.course.catalog import lookup, lookup_quiz
{call}
print(*sorted(name for name in sys.modules if name.startswith("coro.course.lessons.")))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == [f"coro.course.lessons.{name}" for name in loaded]
