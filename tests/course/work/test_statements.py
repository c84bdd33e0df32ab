"""The names that a statement gives and takes."""

import ast

import pytest

from coro.course.work.statements import Statement, statements


@pytest.mark.parametrize(
    ("source", "gives", "takes"),
    [
        ("total = total + step", "total", "total step"),
        ("Task.step = step", "Task", "Task step"),
        ("@wrap\ndef f(a, b=c):\n    d = a\n    return d + e", "f", "wrap c e"),
        ("for each in items:\n    total += each", "each total", "items total"),
        ("with lock as held:\n    use(held)", "held", "lock use"),
        ("try:\n    import a.b\nfinally:\n    pass", "a", ""),
        ("from a import *", "*", ""),
        ("result = check(week2.EVENS, evens)", "result", "check week2 evens"),
    ],
)
def test_what_a_statement_gives_and_takes(source, gives, takes):
    (statement,) = statements(f"# A comment\n{source}\n")
    assert (statement.gives, statement.takes) == ({*gives.split()}, {*takes.split()})
    assert (statement.line, statement.text) == (2, source)


def test_an_import_is_a_statement_for_each_name_and_a_remark_is_none():
    found = statements("'A remark.'\nfrom a.b import c, d as e")
    assert [each.imported for each in found] == [[("c", "a.b.c")], [("e", "a.b.d")]]


def test_one_that_is_too_deep_to_follow_may_need_any_of_its_names():
    source = f"total = {' + '.join(['one'] * 700)}"
    statement = Statement(ast.parse(source).body[0], source)
    assert "total" in statement.gives and "one" in statement.takes
