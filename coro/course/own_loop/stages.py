"""Whether a loop is ready for use. One that is not could hang the cell that uses it."""

from coro.course import check
from coro.course.browser.refusals import where_it_runs, why
from coro.course.checker.result import Result

STAGES = ("timer_loop", "selector_loop", "socket_loop")


def passes(name: str, loop_class: type) -> bool:
    """Whether the class passes this exercise and those before it. If not, say so."""
    failure = first_failure(loop_class, name)
    if failure is not None and failure.status == "needs install":
        print(f"{why('This cell', 'sockets')} {where_it_runs()}")
    elif failure is not None:
        print(f"First finish the exercise {failure.name}. Then run the cells after it.")
    return failure is None


def first_failure(loop_class: type, last: str = STAGES[-1]) -> Result | None:
    results = (check(name, loop_class) for name in STAGES[: STAGES.index(last) + 1])
    return next((result for result in results if not result.passed), None)
