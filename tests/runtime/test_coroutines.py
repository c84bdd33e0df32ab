import pytest

from coro import sleep, stacked, timeout
from coro.coroutines import driven_by, has_ended, is_new, is_running


def states(coroutine):
    return is_new(coroutine), is_running(coroutine), has_ended(coroutine)


@pytest.mark.parametrize("native", [False, True])
def test_a_coroutine_is_new_then_running_then_paused_then_ended(native):
    def generator():
        seen.append(states(coroutine))
        yield

    async def function():
        seen.append(states(coroutine))
        await sleep(0)

    coroutine = function() if native else generator()
    seen = [states(coroutine)]
    coroutine.send(None)
    seen.append(states(coroutine))
    coroutine.close()
    seen.append(states(coroutine))
    assert seen == [(1, 0, 0), (0, 1, 0), (0, 0, 0), (0, 0, 1)]


def test_a_wrapper_shows_what_it_drives():
    def caller(callee):
        yield callee

    inner = caller(None)
    outer = caller(inner)
    stack = stacked(outer)
    limit = iter(timeout(1, stack))
    next(limit)
    assert (driven_by(limit), driven_by(stack)) == ([stack], [outer, inner])
    assert driven_by(inner) is None
    limit.close()
    assert (driven_by(limit), driven_by(stack)) == (None, None)
