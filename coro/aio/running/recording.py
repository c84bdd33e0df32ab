"""`record`: run an asyncio program as `asyncio.run` would, and keep what happened."""

import asyncio
import inspect
import math
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

from coro import mistakes
from coro.aio import private
from coro.aio.following.recorder import AsyncioRecorder
from coro.aio.running.interrupts import Terminated, interruptible, uninterrupted
from coro.aio.running.loop import Halted, RealLoop, UsualLoop
from coro.clock import RealClock, TickClock
from coro.coroutines import is_new, name_of
from coro.observe.builder import Flood
from coro.observe.facts import Halt
from coro.observe.messages import say
from coro.observe.trace import Trace

_recording = threading.RLock()


class Run(NamedTuple):
    """What came of a program."""

    trace: Trace
    escaped: BaseException | None  # the exception with which it ended
    stopped: bool  # by us, at a deadlock or a limit
    made_a_loop: bool
    unseen: tuple[str, ...] = ()  # the packages whose loops a script ran unrecorded


def record(
    coroutine: Coroutine[Any, Any, Any],
    *,
    clock: TickClock | RealClock | None = None,
    max_steps: int = 10_000,
) -> Trace:
    """Run it on a loop of its own. Prints, errors and a deadlock go into the trace."""
    _check(coroutine)
    try:
        return run_program(lambda: asyncio.run(coroutine), clock, max_steps).trace
    except Exception:
        coroutine.close()
        raise


@contextmanager
def _alone() -> Iterator[None]:
    """What a recording replaces belongs to the whole process."""
    if not _recording.acquire(blocking=False):
        raise RuntimeError(
            "Another thread is recording an asyncio program. Record one at a time."
        )
    try:
        yield
    finally:
        _recording.release()


def _check(coroutine: Any) -> None:
    name = name_of(coroutine)
    if inspect.iscoroutinefunction(coroutine):
        raise TypeError(
            f"aio.record() needs a coroutine, but got the function `{name}`. Did you "
            f"mean `aio.record({name}())`?"
        )
    if inspect.isgenerator(coroutine):
        raise TypeError(
            f"aio.record() needs an `async def` coroutine, but `{name}` is a "
            "generator. For coro's own scheduler, use `coro.observe.record`."
        )
    if not inspect.iscoroutine(coroutine):
        raise TypeError(
            f"aio.record() needs a coroutine, but got a {type(coroutine).__name__}. "
            "Put the whole program in `async def main()`, and pass `main()`."
        )
    if not is_new(coroutine):
        raise ValueError(
            f"aio.record() needs a new coroutine, but `{name}` has run already. Call "
            f"`{name}()` again for another."
        )


def run_program(
    program: Callable[[], object],
    clock: object = None,
    max_steps: int = 10_000,
    *,
    show: bool = False,
    keep: float = math.inf,
) -> Run:
    """Call it, record each loop that it makes, and leave no task, loop or patch behind.

    With `show`, prints reach the screen too.
    """
    mistakes.whole(max_steps, "max_steps", least=0)
    if clock is not None and not isinstance(clock, (TickClock, RealClock)):
        raise TypeError(
            "clock must be a `TickClock(...)` for simulated time, or None for real "
            f"time, but got {clock!r}."
        )
    simulated = clock if isinstance(clock, TickClock) else None
    recorder = AsyncioRecorder(max_steps, simulated, show=show, keep=keep)
    escaped: BaseException | None = None
    error, halt = None, None
    with (
        uninterrupted(),
        _alone(),
        private.outside_the_running_loop(),
        private.with_no_loop_set(),
        _taking_over_loops(recorder, simulated) as loops,
        recorder.attached(),
    ):
        try:
            with interruptible():
                program()
        except (Halted, Flood) as ours:
            if isinstance(ours.__context__, KeyboardInterrupt | Terminated):
                escaped = ours.__context__
        except (KeyboardInterrupt, Terminated) as interrupt:
            recorder.signalled(None)  # its loop may run in another thread
            escaped, halt = interrupt, Halt("interrupt")
        except SystemExit as ending:
            escaped = ending
        except BaseException as ending:
            escaped = error = ending
        trace = recorder.trace(None if recorder.closed else error, halt)
        recorder.close()
        for loop in list(loops):
            _wind_up(loop)
    return Run(trace, escaped, recorder.cut_short, bool(loops))


def _wind_up(loop: RealLoop) -> None:
    if loop.is_running():  # in another thread; woken, it winds itself up
        loop.call_soon_threadsafe(lambda: None)
    elif not loop.is_closed():
        # Not even a second interrupt may lose the trace.
        with suppress(BaseException), closing(loop), interruptible():
            with asyncio.Runner(loop_factory=lambda: loop):
                pass


@contextmanager
def _taking_over_loops(
    recorder: AsyncioRecorder, clock: TickClock | None
) -> Iterator[list[RealLoop]]:
    """However a Python comes to make its usual loop, it calls that `__init__`."""
    usual = vars(UsualLoop)["__init__"]
    thread, other_threads = threading.get_ident(), threading.enumerate()
    loops: list[RealLoop] = []  # the latest, and those that are still open

    def init(loop: Any, *arguments: Any, **options: Any) -> None:
        if type(loop) is not UsualLoop:
            usual(loop, *arguments, **options)
        elif threading.get_ident() != thread:
            note = say("A loop ran in another thread, and its tasks are not shown.")
            recorder.builder.notes[note] = None
            usual(loop, *arguments, **options)
        else:
            made: Any = loop
            made.__class__ = RealLoop
            made.__init__(recorder, clock, other_threads, *arguments, **options)
            loops[:] = [*(each for each in loops if not each.is_closed()), made]

    with private.replaced(UsualLoop, "__init__", init):
        yield loops
