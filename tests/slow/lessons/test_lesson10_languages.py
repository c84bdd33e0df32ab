"""Lesson 10's programs in other languages, where those are installed."""

import re
import shutil
import subprocess

import pytest
from lesson_code import read_lesson, run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("10", until='save("photos")')


@pytest.mark.parametrize(
    ("language", "command"), [("php",) * 2, ("javascript", "node")]
)
def test_the_other_languages_print_what_python_prints(lesson, language, command):
    if not (program := shutil.which(command)):
        pytest.skip(f"{command} is not installed")
    text = "\n".join(cell.source for cell in read_lesson("10").cells)
    (source,) = re.findall(f"```{language}\n(.*?)```", text, re.S)
    done = subprocess.run(
        [program], input=source, capture_output=True, encoding="utf-8", check=True
    )
    assert done.stdout == lesson.printed('save("photos")')
    assert done.stdout == "getpid\ntask 7 downloads photos\nsaved 6 MB\n"
