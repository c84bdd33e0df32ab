"""Lesson 20, part 2: the timer heap."""

import asyncio
from contextvars import ContextVar, copy_context
from heapq import heappop, heappush
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson20.built import ClockLoop
from coro.course.lessons.lesson20.probing import quiet, raised, uses
from coro.course.lessons.slips import describe_error

NOW = 100
IS_HANDLE = "whether `call_at` returns a handle"
QUEUED = "the number of callbacks that `call_at` put in the ready queue"
DEADLINE = "the deadline of the timer in the heap"
WAITS = "the list of what `fill_queue` passed to `self.wait`"
EARLY = "the list of callbacks that `fill_queue` itself called"
RAN = "the list of callbacks that ran in the round"
LEFT = "the number of timers left in the heap"
ARGUMENTS = "the tuple of arguments that the callback got"
CONTEXT = "whether the callback ran in the context that `call_at` was given"


def simulated(answer: Any) -> Any:
    def wait(loop: Any, seconds: float | None) -> None:
        loop.waits.append(seconds)
        loop.now += max(0, seconds or 0)

    return quiet(answer, now=NOW, waits=[], time=lambda loop: loop.now, wait=wait)


def one_timer(loop: Any, log: Log) -> None:
    marked = ContextVar("marked", default=False)
    context = copy_context()
    context.run(marked.set, True)
    calls = []

    def callback(*args: object) -> None:
        calls.append((args, marked.get()))

    handle = loop.call_at(NOW + 5, callback, "logo", 2, context=context)
    log.value(IS_HANDLE, isinstance(handle, asyncio.Handle), tag="is_handle")
    log.value(QUEUED, len(loop.ready), tag="queued")
    log.value("the number of timers in the heap", len(loop.timers))
    if isinstance(timer := loop.timers[0], tuple | list):
        log.value(DEADLINE, timer[0], tag="deadline")
    else:
        log.require(False, "A timer should be a tuple: `(deadline, number, handle)`.")
    handle._run()
    log.require(calls, "The handle that `call_at` returns does not call the callback.")
    log.value(ARGUMENTS, calls[0][0], tag="arguments")
    log.value(CONTEXT, calls[0][1], tag="context")


def one_round(loop: Any, log: Log, ready: list[str], timers: dict[str, int]) -> None:
    ran: list[str] = []
    for name in ready:
        loop.call_soon(ran.append, name)
    for name, deadline in timers.items():
        loop.call_at(deadline, ran.append, name)
    loop.fill_queue()
    log.value(WAITS, loop.waits, tag="waits")
    log.value(EARLY, ran, tag="early")
    log.require(
        all(isinstance(each, asyncio.Handle) for each in loop.ready),
        "`fill_queue` put something in the ready queue that is not a handle. A timer's "
        "deadline and number do not belong there.",
    )
    loop.fill_queue = lambda: None
    loop.run_round()
    log.value(RAN, ran, tag="ran")
    log.value(LEFT, len(loop.timers), tag="left")


def woken_early(loop: Any, log: Log) -> None:
    loop.call_at(NOW + 5, print)
    loop.wait = lambda seconds: None
    loop.fill_queue()
    log.value("the number of callbacks that are ready", len(loop.ready), tag="woken")


def downloads(loop: Any, log: Log) -> None:
    async def download(name: str, seconds: int) -> None:
        try:
            async with asyncio.timeout(20):
                await asyncio.sleep(seconds)
            log.event(f"`{name}` arrived after {loop.now - NOW:g} s")
        except TimeoutError:
            log.event(f"`{name}` timed out after {loop.now - NOW:g} s")

    async def main() -> None:
        await asyncio.gather(download("film", 60), download("logo", 5))
        await download("song", 12)

    loop.run_until_complete(main())


def probe(answer: Any, case: Any, log: Log) -> None:
    if callable(case):
        case(simulated(answer), log)
    else:
        one_round(simulated(answer), log, *case)


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    setting, filling = uses(miss, "call_at"), uses(miss, "fill_queue")
    if tag in ("waits", "ran") and filling & {"monotonic", "sleep"}:
        return (
            "Use `self.time()` and `self.wait(seconds)`, and not the `time` module. "
            "The check replaces those two methods, and part 3 replaces `wait`."
        )
    if raised(miss, TypeError, "call_at") and "'<'" in str(miss.error):
        return (
            "The heap had to compare two things that have no order. A timer is its "
            "deadline, then a new number from `next(self.numbers)`, then its handle."
        )
    if miss.kind != "differs":
        return None
    if tag == "is_handle":
        return "asyncio needs the handle, so that it can cancel the timer later."
    if tag == "queued":
        return "A timer's handle stays in the heap until its deadline has come."
    if tag == "deadline" and miss.actual == NOW + miss.expected:
        return "`when` is the deadline already. `call_later` has added the time to it."
    if tag == "deadline":
        return "A heap sorts tuples by their first part. Is that `when`, unchanged?"
    if tag == "context":
        return "Pass `context` on to `asyncio.Handle`, as `call_soon` does."
    if tag == "early":
        return "Only move the handles to `self.ready`. `run_round` runs them."
    if tag == "woken":
        return "A socket can end a wait early. Do you ask `self.time()` afterwards?"
    if tag == "waits":
        return _about_waiting(miss, "append" in setting and "heappush" not in setting)
    if tag == "ran" and "call_soon" in filling and not miss.actual:
        return (
            "`call_soon` takes a function, and makes a new handle. A timer has its "
            "handle already, so append that to `self.ready`."
        )
    if tag == "ran" and sorted(miss.actual) == sorted(miss.expected):
        if "pop" in filling and "heappop" not in filling:
            return "A list's `pop` does not keep a heap in order. `heappop` does."
        if "appendleft" in filling:
            return "A handle joins the ready queue at the back, with `append`."
    if tag == "ran" and miss.actual == miss.expected[: len(miss.actual)]:
        if miss.actual and len(miss.expected) > 1 and not miss.case[0]:
            return "Several timers can be due in one round. Are all of them moved?"
        return (
            "A timer is due when its deadline is now or earlier. Do you read the time "
            "after the wait, and does a deadline that equals it count?"
        )
    if tag == "left" and miss.actual > miss.expected:
        return "A timer that has run is still in the heap, so it would run again."
    return None


def _about_waiting(miss: Miss, appends: bool) -> str | None:
    ready, timers = miss.case
    if len(miss.actual) != 1:
        return (
            "Call `self.wait` exactly once in every round, even for 0 seconds. In "
            "part 3, that call is where the loop looks at its sockets."
        )
    (seconds,) = miss.actual
    if ready:
        return "A callback is ready, so any wait would only delay it."
    if not timers:
        return "With no callback and no timer, the wait has no limit: that is `None`."
    if seconds in timers.values():
        return "That is the deadline itself. `wait` needs the time from now until then."
    if seconds == min(timers.values()) - NOW < 0:
        return "That deadline has passed, and a wait cannot be shorter than 0 seconds."
    if appends and seconds == next(iter(timers.values())) - NOW:
        return "`append` does not keep the earliest timer at index 0. `heappush` does."
    return None


TIMER_LOOP = Exercise(
    "timer_loop",
    code="""
    class TimerLoop(ClockLoop):
        def call_at(self, when, callback, *args, context=None):
            handle = asyncio.Handle(callback, args, self, context)
            heappush(self.timers, (when, next(self.numbers), handle))
            return handle

        def fill_queue(self):
            seconds = max(0, self.timers[0][0] - self.time()) if self.timers else None
            self.wait(0 if self.ready else seconds)
            while self.timers and self.timers[0][0] <= self.time():
                self.ready.append(heappop(self.timers)[2])
    """,
    given={
        "asyncio": asyncio,
        "ClockLoop": ClockLoop,
        "heappop": heappop,
        "heappush": heappush,
    },
    stages={
        "Set a timer": {'`call_at(105, callback, "logo", 2)` at time 100': one_timer},
        "Wait, then wake": {
            "one round at time 100, with a timer for 105": ([], {"logo": 105}),
            "one round with a ready callback and no timer": (["page"], {}),
            "one round at time 100, with a ready callback and a timer for 105": (
                ["page"],
                {"logo": 105},
            ),
            "one round with no callback and no timer": ([], {}),
            "one round at time 100, with a timer for 98": ([], {"logo": 98}),
            "one round at time 100, with a ready callback and a timer for 98": (
                ["page"],
                {"logo": 98},
            ),
            "one round at time 100, with timers for 130, 105 and 112": (
                [],
                {"film": 130, "logo": 105, "song": 112},
            ),
            "one round at time 100, with three timers for 105": (
                [],
                {"song": 105, "film": 105, "logo": 105},
            ),
            "one round at time 100, with timers for 97, 99 and 98": (
                [],
                {"logo": 97, "film": 99, "song": 98},
            ),
            "a timer for 105, and a `wait` that ends early, at time 100": woken_early,
        },
        "Run asyncio": {"three downloads, each with a timeout of 20 s": downloads},
    },
    probe=probe,
    describe=describe_error,
    diagnose=diagnose,
    hints=[
        "`call_at` is `call_soon` with one line changed: the handle goes into the "
        "heap, with `heappush(self.timers, (when, next(self.numbers), handle))`.",
        "The earliest deadline is `self.timers[0][0]`. Subtract `self.time()` to get "
        "the seconds until then, and use `max(0, ...)` in case it has passed.",
        "After the wait, use a `while` loop: as long as there is a timer and its "
        "deadline is `<= self.time()`, `heappop` it and append its handle.",
    ],
    why="""
    The loop waits only when no callback is ready, and only until the earliest deadline.
    A cancelled timer needs no code: `run_round` skips its handle.
    """,
)
