"""Prints reach the page in order, in few messages, and up to a limit."""

from itertools import groupby

import pytest

from coro.commands.live.kernel import streams


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(streams, "PAUSE", 3600)
    return []


def connect(page):
    def to(name):
        return lambda text: page.append((name, text))

    outbox = streams.Outbox(to("err"))
    return outbox, streams.Stream(outbox, to("out")), streams.Stream(outbox, to("err"))


def test_a_print_is_sent_at_once(page):
    _, out, _ = connect(page)
    assert out.write("hello") == 5
    assert page == [("out", "hello")]


def test_many_prints_go_together_and_keep_their_order(page):
    outbox, out, err = connect(page)
    for number in range(5000):
        print(number, file=out)
    print("oh", file=err)
    print("end", file=out)
    outbox.renew()
    assert len(page) == streams.PROMPT_WRITES + 3
    runs = groupby(page, key=lambda message: message[0])
    assert ["".join(text for _, text in run) for _, run in runs] == [
        "".join(f"{number}\n" for number in range(5000)),
        "oh\n",
        "end\n",
    ]


def test_a_flush_sends_what_is_held_but_cannot_flood_the_page(page):
    _, out, _ = connect(page)
    for number in range(5000):
        print(number, file=out, flush=True)
        if number == 500:
            assert page[-1] == ("out", "500\n")
    assert len(page) == streams.PROMPT_WRITES + streams.PROMPT_FLUSHES


@pytest.mark.parametrize("text", ["x\n", "x" * 70])
def test_a_flood_is_cut_and_the_next_cell_prints_again(page, text):
    outbox, out, _ = connect(page)
    for _ in range(30_000):
        out.write(text)
    *shown, last = page
    assert last == ("err", streams.TOO_MUCH)
    assert 10_000 < "".join(text for _, text in shown).count(text) < 21_000
    outbox.renew()
    out.write("next")
    assert page[-1] == ("out", "next")
