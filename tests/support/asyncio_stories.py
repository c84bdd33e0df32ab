"""Recording an asyncio program, and reading what its stepper says."""

from coro import TickClock, aio
from coro.views.prose import plain
from coro.views.sentences import sentences


def simulated(coroutine, **options):
    return aio.record(coroutine, clock=TickClock(0), **options)


def story(trace):
    return "\n".join(plain(sentence) for sentence in sentences(trace)[1:])


def waits(trace, task=1):
    """What the task waited for, each time that it blocked."""
    changes = (change for step in trace.steps for change in step.changes)
    return [c.waits_for for c in changes if c.task == task and c.state == "blocked"]


def remarks(trace, kind):
    """The number of the step, and the remark, for each of one kind."""
    return [
        (number, remark)
        for number, step in enumerate(trace.steps, start=1)
        for remark in step.remarks
        if remark.kind == kind
    ]
