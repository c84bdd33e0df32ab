"""What the stepper shows of one moment, in real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect
from workbench import open_notebook, show


@pytest.fixture(scope="module")
def opened(lab):
    return open_notebook(lab, "panes.ipynb", "")


@pytest.fixture
def notebook(opened):
    yield opened
    errors, opened.errors[:] = list(opened.errors), []
    assert errors == []


def test_the_code_shows_what_ran_and_where_each_task_is_parked(notebook):
    view = show(notebook, "Stepper(trace_of(parent()), index=2)")
    expect(view(".line.ran .text")).to_have_text(["me = yield getpid()"])
    parked = view(".line.occupied")
    expect(parked.locator(".text")).to_contain_text(["getpid()", "fork(child())"])
    expect(parked.locator(".chip")).to_have_text(["child", "parent"])


def test_a_changed_local_stands_out_and_going_back_restores_it(notebook):
    view = show(notebook, "Stepper(ping_pong(), index=3)")
    locals_ = view.card("ping").locator(".local")
    expect(locals_).to_have_text(["word = 'ping'", "rounds = 3", "i = 1"])
    expect(view(".card mark")).to_have_text(["i = 1"])
    view.click("Back")
    expect(locals_.last).to_have_text("i = 0")
    expect(view.card("ping").locator("mark")).to_have_count(0)


@pytest.mark.parametrize(
    ("program", "stack"),
    [
        ("by_yield_from", ["by_yield_from", "inner"]),
        ("by_trampoline", ["outer", "inner"]),
        ("by_await", ["by_await", "nap"]),
    ],
)
def test_a_stack_grows_and_shrinks(notebook, program, stack):
    view = show(notebook, f"Stepper(trace_of({program}()), index=1)")
    expect(view(".frame .place")).to_contain_text(stack)
    expect(view(".frame").last).to_contain_text("x = 1")
    view.click("Step")
    expect(view(".frame")).to_have_count(1)


def test_the_queue_is_in_the_order_of_running(notebook):
    view = show(notebook, "Stepper(ping_pong())")
    expect(view(".ready .chip")).to_have_text(["ping", "pong"])
    view.click("Step")
    expect(view(".ready .chip")).to_have_text(["pong", "ping"])


def test_a_learners_own_scheduler_shows_its_queue_prints_and_kill(notebook):
    view = show(notebook, "Stepper(own_scheduler(), index=3)")
    expect(view(".ready .chip")).to_have_text(["boss", "worker"])
    view.click("Step", "Step")
    expect(view.card("worker")).to_contain_text("killed")
    expect(view(".printed").last).to_have_text("one ended")


def test_what_crossed_the_yield_and_the_sentence(notebook):
    view = show(notebook, "Stepper(trace_of(killer()), index=1)")
    expect(view(".crossing .out")).to_contain_text("fork(sleeper")
    expect(view.sentence).to_have_text(
        "killer started. It forked sleeper as task 2. Now it is at the back of the "
        "queue."
    )
    view.click("Step", "Step", "Step")
    expect(view(".crossing .in")).to_have_text(re.compile(r"thrown\s*Cancelled\(\)"))
    view.click("Step")
    expect(view(".crossing .in")).to_have_text(re.compile(r"sent\s*True"))


def test_sleepers_channels_and_the_clock(notebook):
    view = show(notebook, "Stepper(conveyor(), index=4)")
    expect(view(".strip.blocked li")).to_contain_text(
        ["waits for room in channel belt", "sleeps until time 2"]
    )
    expect(view(".slot")).to_have_text(["'a'", "'b'"])
    expect(view(".clock")).to_have_text("time 0")
    view.click("Step")
    expect(view(".slot")).to_have_text(["'b'", "'c'"])
    expect(view(".clock")).to_have_text("time 2")


def test_a_deadlock_is_announced_and_shows_who_waits_for_whom(notebook):
    view = show(notebook, "Stepper(stuck_dinner())")
    expect(view(".banner")).to_contain_text("deadlock")
    expect(view(".alarm")).to_be_hidden()
    view.click("Go to step 4")
    expect(view(".alarm .waits > div")).to_have_text(
        [
            "Ada waits for lock fork 1, held by Bo",
            "Bo waits for lock fork 0, held by Ada",
            "the circle is Ada → Bo → Ada",
        ]
    )
    expect(view(".locks code")).to_have_text(["fork 0", "fork 1"])
    expect(view(".locks .chip")).to_have_text(["Ada", "Bo"])


def test_long_names_in_a_deadlock_are_all_in_view(notebook):
    view = show(
        notebook,
        """\
sticks = [Lock(f"chopstick {n}") for n in range(3)]
diners = [philosopher(sticks[n - 1], sticks[n]) for n in range(3)]
Stepper(trace_of(*diners, names=["Plato", "Laozi", "Hypatia"]), index=6)""",
    )
    view.root.scroll_into_view_if_needed()
    expect(view(".strip li")).to_have_count(7)
    for item in view(".strip li, .parked .chip").all():
        expect(item).to_be_in_viewport(ratio=0.95)


def test_a_failure_shows_its_traceback_at_its_step_only(notebook):
    view = show(notebook, "Stepper(trace_of(divider(0), speaker('a', 3)))")
    expect(view(".banner")).to_contain_text("ZeroDivisionError")
    view.click("Go to step 3")
    expect(view(".alarm")).to_contain_text("return 1 / n")
    view.click("Step")
    expect(view(".alarm")).to_be_hidden()


def test_an_endless_task_says_how_to_raise_the_limit(notebook):
    view = show(notebook, "Stepper(countdown(float('inf')), max_steps=50)")
    expect(view(".banner")).to_contain_text("pass a larger max_steps")


def test_output_is_coloured_and_named_by_task_and_leads_to_its_step(notebook):
    view = show(notebook, "Stepper(ping_pong(), index=4)")
    expect(view(".printed .who")).to_have_text(["ping", "pong"] * 2)
    colours = view(".printed").evaluate_all(
        "lines => lines.map(line => getComputedStyle(line).boxShadow)"
    )
    assert colours[0] == colours[2] != colours[1]
    view(".printed").get_by_text("pong 0").click()
    view.is_at(2)
    expect(view(".printed .text")).to_have_text(["ping 0", "pong 0"])


def test_pieces_of_one_printed_line_come_and_go_with_their_steps(notebook):
    source = "def dot(c):\n    print(c, end='')\n    yield\n"
    view = show(notebook, source + "Stepper(trace_of(dot('a'), dot('b')), index=2)")
    expect(view(".printed .text")).to_have_text(["ab"])
    view(".piece").first.click()
    expect(view(".printed .text")).to_have_text(["a"])


def test_clicking_a_span_moves_the_cursor_to_its_end(notebook):
    view = show(notebook, "Stepper(ping_pong(), index=7)")
    span = view(".turn[data-step='3']")
    span.click()
    view.is_at(3)
    box = span.bounding_box()
    cursor = view(".future").bounding_box()["x"]
    assert cursor == pytest.approx(box["x"] + box["width"], abs=1)


def test_a_lone_generator_has_no_queue(notebook):
    view = show(notebook, "Stepper(countdown(3))")
    expect(view("section > header .title, .strip .title")).to_have_text(
        ["Code", "Local variables", "Timeline"]
    )


def test_a_long_run_keeps_the_running_task_in_view(notebook):
    view = show(notebook, "Stepper(crowd(100, 99))")
    view.root.scroll_into_view_if_needed()
    view.host.get_by_role("slider").fill("7777")
    expect(view.sentence).to_contain_text("speaker #77 printed 76 77")
    expect(view(".ready .chip").first).to_have_text("speaker #78")
    expect(view(".card.running .chip")).to_be_in_viewport()
    expect(view(".turn[data-step='7777']")).to_be_in_viewport()
    expect(view(".printed").last).to_be_in_viewport()
    view.click("Step", "Back", "Back")
    expect(view(".printed .text")).to_have_text([f"{n} 77" for n in range(56, 76)])
    view.click("Later tasks")
    expect(view(".card .chip").first).to_have_text("speaker #78")
    expect(view(".name").first).to_have_text("speaker #78")


AWKWARD = "<script>alert(1)</script> $x$ 打印机 🐍 %s `"


def test_a_learners_text_stays_text(notebook):
    view = show(
        notebook,
        f"def echo():\n    text = {AWKWARD!r}\n    print(text)\n    yield text\n"
        f"Stepper(trace_of(echo(), countdown(1), names=[{AWKWARD!r}]), index=1)",
    )
    places = ".sentence .listing .card .crossing .strip .printed .names".split()
    for place in places:
        expect(view(place).first).to_contain_text(AWKWARD)
    expect(view("script, mjx-container")).to_have_count(0)


def test_one_awkward_item_is_degraded_and_the_rest_still_shows(notebook):
    view = show(
        notebook,
        """\
class Broken:
    def __repr__(self):
        raise OSError("no")

def awkward():
    broken, huge, fine = Broken(), list(range(10**5)), 42
    print("drip\\n" * 10**5)
    yield

exec("def unseen():\\n    yield")
Stepper(trace_of(awkward(), unseen()), index=2)""",
    )
    broken, huge, fine = view.card("awkward").locator(".local").all_text_contents()
    assert broken == "broken = <Broken>"
    assert len(huge) < 100 and re.search(r"…|\.\.\.", huge)
    assert fine == "fine = 42"
    expect(view(".printed").last).to_contain_text("more characters are not shown")
    expect(view(".line.current")).to_contain_text("Python has no source for unseen.")


def test_a_run_of_no_steps_says_so(notebook):
    view = show(notebook, "from coro.observe import Recorder\nStepper(Recorder())")
    expect(view.sentence).to_have_text("There is nothing to run.")
    expect(view.button("Step")).to_be_disabled()
