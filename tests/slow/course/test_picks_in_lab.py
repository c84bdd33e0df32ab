"""Picks and the place in practice are kept, in a real JupyterLab."""

import json

import nbformat
from lab import PANEL, Notebook, eventually
from lesson_code import ROOT
from playwright.sync_api import expect

from coro.course import quiz
from coro.course.catalog import lookup_quiz
from coro.course.questions.practice import drill
from coro.course.work.records import MIME, records
from coro.course.work.saved import read

SETUP = """
from coro.course import quiz
from coro.course.authoring import Choice, Quiz
def ask(name, outputs, right="2"):
    choices = [Choice(output, f"Why {output}.") for output in outputs]
    display(quiz(Quiz(name, program=f"print({right})", choices=choices)))
"""
TWO = 'ask("one", "123")\nask("two", "234")'


def card(notebook, cell, index=0):
    return notebook.cell(cell).locator(".coro-prediction").nth(index)


def click(card, letter):
    card.locator("summary").get_by_text(letter, exact=True).click()


def line(card):
    return card.locator(".coro-picks span")


def picks(notebook):
    """Each record of a prediction, as its name and the text of its picks."""
    return sorted(
        (record["name"], "".join(record["choices"][n] for n in record["picks"]))
        for record in records(notebook, "prediction")
    )


def saved_by_itself(path, holds):
    eventually(lambda: holds(read(path)))


def rewrite(notebook, index, source):
    notebook.page.evaluate(
        f"source => {PANEL}.model.cells.get({index}).sharedModel.setSource(source)",
        source,
    )
    notebook.run(index)


def test_the_first_try_outlives_all_but_being_forgotten(lab):
    path, kept = lab.folder / "picks.ipynb", [("one", "312"), ("two", "3")]
    lab.write(path.name, SETUP, "pass", TWO)
    notebook = lab.open(path.name)
    notebook.run_all()
    one, two = card(notebook, 2), card(notebook, 2, 1)
    drawn = one.element_handle()
    for letter in "CACBA":  # twice the same is one pick, and after B is only reading
        click(one, letter)
    two.locator("summary").nth(1).press("Enter")
    expect(two.get_by_text("Why 3.")).to_be_visible()
    expect(line(one)).to_have_text("Your picks: C ✗, then A ✗, then B ✓")
    assert drawn.evaluate("card => card.isConnected")
    saved_by_itself(path, lambda saved: picks(saved) == kept)

    # A run that stops above the cell leaves it without a card.
    rewrite(notebook, 1, "1 / 0")
    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    notebook.wait_for_kernel()
    notebook.run_all()
    expect(one).to_have_count(0)
    notebook.save()
    assert notebook.errors == []
    notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    notebook = Notebook(notebook.page, notebook.page.url)  # in the same browser
    assert picks(notebook.contents) == kept
    notebook.run(0)
    notebook.run(2)
    one, two = card(notebook, 2), card(notebook, 2, 1)
    expect(one.get_by_text("Why 2.")).to_be_visible()
    expect(line(two)).to_have_text("Your pick: B ✗")

    # A copy is the same question, and clearing it takes nothing from the original.
    notebook.command("notebook:duplicate-below")
    click(card(notebook, 3, 1), "A")
    expect(line(two)).to_have_text("Your picks: B ✗, then A ✓")
    assert picks(notebook.contents) == sorted([("one", "312"), ("two", "32")] * 2)
    notebook.select(3)
    notebook.command("notebook:clear-cell-output")
    assert picks(notebook.contents) == [("one", "312"), ("two", "32")]

    # A newer lesson moves a choice and drops one. Another answer is a new question.
    rewrite(notebook, 2, 'ask("one", "215")\nask("two", "234", right="3")')
    expect(line(one)).to_have_text("Your picks: an older choice ✗, then B ✗, then A ✓")
    expect(two).to_be_visible()
    expect(line(two)).to_have_count(0)

    notebook.select(2)
    notebook.present()
    expect(one.get_by_text("Why 2.")).to_be_hidden()
    expect(line(one)).to_be_hidden()
    notebook.command("deck:stop")
    expect(notebook.cell(2).get_by_text("Why 2.").first).to_be_visible()

    notebook.page.once("dialog", lambda dialog: dialog.accept())
    one.get_by_role("button", name="Forget picks").click()
    expect(line(one)).to_have_count(0)
    expect(one.get_by_text("Why 2.")).to_be_hidden()
    saved_by_itself(path, lambda saved: picks(saved) == [])
    notebook.run(2)
    assert picks(notebook.contents) == []
    assert notebook.errors == []
    notebook.close()


def test_a_miss_with_no_kernel_and_no_trust_comes_up_in_review(lab):
    name = "second_loop"
    right = "ABCD"[lookup_quiz(name).answer]
    data, metadata = quiz(name)._repr_mimebundle_()
    shown = nbformat.v4.new_output("display_data", data, metadata=metadata)
    cell = nbformat.v4.new_code_cell(f'quiz("{name}")', outputs=[shown])
    lab.write("02_iterators.ipynb", cell, "from coro.course import review\nreview()")
    path = lab.folder / "02_iterators.ipynb"
    notebook = lab.open(path.name)
    notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    assert not notebook.page.evaluate(f"{PANEL}.model.cells.get(0).trusted")
    click(card(notebook, 0), "D")
    saved_by_itself(path, lambda saved: records(saved, "prediction"))
    notebook.close()

    notebook = lab.open(path.name)
    expect(line(card(notebook, 0))).to_have_text("Your pick: D ✗")
    notebook.run(1)
    expect(notebook.output(1)).to_contain_text("From 02 · ")
    expect(line(card(notebook, 1))).to_have_count(0)
    click(card(notebook, 1), right)
    saved_by_itself(path, lambda saved: records(saved, "review"))
    notebook.run(1)
    expect(notebook.output(1)).to_contain_text("You have since got 1 right")
    expect(card(notebook, 1)).to_have_count(0)
    expect(line(card(notebook, 0))).to_have_text("Your pick: D ✗")
    assert notebook.errors == []
    notebook.close()


def test_a_teachers_pick_in_their_own_quiz_is_not_the_students(lab):
    name, path = "second_loop", lab.folder / "week.ipynb"
    old = {"version": 1, "kind": "prediction", "name": "old", "choices": ["1", "2"]}
    old |= {"answer": 1, "picks": [0]}
    kept = nbformat.v4.new_output("display_data", {MIME: old})
    unmarked = nbformat.v4.new_code_cell('ask("old", "12")', outputs=[kept])
    lab.write(path.name, SETUP, f'ask("{name}", "12")', f'quiz("{name}")', unmarked)
    teacher = lab.open(path.name)
    teacher.run_all()
    click(card(teacher, 1), "B")
    expect(line(card(teacher, 1))).to_have_text("Your pick: B ✓")
    teacher.save()
    teacher.close()

    student = lab.open(path.name)
    expect(line(card(student, 3))).to_have_text("Your pick: A ✗")
    expect(card(student, 1)).to_be_visible()
    expect(line(card(student, 1))).to_have_count(0)
    click(card(student, 1), "A")
    click(card(student, 2), "D")  # the course's question of the same name
    expect(line(card(student, 1))).to_have_text("Your pick: A ✗")
    found = [(r["name"], r["picks"]) for r in records(student.contents, "prediction")]
    assert found == [(name, [0]), (name, [3]), ("old", [0])]
    assert student.errors == []
    student.close()


def test_a_click_counts_on_a_card_that_the_first_release_drew(lab):
    drawn = json.loads((ROOT / "tests/course/questions/card_0.1.0.json").read_bytes())
    name, path = drawn["name"], lab.folder / "old_card.ipynb"
    right = lookup_quiz(name).answer
    wrong = 0 if right else 1
    shown = nbformat.v4.new_output("display_data", drawn["data"])
    cell = nbformat.v4.new_code_cell(f'quiz("{name}")', outputs=[shown])
    lab.write(path.name, "from coro.course import quiz", cell)
    notebook = lab.open(path.name)
    for pick in (wrong, right):
        click(notebook.output(1), "ABCD"[pick])
    both = f"Your picks: {'ABCD'[wrong]} ✗, then {'ABCD'[right]} ✓"
    expect(line(card(notebook, 1))).to_have_text(both)
    saved_by_itself(path, lambda saved: records(saved, "prediction"))
    (record,) = records(notebook.contents, "prediction")
    assert (record["name"], record["picks"]) == (name, [wrong, right])
    notebook.run(1)
    expect(notebook.cell(1).locator(".coro-choices")).to_be_visible()
    expect(line(card(notebook, 1))).to_have_text(both)
    assert notebook.errors == []
    notebook.close()


def test_practice_goes_on_and_nothing_is_saved_with_autosave_off(lab):
    lab.write("place.ipynb", "from coro.course import practice\npractice(7)")
    notebook = lab.open("place.ipynb")
    notebook.command("docmanager:toggle-autosave")
    notebook.page.wait_for_function(
        "!jupyterapp.commands.isToggled('docmanager:toggle-autosave')"
    )
    notebook.run(0)
    notebook.page.clock.install()
    output = notebook.output(0)
    output.get_by_role("textbox").fill(drill(7, 1).order)
    output.get_by_role("button", name="Check").click()
    expect(output).to_contain_text("So far: 1 right.")
    output.get_by_role("button", name="Next").click()
    expect(output).to_contain_text("Practice 2")
    notebook.page.clock.run_for(5000)
    notebook.run(0)
    expect(output).to_contain_text("Practice 2")
    assert records(read(lab.folder / "place.ipynb")) == []
    notebook.save()
    notebook.command("docmanager:toggle-autosave")
    notebook.close()

    notebook = lab.open("place.ipynb")
    expect(notebook.cell(0).get_by_text("You are at practice 2.")).to_be_visible()
    expect(notebook.cell(0).get_by_text("Practice 1:")).to_be_hidden()
    notebook.run(0)
    expect(notebook.output(0)).to_contain_text("Practice 2")
    expect(notebook.output(0)).to_contain_text("So far: 1 right.")
    expect(notebook.cell(0).get_by_text("You are at practice 2.")).to_be_hidden()
    assert notebook.errors == []
    notebook.close()
