"""What `check`, `hint`, `solution` and `solved` say and do."""

import sys
from collections import deque
from dataclasses import replace
from html import unescape
from re import sub

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import coro
from coro.course import check, hint, lookup, solution, solved
from coro.course.authoring import Exercise
from coro.course.checker.project import Stage, stage_verdict
from coro.course.checker.source import execute


def probe(answer, number, log):
    log.call("the call", answer, number)


DOUBLE = Exercise(
    "double",
    code="def double(n):\n    return 2 * n",
    cases={f"`double({n})`": n for n in (0, 1, 21)},
    probe=probe,
    diagnose=lambda miss: "You add one." if miss.actual - miss.case == 1 else None,
    hints=["One.", "Two."],
    why="Because.",
)


@pytest.fixture
def double(monkeypatch):
    def run(answer, **changes):
        exercise = replace(DOUBLE, stages={}, **changes)
        monkeypatch.setattr("coro.course.catalog.lookup", lambda name: exercise)
        return check("double", answer)

    return run


def test_the_first_difference_in_order_is_told_and_drawn():
    def round_robin(generators):
        for generator in generators:
            list(generator)

    result = check("round_robin", round_robin)
    assert result.message.splitlines() == [
        "✗ round_robin: not right yet",
        "Tried: `a` and `b`, which each yield twice",
        "Expected: `a`, then `b`. Got: `a`, then `a`.",
        "The same generator ran twice. Each turn is just one `next`, and then all the "
        "others have theirs.",
    ]
    assert not result.passed
    assert '<img alt="' in result._repr_html_()


def test_a_memorised_output_fails():
    class Countdown:
        def __init__(self, start):
            self.values = iter([3, 2, 1])

        def __iter__(self):
            return self

        def __next__(self):
            return next(self.values)

    assert check("countdown", Countdown).status == "failed"


def test_the_smallest_failing_case_is_the_one_shown(double):
    assert double(lambda n: n * n).case == "`double(1)`"


def documented(n):
    """Twice n."""


def unimplemented(n):
    raise NotImplementedError("your turn")


async def asynchronous(n): ...


class Hollow:
    def __init__(self, n): ...

    def __next__(self):
        pass


@pytest.mark.parametrize(
    "stub", [..., None, documented, unimplemented, asynchronous, Hollow]
)
def test_a_stub_is_not_started(stub, double):
    result = double(stub)
    assert result.message.startswith("○ double: not started\nWrite `double`")
    assert not result.passed


class Borrows:
    push = list.append


class Inherits(list):
    pass


class Private:
    _items = ()


def half_done(n):
    if n:
        raise NotImplementedError
    return n


@pytest.mark.parametrize(
    "answer",
    [lambda n: 0, lambda n: n, lambda n: [], Borrows, Inherits, Private, half_done],
)
def test_any_attempt_counts_as_started(answer, double):
    assert double(answer).status == "failed"


def test_an_answer_that_was_called_and_gave_none_is_told_to_leave_out_the_call(double):
    assert 'check("double", double)' in double(None).message


def typed(cell, name="double", **given):
    """What the name holds after a learner has run that cell."""
    return execute(cell, "cell", given)[name]


STUB = "def double(n):\n    return n + 1"


@pytest.mark.parametrize(
    "cell",
    [
        STUB,
        "# Hm.\n\ndef double( n ): return (n+\n  1)  # why?",
        'def double(n):\n\t"""Twice n."""\n\treturn n + 1',
        f"import math\n{STUB}\ndouble(3)",
    ],
)
def test_an_unfixed_bug_gets_the_symptom_alone(cell, double):
    untouched = double(typed(cell), stub=STUB)
    assert untouched.status == "not started"
    assert "should give `0`, but it gave `1`" in untouched.message
    assert "You add one" not in untouched.message


@pytest.mark.parametrize(
    "cell",
    [
        "def double(n):\n    return 2 * n + 1",
        "def double(n):\n    return 1 + n",
        "def double(n=0):\n    return n + 1",
        "double = lambda n: n + 1",
        f"{STUB}\ndef double(n):\n    return n - -1",
        f"{STUB}\ndef mine(n):\n    return n - -1\ndouble = mine",
    ],
)
def test_any_change_gets_the_diagnosis_even_if_it_behaves_the_same(cell, double):
    changed = double(typed(cell), stub=STUB)
    assert (changed.status, changed.diagnosis) == ("failed", "You add one.")


def test_a_change_to_a_helper_or_an_emptied_stub_is_a_start(double):
    stub = "def more(n):\n    return n + 1\ndef double(n):\n    return more(n)"
    assert double(typed(stub), stub=stub).status == "not started"
    assert double(typed(stub.replace("n + 1", "1 + n")), stub=stub).status == "failed"
    assert double(documented, stub=stub).status == "failed"


def test_a_stub_is_known_without_its_source_too(double):
    for cell, status in (STUB, "not started"), (STUB.replace("+ ", "- -"), "failed"):
        names = {}
        exec(cell, names)
        assert double(names["double"], stub=STUB).status == status


def test_awaiting_each_task_as_it_is_made_is_diagnosed():
    cell = """import asyncio
async def download_all(download, names):
    return [await asyncio.create_task(download(n)) for n in names]"""
    result = check("slow_downloads", typed(cell, "download_all"))
    assert result.status == "failed"
    assert "Start them all before you await any" in result.diagnosis


def test_a_class_with_a_bug_is_started_by_any_change():
    exercise = lookup("weighted")
    for stub, status in [
        (exercise.stub + "\n        # Where is it?", "not started"),
        (exercise.stub + "\n    spare = 0", "failed"),
    ]:
        answer = typed(stub, exercise.defines, **exercise.given)
        assert check("weighted", answer).status == status


def test_an_unfixed_endless_bug_is_not_started(double):
    stub = "def double(n):\n    while True:\n        n *= 2"
    assert double(typed(stub), stub=STUB).status == "failed"
    assert double(typed(stub), stub=stub).status == "not started"


def test_an_error_gets_the_frames_of_the_learner_alone(double):
    def task():
        yield
        raise KeyError("oops")

    def answer(n):
        scheduler = coro.Scheduler()
        scheduler.spawn(task())
        scheduler.run()

    # The first frame is that of this file's probe, which is outside the package.
    assert sub(r"\d+", "N", double(answer).detail).splitlines()[3:] == [
        '  File "test_check_messages.py", line N, in answer',
        "    scheduler.run()",
        '  File "test_check_messages.py", line N, in task',
        '    raise KeyError("oops")',
        "KeyError: 'oops'",
        "This error ended `task` (task N).",
    ]


class Awkward(Exception):
    def __eq__(self, other):
        raise ValueError

    def __repr__(self):
        while True:
            pass

    def __str__(self):
        raise ValueError


def recurses(n):
    return recurses(n)


def raises_awkward(n):
    raise Awkward


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (typed("double = lambda n: sys.exit()", sys=sys), "SystemExit"),
        (typed("double = lambda n: exit()"), "use `return`"),
        (typed("double = lambda n: input()"), "nobody to type"),
        (recurses, "RecursionError"),
        (raises_awkward, "Awkward"),
        (lambda: 0, "takes 0 positional arguments"),
        (lambda n: Awkward(), "gave `<Awkward>`"),
        (lambda n: object(), "gave `<object>`"),
        (lambda n: "x" * 10**6, "xxx"),
        (lambda n: 10**9999, "gave `<int"),
        (42, 'check("double", double)'),
    ],
)
def test_a_wrong_answer_never_raises_and_is_told_briefly(answer, told, double):
    result = double(answer)
    assert result.status == "failed"
    assert told in result.message
    assert len(result.message) < 600


def test_long_lists_are_compared_at_an_index(double):
    code = "def double(n):\n    return list(range(50))"
    result = double(lambda n: [*range(40), 0, *range(41, 50)], code=code)
    assert result.finding.endswith("difference is at index 40: `0` in place of `40`.")


LONG = [*range(50)]


@pytest.mark.parametrize(
    ("wanted", "given", "told"),
    [
        (LONG, LONG[:-1], "index 49: `49` is missing"),
        ([LONG], [[*LONG[:-1], 0]], "index 0, index 49: `0` in place of `49`"),
        ("a" * 99 + "b", "a" * 99 + "c", "index 99: `'c'` in place of `'b'`"),
        (dict.fromkeys(LONG, 1), dict.fromkeys(LONG, 1) | {30: 2}, "key `30`: `2` in"),
        ({*LONG}, {*LONG} - {45} | {99}, "one item: `45` is missing"),
    ],
)
def test_a_difference_is_never_lost_in_what_is_cut(wanted, given, told, double):
    code = f"def double(n):\n    return {wanted!r}"
    assert (
        f"The first difference is at {told}"
        in double(lambda n: given, code=code).finding
    )


def test_a_forgotten_yield_is_reported(double):
    def answer(n):
        coro.sleep(1)

    assert "yield" in double(answer).warnings[0]


def test_prints_count_only_where_the_exercise_says_so(double, capsys):
    def noisy(n):
        print("here", end="")
        return 2 * n

    assert double(noisy).passed
    assert "`here` was printed" in double(noisy, prints=True).finding
    assert double(lambda n: print("here")).printed == "here"
    assert capsys.readouterr().out == ""


def test_what_a_learner_wrote_stays_text(double):
    text = "<script>$x$ ` 打印机</script>"
    html = double(lambda n: print(text) or text)._repr_html_()
    assert "<script" not in html
    assert unescape(sub("<[^>]*>", "", html)).count(text) == 2


def test_a_faulty_exercise_does_not_blame_the_learner(double):
    with pytest.raises(RuntimeError, match="at fault, not your answer"):
        double(lambda n: n, code="def double(n):\n    return 1 / 0")


@pytest.mark.parametrize("ask", [lambda name: check(name, len), hint, solution])
def test_an_unknown_name_lists_the_near_ones(ask):
    with pytest.raises(LookupError, match="Did you mean 'round_robin'"):
        ask("RoundRobin")
    with pytest.raises(TypeError, match="comes first, in quotes"):
        ask(len)


def test_hints_come_one_at_a_time_and_start_over():
    hints = lookup("countdown").hints
    shown = [hint("countdown", 1), *(hint("countdown") for _ in range(3))]
    told = [[text for text in hints if text in repr(note)] for note in shown]
    assert told == [[text] for text in (*hints, hints[0])]
    with pytest.raises(ValueError, match="hints 1 to 3"):
        hint("countdown", 4)


def test_the_code_that_solution_shows_passes():
    html = solution("delegate")._repr_html_()
    shown = unescape(sub("<[^>]*>", "", html[html.index("<pre") : html.index("</pre")]))
    names = {}
    exec(shown, names)
    assert check("delegate", names["delegate"]).passed
    assert lookup("delegate").why in repr(solution("delegate"))


def test_solved_fills_in_a_copy():
    stub = new_code_cell("class Countdown: ...", metadata={"tags": ["exercise"]})
    asking = new_code_cell('# check("old", x)\ncheck(\n  "countdown", Countdown\n)')
    notebook = new_notebook(cells=[stub, new_markdown_cell("Now:"), asking])
    filled = solved(notebook)
    assert filled.cells[0].source == lookup("countdown").code
    assert filled.cells[1:] == notebook.cells[1:]
    assert notebook.cells[0].source == "class Countdown: ..."
    with pytest.raises(ValueError, match="must be followed by"):
        solved(new_notebook(cells=[stub]))


def test_the_error_of_a_task_is_given_and_not_its_note(tmp_path):
    def fails():
        yield
        raise ValueError("out of paper")

    def answer(_):
        scheduler = coro.Scheduler()
        scheduler.spawn(fails())
        scheduler.run()

    file = tmp_path / "program.py"
    file.write_text("pass", encoding="utf-8")
    stage = Stage("stage", cases={"a run": answer}, hints=[], code="", why="")
    for result in (check(DOUBLE, answer), stage_verdict(stage, file)):
        assert "This error ended" in result.detail
        assert result.error == "ValueError: out of paper"


def test_a_logged_queue_is_compared_as_it_was_then():
    def probe(answer, item, log):
        queue = deque()
        answer(queue, item)
        log.value("the queue", queue)
        queue.clear()

    code = "def push(queue, item):\n    queue.append(item)"
    exercise = Exercise("push", code=code, cases={"one item": 1}, probe=probe)
    result = check(exercise, lambda queue, item: queue.append(-item))
    assert (
        result.finding == "The queue should be `deque([1])`, but it was `deque([-1])`."
    )
