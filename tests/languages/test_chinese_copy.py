"""A Chinese copy has the English one's code, and work is the same in both."""

import ast
import json
import re
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest
from learner import Learner

from coro.commands.cli import main
from coro.commands.layout import language_of
from coro.commands.material import read_course
from coro.course import hint, lookup, quiz, solution
from coro.course.catching_up.plan import Plan
from coro.course.place.standing import standing
from coro.course.work.definitions import digest, parsed
from coro.course.work.outline import lessons
from coro.course.work.saved import read
from coro.languages import speaking

CHINESE = re.compile("[一-鿿]")
LESSON, LINE = "06_scheduler.ipynb", "from coro.languages import zh"
RIGHT = lookup("round_robin").code
WRONG = RIGHT.replace("popleft()", "pop()")


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    for language in ("en", "zh"):
        assert main(["copy", str(folder / language), "--language", language]) == 0
    return folder


def work(fresh, folder, language, source):
    """A copy with one checked answer, in lesson 06."""
    shutil.copytree(fresh / language, folder)
    learner = Learner("06")
    learner.notebook = read(folder / LESSON)
    learner.cells = learner.notebook["cells"]
    answer, check = learner.cells_of("round_robin")
    answer["source"] = source
    above = learner.cells[: learner.cells.index(check)]
    code = [cell for cell in above if cell["cell_type"] == "code"]
    with speaking(language):
        learner.shell.run_cell = quietly(learner.shell.run_cell)
        learner.run(*code, check)
    learner.save(folder)
    return check["outputs"][0]["data"]


def quietly(run_cell):
    """The lesson's cells that are meant to fail do not end the test."""

    def run(source, **options):
        reply = run_cell(source, **options)
        reply.error_in_exec = None
        return reply

    return run


def verdict_in(folder):
    answers = standing(folder).lessons["06_scheduler"].answers
    return next((a.verdict, a.source) for a in answers if a.name == "round_robin")


@pytest.mark.parametrize("solutions", [False, True])
def test_only_the_words_differ(solutions):
    english = read_course().with_solutions() if solutions else read_course()
    chinese = english.in_language("zh")
    assert chinese.contents().keys() == english.contents().keys()
    for name, lesson in english.lessons.items():
        pairs = [*zip(lesson.cells, chinese.lessons[name].cells, strict=True)]
        assert all((a.id, a.metadata) == (b.id, b.metadata) for a, b in pairs)
        code = [(a.source, b.source) for a, b in pairs if a.cell_type == "code"]
        assert code[0][1].startswith(LINE)
        code[0] = code[0][0], code[0][1].partition("\n")[2]
        for one, other in code:
            assert one.count("\n") == other.count("\n")
            trees = [parsed(each) or ast.Module([], []) for each in (one, other)]
            assert digest(trees[0].body) == digest(trees[1].body), other
        assert CHINESE.search(pairs[0][1].source)


def test_a_copy_remembers_its_language(fresh, tmp_path, capsys):
    folder = shutil.copytree(fresh / "zh", tmp_path / "mine")
    for verb in ("copy", "update"):
        (folder / LESSON).unlink()
        assert main([verb, str(folder)]) == 0
        assert (folder / LESSON).read_bytes() == (fresh / "zh" / LESSON).read_bytes()
    assert language_of(folder) == "zh"
    assert main(["status", str(folder)]) == 0
    said = capsys.readouterr().out
    assert "newer lessons" not in said and not CHINESE.search(said)
    assert main(["copy", str(folder), "--language", "en"]) == 1
    assert "coro update" in capsys.readouterr().err


@pytest.mark.parametrize(("old", "new"), [("en", "zh"), ("zh", "en")])
def test_a_change_of_language_keeps_answers_and_verdicts(fresh, tmp_path, old, new):
    folder = tmp_path / "mine"
    work(fresh, folder, old, RIGHT)
    assert verdict_in(folder) == ("passed", RIGHT)
    assert main(["update", str(folder), "--language", new]) == 0
    assert verdict_in(folder) == ("passed", RIGHT)
    assert language_of(folder) == new
    cells = zip(
        *(read(at / LESSON)["cells"] for at in (folder, fresh / new)), strict=True
    )
    assert [a["source"] for a, b in cells if a["source"] != b["source"]] == [RIGHT]
    for name in ("docs/glossary.md", "diagrams/06_round.svg"):
        assert (folder / name).read_bytes() == (fresh / new / name).read_bytes()


def test_start_changes_the_language_when_it_is_asked_to(fresh, tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    work(fresh, folder := tmp_path / "mine", "en", WRONG)
    readings = Mock(wraps=read_course)
    monkeypatch.setattr("coro.commands.material.read_course", readings)
    assert main(["start", str(folder), "--language", "zh"]) == 0
    assert readings.call_count == 1
    assert language_of(folder) == "zh" and verdict_in(folder) == ("failed", WRONG)
    assert f"--LabApp.default_url=/lab/tree/{LESSON}" in launches[0]


def test_a_mixed_class_has_its_mistakes_counted_together(fresh, tmp_path):
    told = [work(fresh, tmp_path / "class" / n, n, WRONG) for n in ("en", "zh")]
    assert [bool(CHINESE.search(each["text/plain"])) for each in told] == [False, True]
    assert main(["report", str(tmp_path / "class"), str(tmp_path / "report")]) == 0
    page = (tmp_path / "report/projector.html").read_text("utf-8")
    assert "2 students" in page and not CHINESE.search(page)


def test_help_and_predictions_are_looked_up_as_they_are_shown():
    with speaking("zh"):
        texts = [hint("round_robin", 1).text, solution("round_robin").text]
        html = quiz(lessons()[6].predictions[0]).html()
    assert all(CHINESE.search(text.partition("\n")[0]) for text in texts)
    assert not re.search(r"[a-z]+ [a-z]+ [a-z]+\.</div>", html)
    assert not CHINESE.search(hint("round_robin", 1).text)


def test_a_fresh_kernel_is_given_the_language():
    plan = Plan([f"{LINE}\nfrom coro.course import check", "check"], (), [])
    assert plan.wanted == {"zh", "check"}


def test_the_line_alone_sets_the_language_and_a_timeline_needs_no_font():
    program = f"""{LINE}
import json, sys
from coro.views import timeline
print(json.dumps([timeline(n for n in "ab").svg, "matplotlib" in sys.modules]))"""
    svg, has_matplotlib = json.loads(
        subprocess.check_output([sys.executable, "-c", program])
    )
    assert CHINESE.search(svg) and not has_matplotlib
