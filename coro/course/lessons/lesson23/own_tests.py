"""Running the learner's tests: on their server, on a right one and on faulty ones."""

import inspect
from typing import Any

from coro.course.checker.project import Breach, Load
from coro.course.checker.quoting import code
from coro.course.checker.source import execute
from coro.course.lessons.lesson23.worked import FAULTS, SERVER
from coro.observe.messages import say


def with_your_server(load: Load) -> None:
    tests = _tests(load())
    if not tests:
        raise Breach("5.1", say("Your file has no function named `test_...`."))
    for name, test in tests.items():
        if inspect.iscoroutinefunction(test) or inspect.signature(test).parameters:
            finding = say("{test} must be a plain `def test()`.", test=code(name))
            raise Breach("5.1", finding)
    if failed := _first_failure(load):
        finding = say("{test} fails with your own server.", test=code(failed[0]))
        raise Breach("5.1", finding, error=failed[1])


def with_a_right_server(load: Load) -> None:
    if failed := _first_failure(load, SERVER):
        finding = say("{test} fails with a server that is right.", test=code(failed[0]))
        raise Breach("5.2", finding, error=failed[1])


def with_a_fault(rule: str, load: Load) -> None:
    server = SERVER
    for old, new in FAULTS[rule].items():
        server = server.replace(old, new, 1)
    if not _first_failure(load, server):
        finding = say("All your tests pass with a server that breaks rule {n}.", n=rule)
        raise Breach("5.3", finding)


def _tests(names: dict[str, Any]) -> dict[str, Any]:
    return {n: f for n, f in names.items() if n.startswith("test_") and callable(f)}


def _first_failure(load: Load, server: str = "") -> tuple[str, BaseException] | None:
    names = load()
    if server:
        names["serve"] = execute(server, "our server", {})["serve"]
    for name, test in _tests(names).items():
        try:
            test()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # Such as `CancelledError`, and pytest's own.
            return name, error
    return None
