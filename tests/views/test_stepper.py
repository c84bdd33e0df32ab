import json
import re
from pathlib import Path

import ipywidgets
import pytest
from programs import (
    conveyor,
    countdown,
    crowd,
    divider,
    ping_pong,
    pipeline,
    speaker,
    stuck_dinner,
    trace_of,
)

from coro import Channel, Scheduler
from coro.languages import speaking
from coro.observe import as_trace
from coro.views import ManualStepper, Stepper, save_html
from coro.views.stepper.highlight import highlight
from coro.views.stepper.payload import MAX_STEPS, MAX_TASKS, payload, to_json
from coro.views.stepper.shape import shape_of


def test_index_starts_at_nought_and_stays_within_the_run():
    stepper = Stepper(countdown(3))
    assert stepper.index == 0
    stepper.index = 99
    assert stepper.index == 4
    stepper.index = -1
    assert stepper.index == 0
    assert Stepper(countdown(3), index=2).index == 2


@pytest.mark.parametrize("names", ["code ready", "code, ready", ["code", "ready"]])
def test_the_panes_for_slides_are_saved_with_the_stepper(names):
    html = Stepper(countdown(3), on_slides=names).static_form()["text/html"]
    assert '["code","ready"]);' in html


@pytest.mark.parametrize("kind", [Stepper, ManualStepper])
def test_a_wrong_name_of_a_pane_is_refused_before_anything_runs(kind):
    source = countdown(3)
    with pytest.raises(ValueError, match="'queue', which is not a pane.* ready"):
        kind(source, on_slides="code queue")
    with pytest.raises(TypeError, match="on_slides names panes"):
        kind(source, on_slides=True)
    assert len(Stepper(source).trace.steps) == 4


def test_index_can_be_linked():
    stepper, slider = Stepper(ping_pong()), ipywidgets.IntSlider()
    ipywidgets.link((slider, "value"), (stepper, "index"))
    slider.value = 5
    assert stepper.index == 5
    stepper.index = 2
    assert slider.value == 2


def test_the_text_form_gives_the_order_and_any_problem_first():
    assert repr(Stepper(ping_pong(1))) == "Stepper: 4 steps: ping, pong, ping, pong"
    assert repr(Stepper(countdown(1))) == "Stepper: 2 steps of countdown"
    assert repr(Stepper(stuck_dinner())).startswith("Deadlock: ")
    assert repr(Stepper(divider(0))).startswith("Failed: `divider`")
    assert "larger max_steps" in repr(Stepper(countdown(99), max_steps=5))


def test_a_used_up_scheduler_is_refused_with_advice():
    scheduler = Scheduler()
    scheduler.spawn(countdown(1))
    Stepper(scheduler)
    with pytest.raises(ValueError, match=r"trace = record\("):
        Stepper(scheduler)


def test_too_many_steps_are_refused_before_any_is_run():
    generator = countdown(3)
    with pytest.raises(ValueError, match="at most 50,000 steps, not 50,001"):
        Stepper(generator, max_steps=MAX_STEPS + 1)
    assert next(generator) == 3


def test_too_many_tasks_are_refused():
    trace = trace_of(*(countdown(0) for _ in range(MAX_TASKS + 1)), max_steps=1)
    with pytest.raises(ValueError, match="at most 1,000 tasks, not 1,001"):
        Stepper(trace)


def test_the_payload_grows_with_steps_plus_tasks():
    few, many = (len(to_json(payload(t))) for t in (crowd(2, 499), crowd(100, 9)))
    assert many < 2 * few


def test_a_flood_of_prints_is_cut_and_says_by_how_much():
    def flood():
        print("drip\n" * 100_000)
        yield

    text = to_json(payload(as_trace(flood())))
    assert len(text) < 10_000
    assert re.search(r"\[498,\d{3} more characters are not shown\]", text)


def test_only_the_panes_with_something_to_say_have_room():
    def panes(trace):
        optional = "crossing clock ready blocked locks channels lanes output".split()
        return {pane for pane in optional if shape_of(trace)[pane]}

    assert panes(as_trace(speaker("a", 1))) == {"output"}
    assert panes(pipeline()) == {"crossing", "lanes"}
    assert panes(ping_pong()) == {"ready", "lanes", "output"}
    assert panes(stuck_dinner()) == {"crossing", "ready", "blocked", "locks", "lanes"}
    assert panes(conveyor()) >= {"clock", "channels"}


def test_the_banner_points_at_the_failure_that_nobody_heard_of():
    trace = trace_of(divider(1), divider(0))
    assert payload(trace)["banners"][0]["step"] == 4


def test_highlighting_keeps_every_character_and_line():
    source = ("def f():", '    """Two', "", '    lines."""', "\tyield from g()  # 中")
    lines = highlight(source)
    assert tuple("".join(text for _, text in line) for line in lines) == source
    assert ("pause", "yield from") in lines[-1]


@pytest.mark.parametrize(
    ("line", "coloured"),
    [
        (
            "async def nap(x1):",
            {"async": "keyword", "def": "keyword", "nap": "defined"},
        ),
        ("await(awaited) # it's", {"await": "pause", "# it's": "comment"}),
        (r"f(rb'# \' if', 1.5e-3)", {r"rb'# \' if'": "literal", "1.5e-3": "literal"}),
        ('"" or 变量', {'""': "literal", "or": "keyword"}),
        ("'never closed", {}),
    ],
)
def test_highlighting_tells_the_kinds_of_word_apart(line, coloured):
    [words] = highlight((line,))
    assert {text: kind for kind, text in words if kind} == coloured
    assert "".join(text for _, text in words) == line


def test_json_cannot_end_the_script_that_holds_it():
    text = "</script><!--"
    assert "<" not in to_json(text)
    assert json.loads(to_json(text)) == text


def test_a_saved_page_tells_its_first_steps_in_words_that_stay_text(tmp_path):
    save_html(trace_of(countdown(202), names=["<b>"]), tmp_path / "run.html")
    still, _ = (tmp_path / "run.html").read_text("utf-8").split("<script>")
    assert "<li>&lt;b&gt; started" in still
    assert "<b>" not in still
    assert still.count("<li>") == 200
    assert "And 3 more steps." in still


def test_save_html_will_not_write_over_a_notebook(tmp_path):
    notebook = tmp_path / "lesson.ipynb"
    notebook.write_text("my work")
    with pytest.raises(ValueError, match="Did you mean 'lesson.html'"):
        save_html(countdown(1), notebook)
    assert notebook.read_text() == "my work"


def test_save_html_names_a_missing_folder_and_leaves_the_source_unused(tmp_path):
    generator = countdown(3)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        save_html(generator, tmp_path / "nowhere" / "run.html")
    assert next(generator) == 3


def test_the_examples_in_the_manual_run():
    manual = (Path(__file__).parents[2] / "docs/stepper.md").read_text("utf-8")
    names = {}
    steppers = []
    for example in re.findall(r"```python\n(.*?)\n```", manual, re.DOTALL):
        program, _, last = example.rpartition("\n")
        exec(program, names)
        steppers.append(eval(last, names))
    recorded, manual_stepper = steppers
    assert recorded.trace.order == [1, 1, 1, 1]
    assert "Goal: Lose one of the two deposits." in repr(manual_stepper)


def test_a_page_is_saved_even_if_an_error_holds_an_undecodable_name(tmp_path):
    def opener():
        yield
        raise ValueError("caf\udce9")

    save_html(opener(), tmp_path / "run.html")
    assert "ValueError: caf\\udce9" in (tmp_path / "run.html").read_text("utf-8")


def test_a_page_holds_no_item_of_a_channel_that_it_has_no_slot_for():
    def filler(channel):
        for _ in range(8):
            yield from channel.put(items.pop())

    items = [*["hidden"] * 2, *["shown"] * 6]
    moments = payload(trace_of(filler(Channel(capacity=8))))["moments"]
    column = moments["fields"].index("resources")
    held = [moments["pool"][row[column]] for row in moments["rows"]]
    assert {item for each in held for one in each for item in one.items} == {"'shown'"}


def test_a_saved_page_says_which_language_it_is_in(tmp_path):
    with speaking("zh"):
        save_html(countdown(1), tmp_path / "run.html")
    assert '<html lang="zh-CN">' in (tmp_path / "run.html").read_text("utf-8")
