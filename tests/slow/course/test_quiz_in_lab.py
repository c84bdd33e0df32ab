"""Quizzes and practice, clicked in a real JupyterLab."""

from lab import PANEL, PROJECTOR
from playwright.sync_api import expect

from coro.course.questions.practice import drill

QUIZ = """
from coro.course.authoring import Choice, Quiz
from coro.course.questions.prediction_card import PredictionCard
PredictionCard(Quiz("demo", program="print('<b>$x$</b>')", choices=[
    Choice("x", "Nothing is markup."), Choice("<b>$x$</b>", "It costs $1 or $2."),
]))
"""


def answers_each_choice(output):
    wrong, right = output.get_by_text("Nothing is markup."), output.get_by_text("$2")
    expect(output.get_by_text("<b>$x$</b>", exact=True)).to_be_visible()
    expect(wrong).to_be_hidden()
    output.get_by_text("A", exact=True).click()
    expect(wrong).to_be_visible()
    expect(right).to_be_hidden()
    output.get_by_text("B", exact=True).click()
    expect(output.get_by_text("B is right")).to_be_visible()
    expect(right).to_have_text("It costs $1 or $2.")
    expect(wrong).to_be_hidden()


def test_a_prediction_answers_live_on_a_slide_with_no_kernel_and_reopened(lab):
    lab.write("quiz.ipynb", QUIZ)
    notebook = lab.open("quiz.ipynb", size=PROJECTOR)
    notebook.run(0)
    answers_each_choice(notebook.output(0))
    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    answers_each_choice(notebook.output(0))
    notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    answers_each_choice(notebook.output(0))
    notebook.save()
    notebook.present()
    answers_each_choice(notebook.output(0))
    assert notebook.errors == []
    notebook.close()
    answers_each_choice(lab.open("quiz.ipynb").output(0))


def test_practice_marks_a_reply_draws_the_answer_and_goes_on(lab):
    lab.write("practice.ipynb", "from coro.course import practice\npractice(7)")
    notebook = lab.open("practice.ipynb")
    notebook.run(0)
    output = notebook.output(0)
    box, status = output.get_by_role("textbox"), output.get_by_role("status")
    box.press_sequentially(drill(7, 1).order)
    box.press("Enter")
    expect(status).to_contain_text("✓ Right")
    expect(status.get_by_role("img")).to_be_visible()

    output.get_by_role("button", name="Next").click()
    keys = notebook.page.keyboard
    keys.type("12")
    expect(output).to_contain_text("Practice 2: round robin")
    expect(box).to_have_value("12")
    expect(status).to_be_empty()

    # Leaving the box marks nothing, or this question would count as wrong.
    notebook.page.locator(".jp-DirListing-content").click()
    box.fill(str(round(drill(7, 2).run.mean_turnaround, 1)))
    output.get_by_role("button", name="Check").click()
    expect(output).to_contain_text("So far: 2 right.")

    # From the selected cell, the keyboard is enough.
    keys.press("Escape")
    expect(notebook.cell(0)).to_be_focused()
    for _ in range(20):
        keys.press("Tab")
        if box.evaluate("box => box === document.activeElement"):
            break
    for key in ["Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Space"]:
        keys.press(key)
    expect(output).to_contain_text("So far: 2 right, 1 shown.")
    keys.type(drill(7, 3).order[::-1] + "\n")
    expect(status).to_contain_text("✗ Not quite")
    assert len(notebook.contents.cells) == 1

    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    expect(output).to_contain_text("Run this cell to go on.")
    notebook.wait_for_kernel()
    notebook.run(0)
    expect(output).to_contain_text("Practice 3")
    assert notebook.errors == []
