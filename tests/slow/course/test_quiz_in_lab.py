"""Quizzes and practice, clicked in a real JupyterLab."""

from lab import PROJECTOR
from playwright.sync_api import expect

from coro.course.questions.practice import drill

QUIZ = """
from coro.course.authoring import Choice, Quiz
from coro.course.questions.prediction_card import QuizPanel
QuizPanel(Quiz("demo", program="print('<b>$x$</b>')", choices=[
    Choice("x", "Nothing is markup."), Choice("<b>$x$</b>", "It costs $1 or $2."),
]))
"""


def test_a_quiz_answers_clicks_on_a_slide_and_folds_open_when_reopened(lab):
    lab.write("quiz.ipynb", QUIZ)
    notebook = lab.open("quiz.ipynb", size=PROJECTOR)
    notebook.run(0)
    output = notebook.output(0)
    expect(output.get_by_text("<b>$x$</b>", exact=True)).to_be_visible()
    expect(output).not_to_contain_text("Nothing is markup")
    output.get_by_role("button", name="A").click()
    expect(output.get_by_role("status")).to_contain_text("Nothing is markup.")
    notebook.save()
    notebook.present()
    output.get_by_role("button", name="B").click()
    expect(output.get_by_role("status")).to_contain_text("rightIt costs $1 or $2.")
    notebook.close()

    output = lab.open("quiz.ipynb").output(0)
    expect(output.get_by_text("B is right")).to_be_hidden()
    output.locator("summary").nth(1).click()
    expect(output.get_by_text("B is right")).to_be_visible()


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
    expect(output).to_contain_text("Practice 2: round robin")
    expect(box).to_have_value("")
    expect(status).to_be_empty()
    box.fill("99")
    output.get_by_role("button", name="Check").click()
    expect(status).to_contain_text("✗ Not quite")
    assert notebook.errors == []
