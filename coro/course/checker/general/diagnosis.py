"""Trying each general diagnosis in turn."""

from contextlib import suppress

from coro.course.checker.general import calls, flow, habits, names, variables
from coro.course.checker.miss import Miss
from coro.course.checker.reading import NoSource, Source

# Those that explain an error come first, since the error is what the learner sees.
_IN_ORDER = (
    calls.run_inside_a_coroutine,
    names.missing_method,
    names.missing_self_parameter,
    names.swapped_parameters,
    variables.unknown_name,
    habits.wrong_super,
    habits.wrong_except,
    names.unknown_attribute,
    calls.wrong_brackets,
    calls.missing_brackets,
    calls.waits_for_a_plain_value,
    calls.never_waited_for,
    flow.no_yield,
    flow.needless_yield,
    habits.means_something_else,
    flow.no_effect,
    flow.wrong_assignment,
    flow.stray_stop,
    flow.never_reached,
    names.lost_assignment,
    flow.no_return,
    flow.returns_in_the_first_round,
    names.shared_default,
)


def diagnose(miss: Miss, solution: object) -> str | None:
    """Name a mistake that needs no knowledge of the exercise but its solution."""
    model = Source(solution)
    for diagnosis in _IN_ORDER:
        with suppress(NoSource):
            if told := diagnosis(miss, model):
                return told
    return None
