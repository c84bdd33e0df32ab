"""Lesson 20, part 2: the timer heap."""

import asyncio
from contextvars import ContextVar, copy_context
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson20.built import ClockLoop
from coro.course.lessons.lesson20.probing import quiet

NOW = 100


def simulated(answer: Any) -> Any:
    def wait(loop: Any, seconds: float | None) -> None:
        loop.waits.append(seconds)
        loop.now += max(0, seconds or 0)

    return quiet(answer, now=NOW, waits=[], time=lambda loop: loop.now, wait=wait)


def one_timer(loop: Any, log: Log) -> None:
    marked = ContextVar("marked", default=False)
    context = copy_context()
    context.run(marked.set, True)
    calls, contexts = [], []

    def callback(*args: object) -> None:
        calls.append(args)
        contexts.append(marked.get())

    handle = loop.call_at(NOW + 5, callback, "logo", 2, context=context)
    log.require(
        isinstance(handle, asyncio.Handle),
        say("`call_at` must return the handle, so that asyncio can cancel the timer."),
    )
    log.value(say("the number of ready callbacks"), len(loop.ready))
    log.require(
        [each[0] for each in loop.timers if isinstance(each, tuple | list)]
        == [NOW + 5],
        say(
            "`self.timers` should now hold one tuple, `(when, number, handle)`. `when` "
            "is the deadline already, and comes first so that the heap sorts by it."
        ),
    )
    log.value(say("the number of calls before the deadline"), len(calls), tag="handle")
    handle._run()
    log.value(say("the list of arguments for each call"), calls, tag="handle")
    log.require(
        contexts == [True],
        say("The callback did not run in the `context` that `call_at` was given."),
    )


def one_round(loop: Any, log: Log, ready: list[str], timers: dict[str, float]) -> None:
    ran: list[str] = []
    for name in ready:
        loop.call_soon(ran.append, name)
    for name, deadline in timers.items():
        loop.call_at(deadline, ran.append, name)
    # An address or a random number would keep the order of a tie in some runs only.
    numbers = [timer[1] for timer in loop.timers if isinstance(timer[1], int | float)]
    log.require(
        all(1 <= second - first <= 10 for first, second in pairwise(sorted(numbers))),
        say(
            "The timers' numbers do not count up. Take each from `next(self.numbers)`, "
            "so that equal deadlines keep their order."
        ),
    )
    loop.fill_queue()
    log.value(
        say("the list of what `fill_queue` passed to `self.wait`"),
        loop.waits,
        tag="waits",
    )
    log.value(say("the list of callbacks that `fill_queue` called"), ran)
    log.require(
        all(isinstance(each, asyncio.Handle) for each in loop.ready),
        say("Something that is not a handle is in the ready queue."),
    )
    loop.fill_queue = lambda: None
    loop.run_round()
    log.value(say("the list of callbacks that ran in the round"), ran, tag="ran")
    log.value(say("the number of timers left in the heap"), len(loop.timers))


def woken_early(loop: Any, log: Log) -> None:
    loop.call_at(NOW + 5, print)
    loop.wait = lambda seconds: None
    loop.fill_queue()
    log.value(say("the number of ready callbacks"), len(loop.ready))


def two_rounds(loop: Any, log: Log) -> None:
    ran: list[str] = []
    errors: list[object] = []
    loop.call_exception_handler = errors.append
    loop.call_at(NOW, ran.append, "film").cancel()
    for name in "logo", "song":
        loop.call_at(NOW + 5, ran.append, name)
        loop.run_round()
    log.require(not errors, say("The loop tried to run a timer that was cancelled."))
    log.value(say("the list of callbacks that ran"), ran)


def downloads(loop: Any, log: Log) -> None:
    async def download(name: str, seconds: int) -> None:
        try:
            async with asyncio.timeout(20):
                await asyncio.sleep(seconds)
            log.event(say("`{name}` arrived at {time:g}", name=name, time=loop.now))
        except TimeoutError:
            log.event(say("`{name}` timed out at {time:g}", name=name, time=loop.now))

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
    source, tag = miss.source, miss.expected_tag if miss.kind == "differs" else None
    if tag in ("waits", "ran") and source.has("time._(...)"):
        return say("Use `self.time()` and `self.wait`, and not the `time` module.")
    if miss.case is one_timer and source.has(
        "_.call_soon(...)", source.function("call_at")
    ):
        return say(
            "`call_soon` puts its handle in the ready queue at once. A timer must "
            "wait, so make its handle yourself, with `asyncio.Handle`."
        )
    if tag == "handle" or source.raised_at(miss.error) in source.find("_.Handle(...)"):
        return say(
            "Make the handle as `call_soon` does. It gets the callback itself, `args` "
            "as one tuple, the loop, and `context`."
        )
    if "instances of 'Handle' and 'Handle'" in str(miss.error):
        return say(
            "Two timers have one deadline, and handles have no order. Put a new number "
            "from `next(self.numbers)` before the handle, to break the tie."
        )
    if tag == "ran" and not miss.actual and not miss.case[0]:
        return say(
            "A timer was due, and did not run. Do you read the time after the wait, "
            "and append the handle of each timer whose deadline is that time or "
            "earlier?"
        )
    return _about_waiting(miss.actual, *miss.case) if tag == "waits" else None


def _about_waiting(
    waits: list[Any], ready: list[str], timers: dict[str, float]
) -> str | None:
    if len(waits) != 1:
        return say("Call `self.wait` exactly once in every round, even for 0 seconds.")
    if waits[0] in timers.values():
        return say("That is the deadline itself. `wait` takes the seconds until then.")
    if not ready and waits[0] in [when - NOW for when in timers.values() if when > NOW]:
        return say(
            "That is not the earliest timer. It is `self.timers[0]`, if you add each "
            "one with `heappush`. `append` does not keep that order."
        )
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
            "one round at time 100, with a timer for 200.5": ([], {"logo": 200.5}),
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
            "a cancelled timer, and two rounds that each set one for 105": two_rounds,
        },
        "Run asyncio": {"three downloads, each with a timeout of 20 s": downloads},
    },
    probe=probe,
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
