"""Whether a loop is ready for use. One that is not could hang the cell that uses it."""

from coro.course import check
from coro.course.checker.result import Result
from coro.course.needs_install import where_it_runs, why_not_the_cell
from coro.observe.messages import say, together

STAGES = ("timer_loop", "selector_loop", "socket_loop")


def passes(name: str, loop_class: type) -> bool:
    """Whether the class passes this exercise and those before it. If not, say so."""
    failure = first_failure(loop_class, name)
    if failure is not None and failure.status == "needs install":
        print(together(why_not_the_cell("sockets"), where_it_runs()))
    elif failure is not None:
        print(
            say(
                "First finish the exercise {name}. Then run the cells after it.",
                name=failure.name,
            )
        )
    return failure is None


def first_failure(loop_class: type, last: str = STAGES[-1]) -> Result | None:
    results = (check(name, loop_class) for name in STAGES[: STAGES.index(last) + 1])
    return next((result for result in results if not result.passed), None)
