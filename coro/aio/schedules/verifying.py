"""`verify`: a search as a test, which stops at the first schedule that goes wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

from coro import mistakes
from coro.aio.schedules.program import AsyncProgram, Main
from coro.aio.schedules.story import failure
from coro.observe.messages import say
from coro.observe.schedules.exploration import Exploration
from coro.observe.schedules.outcomes import as_counted
from coro.observe.schedules.search import Search
from coro.observe.schedules.shrinking import shrunk

PATIENCE = 200  # choices in a run, after which the oldest wait ends first
STEPS_FOR_EACH = 40  # on average, so that a program with long runs gets fewer
SHORT = 40  # A schedule that was found in order needs no shrinking, up to this length.


@dataclass(repr=False)
class Verified(Exploration):
    """A search in which nothing went wrong."""

    out_of_time: bool = False

    def _tally(self) -> str:
        if self.interrupted:
            return say(
                "You stopped the search after {n:,} schedules. None went wrong.",
                n=self.schedules,
            )
        if self.cut_short:
            return say(
                "There are too many schedules to try them all. None went wrong among "
                "the plainest {plain:,} and a sample of {sampled:,}.",
                plain=self.schedules - self.sampled,
                sampled=self.sampled,
            )
        if self.schedules == 1:
            return say(
                "Nothing could vary: the program has only one schedule, and it did not "
                "go wrong. A race needs tasks that really wait, as in "
                "`await asyncio.sleep(1)`."
            )
        return say("All {n:,} schedules were tried. None went wrong.", n=self.schedules)

    def _remarks(self) -> Iterator[str]:
        if self.out_of_time:
            yield say("The time ran out. To try more, pass a larger `max_seconds`.")


def verify(
    main: Main,
    max_schedules: int = 4_000,
    max_steps: int = 10_000,
    max_seconds: float = 20,
) -> Exploration:
    """Raise an AssertionError if a schedule of `main()` fails, deadlocks or never ends.

    Half of `max_schedules` are tried in order, the plainest first. If those are not
    all, the other half are a seeded sample. The error's `.schedule` is for `replay`.
    """
    __tracebackhide__ = True  # pytest then shows the test's own line
    mistakes.whole(max_schedules, "max_schedules", least=1)
    mistakes.whole(max_steps, "max_steps", least=1)
    if not (isinstance(max_seconds, int | float) and max_seconds > 0):
        raise ValueError(f"max_seconds must be above 0, but got {max_seconds!r}.")
    program = AsyncProgram(main, "aio.verify", min(PATIENCE, max_steps / 2))
    sample = max_schedules // 2
    search = Search(
        program,
        max_schedules - sample,
        max_steps,
        sample,
        steps=max_schedules * STEPS_FOR_EACH,
        seconds=max_seconds / 2,
    )
    found = Verified()
    runs = found.fill(search, as_counted)
    wrong = next((run for run in runs if not run[1].finished), None)
    runs.close()
    if wrong is not None:
        schedule, ending = wrong
        is_long = search.sampled or len(schedule) > SHORT
        # One with other hashes is not of this search's program.
        if is_long and not ending.stopped and schedule is search.schedule:
            schedule, ending = shrunk(search, schedule, ending)
        found.gaps = search.gaps
        raise failure(program, schedule, ending, found.warnings())
    if found.interrupted:
        raise KeyboardInterrupt(repr(found))  # A test that was stopped has not passed.
    found.out_of_time = search.out_of_time
    return found
