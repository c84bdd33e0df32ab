"""After a restart or a reload, an answer and its check run, and no verdict is lost."""

import shutil

from lab import PANEL
from lesson_code import ROOT
from playwright.sync_api import expect
from returning import Returning, each_lesson

from coro.course import lookup
from coro.course.work.answers import answers
from coro.course.work.outline import lesson_of
from coro.course.work.saved import parse

LESSON, EXERCISE = "07_policies.ipynb", "ageing"
OFFER = "Run those cells, then this one"


@each_lesson
def test_each_solved_exercise_passes_in_a_fresh_kernel(number):
    learner = Returning(number)
    for slot in learner.lesson.exercises:
        learner.restart()
        for cell in learner.cells_of(slot.name):
            learner.catch_up(cell)
            learner.run(cell)
        assert learner.found(slot.name).verdict == "passed", slot.name


def verdict(notebook):
    """What `coro status` would say, if the notebook were saved now."""
    saved = parse(notebook.page.evaluate(f"{PANEL}.model.toString()").encode())
    found = answers(saved, lesson_of(saved))
    return next(each.verdict for each in found if each.name == EXERCISE)


def rewrite(notebook, index, source):
    cell = f"{PANEL}.model.cells.get({index}).sharedModel"
    notebook.page.evaluate(f"source => {cell}.setSource(source)", source)


def come_back(notebook, restart):
    """`restart` gives the notebook with a fresh kernel."""
    sources = [cell.source for cell in notebook.contents.cells]
    check = next(n for n, s in enumerate(sources) if f'check("{EXERCISE}"' in s)
    above = check - 3  # the check of the exercise before
    # The answer needs a value that only a call can make.
    answer = lookup(EXERCISE).code.replace("heappush(", "PUSH(")
    rewrite(notebook, above, "PUSH = [each for each in [heappush]][0]")
    rewrite(notebook, above - 1, "while True:\n    pass")
    rewrite(notebook, check - 1, answer)
    notebook.run(check - 1)
    notebook.run(check)
    notebook.cell(check).get_by_role("button", name=OFFER).press("Enter")
    expect(notebook.output(check)).to_contain_text(f"{EXERCISE}: passed")
    assert verdict(notebook) == "passed"

    notebook = restart(notebook)
    notebook.run(check)
    kept = notebook.cell(check).get_by_text(f"At its last check, {EXERCISE} passed.")
    expect(kept).to_be_visible()
    expect(notebook.cell(check)).to_contain_text("This cell needs PUSH,")
    expect(notebook.output(check)).to_have_count(0)
    assert verdict(notebook) == "passed"
    notebook.cell(check).get_by_role("button", name=OFFER).click()
    expect(notebook.output(check)).to_contain_text(f"{EXERCISE}: passed")
    expect(kept).to_have_count(0)
    assert verdict(notebook) == "passed"

    notebook.run(sources.index("practice(seed=1)"))
    expect(notebook.page.locator(".coro-panel")).to_contain_text("Practice 1")
    assert notebook.errors == []
    return notebook, check


def test_in_jupyterlab(lab):
    def restart(notebook):
        notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        notebook.wait_for_kernel()
        return notebook

    shutil.copy(ROOT / "notebooks" / LESSON, lab.folder)
    notebook, check = come_back(lab.open(LESSON), restart)

    # Run All is interrupted in the endless cell, and never reaches the check.
    endless = check - 4
    rewrite(notebook, endless, "print('begun', flush=True)\nwhile True:\n    pass")
    notebook.select(endless)
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-below')")
    expect(notebook.output(endless)).to_contain_text("begun")
    assert verdict(notebook) == "passed"
    notebook.command("notebook:interrupt-kernel")
    expect(notebook.cell(check).get_by_text("No new verdict.")).to_be_visible()

    # A real failure takes the verdict's place, and clearing the output removes it.
    rewrite(notebook, check - 1, lookup(EXERCISE).code.replace("heappush(", "unknown("))
    notebook.run(check - 1)
    notebook.run(check)
    assert verdict(notebook) == "failed"
    notebook.command("notebook:clear-cell-output")
    assert notebook.contents.cells[check].outputs == []


def test_in_the_browser_edition(visitor):
    def reload(notebook):
        notebook.save()
        return visitor.reload(notebook)

    come_back(visitor.open(LESSON), reload)
