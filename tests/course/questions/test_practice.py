"""Practice agrees with the rules that it states."""

from functools import cache
from statistics import fmean

import pytest

from coro.course import practice
from coro.course.questions.practice import RULES, Drill, Unreadable, drill
from coro.course.work.records import MIME
from coro.observe import Job


def test_an_error_in_a_callback_shows_in_the_widget(monkeypatch):
    asked = practice()
    monkeypatch.setattr(Drill, "mark", lambda self, reply: 1 / 0)
    hear(asked, {"action": "check", "reply": "1"})
    assert "ZeroDivisionError" in asked.feedback


def by_hand(question):
    """The order that a learner gets from the question's text, with no scheduler."""
    name, jobs = question.rule.name, question.jobs
    left = {job: job.length for job in jobs}
    order, queue, current, run = "", [], None, 0
    for time in range(sum(left.values())):
        queue += [job for job in jobs if job.arrival == time]
        if current and name.startswith("round robin") and run == int(name[-1]):
            queue, current = [*queue, current], None
        if current and name in ("priority", "pre-emptive shortest job"):
            queue, current = [current, *queue], None
        if not current:
            key = left.get if "shortest" in name else lambda job: -job.priority
            current, run = min(queue, key=key), 0
            queue.remove(current)
        order, run = order + current.name, run + 1
        left[current] -= 1
        current = current if left[current] else None
    return order


@pytest.mark.parametrize("seed", [1, 2, 3, "ann"])
def test_following_the_stated_rule_gives_the_right_answer(seed):
    questions = [drill(seed, number) for number in range(1, 49)]
    assert len({(q.rule, q.ask) for q in questions}) == 2 * len(RULES)
    assert len(set(questions)) > 40
    for question in questions:
        order = by_hand(question)
        mean = fmean(order.rindex(j.name) + 1 - j.arrival for j in question.jobs)
        right, wrong = (order.lower(), order[::-1])
        if question.ask == "turnaround":
            right, wrong = f"{mean:.1f}", f"{mean + 1 / 3:.1f}"
        assert question.mark(right) is None
        assert wrong == order or question.mark(wrong)


def test_a_seed_repeats_itself_and_another_differs():
    first, again, other = ([drill(s, n) for n in range(1, 7)] for s in (1, 1, 2))
    assert first == again != other
    assert {drill(1, n, "order").ask for n in range(1, 13)} == {"order"}


JOBS = (Job("A", 4), Job("B", 2, 1), Job("C", 1, 3))  # round robin: ABABCAA


@pytest.mark.parametrize(
    ("ask", "reply", "told"),
    [
        ("order", "a, b, a, b, c, a, a", None),
        ("order", "AAAABBC", "At time 1, `B` runs, not `A`. Your order is the one for"),
        ("order", "ACBABAA", "`C` does not arrive until time 3"),
        ("turnaround", "12/3", None),
        ("turnaround", "4,0", None),
        ("turnaround", "12", "the sum"),
        ("turnaround", "5.3", "own arrival"),
        ("turnaround", "1.7", "mean wait"),
        ("turnaround", "0.3", "first step"),
    ],
)
def test_a_slip_is_named(ask, reply, told):
    slip = Drill(JOBS, RULES[1], ask).mark(reply)
    assert slip is None if told is None else told in slip


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_of_all_numbers_with_one_decimal_place_just_one_is_right(seed, monkeypatch):
    # Each wrong reply is compared with the runs under the other rules.
    monkeypatch.setattr(Drill, "_others", cache(Drill._others))
    for number in range(1, 13):
        question = drill(seed, number, "turnaround")
        replies = [f"{tenths / 10:.1f}" for tenths in range(150)]
        right = [reply for reply in replies if question.mark(reply) is None]
        assert right == [f"{question.run.mean_turnaround:.1f}"]


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        *((r, True) for r in ("14/3", " 14 / 3", "4.7", "4.70", "4.67", "4.666")),
        (str(14 / 3), True),
        *((r, False) for r in ("4.6", "4.68", "4.75", "5", "4.8", "19/4")),
    ],
)
def test_a_mean_may_be_given_more_exactly_but_not_less(reply, right):
    question = Drill(
        (Job("A", 4), Job("B", 2, 1), Job("C", 1, 2)), RULES[0], "turnaround"
    )
    assert (question.mark(reply) is None) == right
    assert "Round" in question.mark("4.6")


@pytest.mark.parametrize(
    "reply", ["", "<b>", "nan", "1/0", "1e999999999", "AB", "4 1/3", "1 2", "ABABCA"]
)
@pytest.mark.parametrize("ask", ["order", "turnaround"])
def test_a_reply_that_cannot_be_marked_gets_advice(ask, reply):
    with pytest.raises(Unreadable, match="Type|needs that many"):
        Drill(JOBS, RULES[1], ask).mark(reply)


def test_practice_refuses_bad_arguments():
    with pytest.raises(TypeError, match="seed"):
        practice(None)
    with pytest.raises(ValueError, match="ask"):
        practice(1, "wait")


def told(panel, monkeypatch):
    """The records that the panel sends to the page from now on."""
    sent = []
    monkeypatch.setattr(panel, "send", lambda message: sent.append(message[MIME]))
    return sent


def hear(panel, message):
    data = {"method": "custom", "content": message}
    panel.comm.handle_msg({"content": {"data": data}, "buffers": []})


def test_each_question_counts_as_it_first_went_and_a_new_panel_goes_on(monkeypatch):
    panel = practice(7)
    sent = told(panel, monkeypatch)
    panel.check("not a reply")
    panel.check(panel.drill.order)
    panel.next()
    panel.check("99")
    panel.check(str(round(panel.drill.run.mean_turnaround, 1)))
    panel.next()
    panel.reveal()
    panel.check(panel.drill.order)
    panel.next()
    panel.next()
    assert sent[-1] == {
        "version": 1,
        "kind": "practice",
        "name": "[7, null]",
        "number": 5,
        "results": ["right", "wrong", "shown", "skipped"],
    }
    fresh = practice(7)
    hear(fresh, {MIME: sent[-1]})
    assert (fresh.drill, fresh.results) == (drill(7, 5), panel.results)


@pytest.mark.parametrize(
    "place",
    [
        {"number": 0, "results": []},
        {"number": "2", "results": ["right"]},
        {"number": 9, "results": ["right"]},
        {"number": 2, "results": ["<b>"]},
    ],
)
def test_a_damaged_place_is_not_taken(place):
    panel = practice()
    hear(panel, {MIME: place})
    assert (panel.number, panel.results) == (1, [])
