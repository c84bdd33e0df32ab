import pytest

from coro.views.stepper.terminal import Terminal


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        (["a\tb", "c\n"], ["a\tb", "c\n"]),
        (["10%\r20%\r30%\n"], ["30%\n"]),
        (["10%", "\r20%", "\r", "5\n"], ["10%", "\r20%", "", "\r50%\n"]),
        (["one\r\ntwo\r\n"], ["one\ntwo\n"]),
        (["long line\r\x1b[Kok"], ["ok"]),
        (["ab\bc\a"], ["ac"]),
        (
            ["\x1b[1;31mhot", " too\x1b[0m cold"],
            ["\x1b[red bold]hot", "\x1b[red bold] too\x1b[] cold"],
        ),
        (["\x1b]0;title\x07\x1b[38;5;31m\x1b[2Jplain"], ["plain"]),
    ],
)
def test_prints_are_shown_as_a_terminal_would(printed, shown):
    assert list(map(Terminal().show, printed)) == shown
