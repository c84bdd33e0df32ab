"""Telling a run that went wrong, in the error that `verify` raises."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from coro.aio.schedules.program import AsyncProgram
from coro.observe import wording
from coro.observe.facts import Stuck, Who
from coro.observe.frames.tracebacks import error_line
from coro.observe.messages import counted, listed, say
from coro.observe.schedules.gaps import located, raised_at
from coro.observe.schedules.playthrough import Playthrough
from coro.observe.schedules.runs import Choice, Ending

MOST_TOLD = 8  # choices, and tasks
AFTERWARDS = 8  # choices that show what goes on for ever


def failure(
    program: AsyncProgram, schedule: list[Choice], ending: Ending, warnings: list[str]
) -> AssertionError:
    steps, busy = len(schedule), set[int]()
    if ending.stopped:
        schedule, busy = _until_it_repeats(schedule)
    with closing(Playthrough(program)) as play:
        told = _play(play, schedule)
        run: Any = play.run
        errors = ending.failures or (run.unheard() if ending.stopped else {})
        for id, error in list(errors.items())[:MOST_TOLD]:
            told.append(located(_raised(run, id, error), raised_at(error)))
        stuck = run.stuck() if ending.stopped else play.trace.deadlock
        told += _waits([s for s in stuck if s.wait and s.task.id not in busy])
        if going := [_task(run, id) for id in sorted(busy) if id in run.names]:
            tasks = listed(going[:MOST_TOLD])
            told.append(say("The steps of {tasks} go on and on.", tasks=tasks))

    name = program.name if program.name.isidentifier() else "main"
    if ending.failures:
        title = say("`{name}` fails under this schedule:", name=name)
    elif ending.deadlock:
        title = say("`{name}` ends in a deadlock under this schedule:", name=name)
    else:
        title = say(
            "`{name}` is still running after {steps:,} steps, though each wait was "
            "given its end. If it only needs longer, pass a larger `max_steps`.",
            name=name,
            steps=steps,
        )
    lines = [
        title,
        *(f"  {line}" for line in told),
        *warnings,
        say("To step through this run, paste this into a notebook:"),
        "  from coro.views import Stepper",
        f"  Stepper(aio.replay({name}, {schedule}))",
    ]
    failed: Any = AssertionError("\n".join(lines))
    failed.schedule, failed.__cause__ = schedule, next(iter(errors.values()), None)
    return failed  # type: ignore[no-any-return]


def _until_it_repeats(schedule: list[Choice]) -> tuple[list[Choice], set[int]]:
    """The start of an endless schedule, and the tasks that step in its second half."""
    half = len(schedule) // 2
    busy = {choice for choice in schedule[half:] if isinstance(choice, int)}
    # Tasks that are made later and later, one for each tick, are part of the repeat.
    first = [*dict.fromkeys(c for c in schedule if isinstance(c, int))][: 4 * MOST_TOLD]
    last = {choice: at for at, choice in enumerate(schedule[:half])}
    end = max((last[id] for id in first if id not in busy), default=0)
    return schedule[: end + AFTERWARDS], busy


def _play(play: Playthrough, schedule: list[Choice]) -> list[str]:
    """A sentence for each choice that had a rival."""
    told: list[tuple[bool, str]] = []
    for choice in schedule:
        if choice not in play.choices:
            told.append((False, say("A set gives its members in another order.")))
            play.choose(choice)
            continue
        run: Any = play.run
        kind, id, plain, _ = play.meaning(choice)
        if kind != "run" and len(play.choices) > 1:
            sentence = _event(kind, _task(run, id) if id else "", plain)
            at = next((each.place for each in run.stuck() if each.task.id == id), None)
            told.append((plain, located(sentence, at)))
        play.choose(choice)
    if all(plain for plain, _ in told) and len(told) > 2 or not told:
        return [say("The waits end in their usual order.")]
    if len(told) > MOST_TOLD:
        told = [each for each in told if not each[0]]
    lines = [sentence for _, sentence in told[:MOST_TOLD]]
    if (more := len(told) - MOST_TOLD) > 0:
        lines.append(
            counted(
                "{n} more wait ends out of turn.",
                "{n} more waits end out of turn.",
                more,
            )
        )
    return lines


def _event(kind: str, task: str, plain: bool) -> str:
    if kind == "cancel":
        return say("`cancel_anywhere` cancels {task} at its pause.", task=task)
    if kind == "timeout":
        return say("A deadline of {task} passes.", task=task)
    if kind == "timer":
        return say("A timer rings, or a thread answers.")
    if plain:
        return say("The wait of {task} ends.", task=task)
    return say("The wait of {task} ends out of turn.", task=task)


def _task(run: Any, id: int) -> str:
    return wording.as_text(wording.task(Who(id, run.names[id])))


def _raised(run: Any, id: int, error: BaseException) -> str:
    line = error_line(error).partition("\n")[0]
    if id not in run.names:
        return say("Code outside any task raises {error}", error=line)
    return say("{task} raises {error}", task=_task(run, id), error=line)


def _waits(stuck: list[Stuck]) -> Iterator[str]:
    for each in stuck[:MOST_TOLD]:
        wait, *holders = map(wording.as_text, wording.deadlock((each,)))
        yield located(say("{wait}.", wait=wait), each.place)
        yield from holders
    if (more := len(stuck) - MOST_TOLD) > 0:
        yield counted("{n} more task waits.", "{n} more tasks wait.", more)
