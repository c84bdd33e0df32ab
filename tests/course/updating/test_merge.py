"""What an update does to one notebook."""

import copy
import json
import random

import nbformat
import pytest
from old_folders import cell, strip

from coro.course.updating.edition import Edition, marks, stamp_of
from coro.course.updating.merge import merge
from coro.course.work.records import MIME
from coro.course.work.saved import parse

STUB = "def round_robin(generators):\n    raise NotImplementedError"
ANSWER = "def round_robin(tasks):\n    return helper(tasks)"
CHECK = 'check("round_robin", round_robin)'


def lesson(*cells):
    """From code, or from cells. Each gets its position as its id, unless it has one."""
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    cells = [{"id": f"c{n}"} | copy.deepcopy(each) for n, each in enumerate(cells)]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    edition = Edition("06_scheduler.ipynb", "1.0", False, marks(notebook))
    return notebook | {"metadata": {"coro": edition.stamp()}}


def text(source, id=None, **metadata):
    return cell(source, "markdown", id, **metadata)


def exercise(stub=STUB):
    return [cell(stub, id="answer", tags=["exercise"]), cell(CHECK, id="check")]


def update(old, new, work=lambda cells: None, stripped=False):
    handed, mine = stamp_of(old), copy.deepcopy(old)
    work(mine["cells"])
    content, update.said = merge(strip(mine) if stripped else mine, new, handed)
    ids = [each["id"] for each in json.loads(content)["cells"]]
    assert len(set(ids)) == len(ids)
    nbformat.validate(json.loads(content))
    return parse(content)["cells"]


def sources(cells):
    return ["NOTE" if "**Updated:**" in c["source"] else c["source"] for c in cells]


def run_all(cells):
    namespace = {"check": lambda name, answer: None}
    for each in cells:
        if each["cell_type"] == "code":
            exec(each["source"], namespace)
    return namespace


def shown(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


def writes(index, source):
    return lambda cells: cells[index].update(source=source)


either_editor = pytest.mark.parametrize("stripped", [False, True])


@either_editor
def test_our_changes_come_in_and_the_learners_stay(stripped):
    def work(cells):
        cells[1]["source"] = "speed = limit = 99"
        cells[2]["source"] = ANSWER
        cells.insert(2, text("My notes"))

    old = lesson(text("Teh queue"), "speed = limit = 1", *exercise(), text("Dropped"))
    new = lesson(text("The queue"), "speed = limit = 1", *exercise(), text("New", "n"))
    cells = update(old, new, work, stripped)
    wanted = ["The queue", "speed = limit = 99", "My notes", ANSWER, CHECK, "New"]
    assert sources(cells) == wanted
    assert cells[3]["metadata"]["tags"] == ["exercise"] and cells[3]["id"] == "answer"
    assert update.said == (
        "2 cells new or changed; kept your 1 answer, 1 edited cell, 1 added cell"
    )


@either_editor
def test_a_cell_that_both_changed_is_there_twice_with_ours_last(stripped):
    old, new = lesson("size = rate = 1"), lesson("size = rate = 2\nlimit = 3")
    cells = update(old, new, writes(0, "size = rate = 50"), stripped)
    assert sources(cells) == ["size = rate = 50", "NOTE", "size = rate = 2\nlimit = 3"]
    assert cells[0]["cell_type"] == "code" and cells[2]["id"] == "c0"
    assert 'look for "Updated:"' in update.said


@pytest.mark.parametrize(
    ("new", "mine"),
    [
        (["def fetch(): ...", "fetch()"], "job(2)"),
        (["def job(): ...", "job()"], "job(2)"),
        (["def job(n): ...\nsize = 1", "job(size)", "assert size == 1"], "size = 2"),
    ],
    ids=["a name has gone", "it takes other arguments", "it would spoil a new name"],
)
def test_a_version_that_would_break_run_all_is_kept_as_text(new, mine):
    cells = update(lesson("def job(n): ...", "job(1)"), lesson(*new), writes(1, mine))
    assert (cells[1]["source"], cells[1]["cell_type"]) == (mine, "raw")
    assert "press Y" in cells[2]["source"]
    run_all(cells)


def test_an_answer_stays_when_its_stub_changes_and_the_new_stub_is_shown():
    stub = "def round_robin(generators, limit): ..."
    cells = update(lesson(*exercise()), lesson(*exercise(stub)), writes(0, ANSWER))
    assert sources(cells) == ["NOTE", ANSWER, CHECK] and stub in cells[0]["source"]
    untouched = update(lesson(*exercise()), lesson(*exercise(stub)))
    assert sources(untouched) == [stub, CHECK]


def test_an_answer_never_goes_to_another_exercise_with_the_same_id():
    other = [
        cell("def f(): ...", id="answer", tags=["exercise"]),
        cell('check("f", f)'),
    ]
    cells = update(lesson(*exercise()), lesson(*other), writes(0, ANSWER))
    assert sources(cells) == [ANSWER, "def f(): ...", 'check("f", f)']


def test_an_answer_brings_along_what_it_needs_and_the_lesson_has_dropped():
    dropped = "from itertools import chain\nimport os\nprint(1)"
    helper = (
        "EXTRA = [0]\ndef helper(lists):\n    return [*chain(*lists, EXTRA)]\n1 / 0"
    )
    old, new = lesson(dropped, helper, *exercise()), lesson(*exercise())
    cells = update(old, new, writes(2, ANSWER))
    assert run_all(cells)["round_robin"]([[1], [2]]) == [1, 2, 0]
    assert "import os" not in cells[0]["source"] and len(cells) == 3


def test_an_added_cell_follows_the_whole_of_a_cell_that_was_split():
    old = lesson("a = 1\nb = 2", text("## Next"))
    halves = ["a = 1", text("Then:", "x"), cell("b = 2", id="y"), text("## New", "z")]
    new = lesson(*halves, cell("c = 3", id="w"), text("## Next", "c1"))
    cells = update(old, new, lambda cells: cells.insert(1, cell("a + b", id="y")))
    assert sources(cells)[2:5] == ["b = 2", "a + b", "## New"]
    assert cells[2]["id"] == "y" and cells[3]["metadata"] == {}


def test_an_added_cell_that_may_now_fail_does_not_stop_run_all():
    old, new = lesson("def job(n): ..."), lesson("def job(): ...")
    cells = update(old, new, lambda cells: cells.append(cell("job(1)")))
    assert cells[1]["metadata"]["tags"] == ["raises-exception"]


def test_a_deleted_cell_comes_back_only_if_it_is_needed_or_has_changed():
    def course(typo):
        return lesson(text("Chat"), text(typo), "print(1)", "size = 1", *exercise())

    cells = update(course("Teh"), course("The"), list.clear)
    assert sources(cells) == ["The", "size = 1", STUB, CHECK]


@either_editor
def test_a_stub_does_not_come_back_over_an_answer_in_a_cell_of_its_own(stripped):
    def work(cells):
        cells[0] = cell(ANSWER, id="own")

    old, new = lesson(*exercise()), lesson(text("New"), *exercise())
    assert sources(update(old, new, work, stripped)) == ["New", ANSWER, CHECK]


def test_outputs_stay_only_with_their_code():
    def work(cells):
        for each in cells:
            each.update(outputs=[shown({"text/plain": "1"})], execution_count=7)

    same, changed = update(lesson("1", "2 - 1"), lesson("1", "3 - 1"), work)
    assert (len(same["outputs"]), same["execution_count"]) == (1, 7)
    assert (changed["outputs"], changed["execution_count"]) == ([], None)


def test_records_follow_their_question_when_cells_change_or_swap():
    card = shown({"text/html": "card"})
    pick = shown({MIME: {"version": 1, "kind": "prediction", "name": "a"}})
    verdict = shown({MIME: {"version": 9, "kind": "verdict", "name": "v"}})
    place = shown({MIME: {"version": 1, "kind": "practice", "name": "[1, null]"}})

    def work(cells):
        cells[0]["outputs"] = [card, pick]
        cells[2]["outputs"] = [shown({"text/plain": "stale"}), verdict]
        cells[3]["outputs"] = [place]

    old = lesson('import x\nquiz("a")', 'quiz("b")', 'check("v", v)', "practice()")
    new = lesson('import x\nquiz("b")', 'quiz("a")', 'check("v", w)', "practice() #")
    outputs = [each["outputs"] for each in update(old, new, work)]
    assert outputs == [[], [card, pick], [verdict], [place]]


def test_a_pasted_picture_is_an_edit_and_stays():
    pasted = {"attachments": {"a.png": {"image/png": "AAAA"}}}
    old, new = lesson(text("Teh")), lesson(text("The"))
    mine, _, ours = update(old, new, lambda cells: cells[0].update(pasted))
    assert mine["attachments"] == pasted["attachments"] and ours["source"] == "The"


def test_the_learners_slide_type_wins_and_otherwise_ours_comes_in():
    def slides(kind):
        return lesson(*[text(t, slideshow={"slide_type": kind}) for t in "ab"])

    chosen = {"slideshow": {"slide_type": "skip"}, "tags": ["mine"], "collapsed": True}
    cells = update(slides("-"), slides("slide"), lambda c: c[0].update(metadata=chosen))
    assert cells[0]["metadata"] == chosen
    assert cells[1]["metadata"] == {"slideshow": {"slide_type": "slide"}}


def test_if_nothing_is_known_of_what_was_handed_out_every_difference_is_kept():
    mine = lesson(text("Same"), text("Mine, or old?"), *exercise(ANSWER))
    content, _ = merge(mine, lesson(text("Same"), text("New"), *exercise()), None)
    wanted = ["Same", "Mine, or old?", "NOTE", "New", ANSWER, CHECK]
    assert sources(parse(content)["cells"]) == wanted


def meddle(cells, chance, who):
    """Change cells at random. Gives the texts that were written and are still there."""
    for step in range(chance.randrange(12)):
        at, mark = chance.randrange(len(cells)), f"{who}{step}"
        match chance.choice(["edit", "write", "add", "copy", "move", "delete", "turn"]):
            case "edit":
                cells[at]["source"] += f"\n# {mark} 打印"
            case "write":
                cells[at]["source"] = f"{mark} = v{at}" + chance.choice(["", " ("])
            case "add":
                kind = chance.choice(["code", "markdown", "raw"])
                cells.insert(at, cell(f"{mark} = v{at}", kind, mark))
            case "copy" if who == "learner":
                cells.insert(chance.randrange(len(cells)), copy.deepcopy(cells[at]))
            case "move":
                cells.insert(chance.randrange(len(cells)), cells.pop(at))
            case "delete" if len(cells) > 1:
                del cells[at]
            case "turn" if who == "learner":
                cells[at] = text(cells[at]["source"], cells[at]["id"])
    return {each["source"] for each in cells if who in each["source"]}


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_whatever_both_do_no_text_is_lost_and_a_second_merge_is_idle(first_seed):
    code = [f"v{n + 1} = v{n} + 1" for n in range(8)]
    old = lesson(text("# 06"), *code, "v1", "v1", text("Now you"), *exercise())
    for seed in range(first_seed, first_seed + 100):
        chance = random.Random(seed)
        changed = copy.deepcopy(old["cells"])
        corrections = meddle(changed, chance, "teacher")
        new = lesson(*changed)
        assert update(old, new) == new["cells"], seed

        written = set()

        def work(cells, chance=chance, written=written):
            written.update(meddle(cells, chance, "learner"))

        cells = update(old, new, work, stripped=seed % 3 == 0)
        assert written <= {each["source"] for each in cells}, seed
        everything = "\n".join(each["source"] for each in cells)
        assert all(each in everything for each in corrections), seed
        again, _ = merge(new | {"cells": cells}, new, stamp_of(new))
        assert parse(again)["cells"] == cells, seed


@pytest.mark.parametrize("edit", ["", "  # mine"])
def test_a_copy_of_an_older_cell_does_not_override_the_new_one(edit):
    older, newer = "def both(a): return a", "def both(a, b): return a + b"
    old, new = lesson(older, "x = both(1)"), lesson(newer, "x = both(1, 2)")
    cells = update(old, new, lambda cells: cells.insert(1, cell(older + edit)))
    assert sources(cells) == [newer, older + edit, "NOTE", "x = both(1, 2)"]
    assert run_all(cells)["x"] == 3


def test_an_added_cell_may_replace_what_the_lesson_has_not_changed():
    old, new = lesson("n = 1", "x = n"), lesson("n = 1", "x = n + 10")
    cells = update(old, new, lambda cells: cells.insert(1, cell("n = 2")))
    assert run_all(cells)["x"] == 12
