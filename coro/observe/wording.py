"""The words for each fact of `facts.py`. Nothing reads these words back.

A view draws code and tasks in its own way, whatever characters their names hold. So all
that comes from the program is marked, and `as_text` gives the words without the marks.
"""

import re
import sys
from collections.abc import Callable, Sequence

from coro.observe.facts import (
    Cause,
    Failure,
    Halt,
    Place,
    Remark,
    Stuck,
    Taker,
    Wait,
    Who,
    circle_in,
)
from coro.observe.messages import Message, counted, listed, say, series

MOST_FAILURES = 3
MOST_STUCK = 10
MOST_LISTED = 3

# Unicode keeps these three out of all text, for a program's own use. Between them is
# code, or a task's name and its id, or plain text with an empty id.
OPEN, ID, CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
SPAN = re.compile(f"{OPEN}([^{ID}{CLOSE}]*)(?:{ID}(\\d*))?{CLOSE}")

# What a task waits for, when that has no name and when it has one.
_UNNAMED: dict[str, Callable[[], str]] = {
    "sleep": lambda: say("the end of its sleep"),
    "task": lambda: say("a task"),
    "gather": lambda: say("the tasks that it gathered"),
    "group": lambda: say("the tasks of its TaskGroup"),
    "tasks": lambda: say("other tasks"),
    "lock": lambda: say("a lock"),
    "channel item": lambda: say("an item from a channel"),
    "channel room": lambda: say("room in a channel"),
    "queue item": lambda: say("an item from a queue"),
    "queue room": lambda: say("room in a queue"),
    "join": lambda: say("`task_done` on a queue"),
    "event": lambda: say("an event"),
    "semaphore": lambda: say("a semaphore"),
    "condition": lambda: say("a condition"),
    "barrier": lambda: say("a barrier"),
    "future": lambda: say("an asyncio future"),
    "readable": lambda: say("a socket to be readable"),
    "writable": lambda: say("a socket to be writable"),
    "socket": lambda: say("a socket"),
    "thread": lambda: say("a thread"),
    "process": lambda: say("a process"),
    "library": lambda: say("something inside a library"),
    "answer": lambda: say("the answer"),
    "queueing": lambda: say("its scheduler to queue it"),
}
_NAMED: dict[str, Callable[[str], str]] = {
    "lock": lambda name: say("lock {name}", name=name),
    "channel item": lambda name: say("an item from channel {name}", name=name),
    "channel room": lambda name: say("room in channel {name}", name=name),
    "queue item": lambda name: say("an item from queue {name}", name=name),
    "queue room": lambda name: say("room in queue {name}", name=name),
    "join": lambda name: say("`task_done` on queue {name}", name=name),
    "event": lambda name: say("event {name}", name=name),
    "semaphore": lambda name: say("semaphore {name}", name=name),
    "condition": lambda name: say("condition {name}", name=name),
    "barrier": lambda name: say("barrier {name}", name=name),
    "future": lambda name: say("future {name}", name=name),
    "socket": lambda name: say("the socket of {name}", name=name),
    "thread": lambda name: say("a thread that runs {name}", name=name),
    "process": lambda name: say("process {name}", name=name),
    "library": lambda name: say("something inside {name}", name=name),
    "answer": lambda name: say("the answer to {name}", name=name),
}


def code(text: str) -> str:
    """Mark a name or a value from the program."""
    return f"{OPEN}{text}{CLOSE}"


def task(who: Who) -> str:
    """Mark a task."""
    return f"{OPEN}{who.name}{ID}{who.id}{CLOSE}"


def verbatim(text: str) -> str:
    """Mark the program's own words, in which a backtick is only a backtick."""
    return f"{OPEN}{text}{ID}{CLOSE}"


def as_text(words: str) -> str:
    """The words with backticks round their code and their tasks.

    A message stays one, so that a record can give it in English.
    """
    if isinstance(words, Message):
        values = words.values.items()
        plain = {k: as_text(v) if isinstance(v, str) else v for k, v in values}
        return say(words.template, **plain)

    def unmarked(span: re.Match[str]) -> str:
        if span[2]:
            return say("`{name}` (task {id})", name=span[1], id=span[2])
        return f"`{span[1]}`" if span[2] is None else span[1]

    whole = SPAN.fullmatch(words)
    return unmarked(whole) if whole else SPAN.sub(unmarked, words)


def some(tasks: Sequence[Who], total: int = 0) -> str:
    """Name a few tasks, and count the rest."""
    total = max(total, len(tasks))
    named = [*map(task, tasks[: MOST_LISTED - (total > MOST_LISTED)])]
    if more := total - len(named):
        return say("{tasks} and {n:,} more", tasks=series(named), n=more)
    return listed(named)


def summary(outcome: str, problem: str, steps: int, tasks: int) -> str:
    """How a run ended and how large it is, for the repr of a trace or a timeline."""
    size = series(
        [
            counted("{n:,} step", "{n:,} steps", steps),
            counted("{n:,} task", "{n:,} tasks", tasks),
        ]
    )
    return f"{outcome}: {problem} ({size})" if problem else f"{outcome}: {size}"


def awaited(wait: Wait) -> str:
    """What a task waits for, as a noun phrase."""
    if wait.kind == "other":
        return verbatim(wait.name)
    if wait.kind in ("task", "tasks") and wait.tasks:
        named = [*map(task, wait.tasks[:MOST_LISTED])]
        if len(wait.tasks) > MOST_LISTED:  # A wait keeps too few of them to count.
            return say("{tasks} and others", tasks=series(named))
        return listed(named)
    key = f"{wait.on} {wait.kind}" if wait.kind in ("item", "room") else wait.kind
    what = _NAMED.get(key, str)(code(wait.name)) if wait.name else _UNNAMED[key]()
    if wait.known_as:
        return say("{what} ({other_name})", what=what, other_name=code(wait.known_as))
    return what


def deadlock(stuck: tuple[Stuck, ...]) -> list[str]:
    """A line for each task in a deadlock, and under it who has its semaphore."""
    lines, told = [], set()
    for each in stuck[:MOST_STUCK]:
        lines.append(_stuck(each))
        if each.takers not in told:
            told.add(each.takers)
            lines += [say("  {line}", line=line) for line in _takers(each.takers)]
    if len(stuck) > MOST_STUCK:
        lines.append(say("and {n:,} more", n=len(stuck) - MOST_STUCK))
    return lines


def _takers(takers: tuple[Taker, ...] | None) -> list[str]:
    """What each did, which stays true if it has handed its place to another task."""
    if takers is None:
        return [
            say(
                "its holders are not known, since it has been released by code that "
                "was not seen to acquire it"
            )
        ]
    groups: dict[tuple[Place | None, bool], list[Who]] = {}
    for who, place, ended in dict.fromkeys(takers):
        groups.setdefault((place, ended), []).append(who)
    lines = []
    for (place, ended), tasks in groups.items():
        if ended:
            line = say(
                "{tasks} acquired it, and ended without releasing it", tasks=some(tasks)
            )
        else:
            line = counted(
                "{tasks} acquired it, and has not released it",
                "{tasks} acquired it, and have not released it",
                len(tasks),
                tasks=some(tasks),
            )
        lines.append(at(place, line))
    return lines


def at(place: Place | None, words: str) -> str:
    """The words, after the line of code that they are about."""
    if place is None:
        return words
    if place.file:
        return say(
            "{place}: {words}",
            place=verbatim(f"{place.file}:{place.line}"),
            words=words,
        )
    return say(
        "{function}, line {n}: {words}",
        function=code(place.function),
        n=place.line,
        words=words,
    )


def circle(stuck: tuple[Stuck, ...]) -> list[str]:
    """A line for the tasks that wait for one another, if some do."""
    tasks = circle_in(stuck)
    return [say("the circle is {tasks}", tasks=_round(tasks))] if tasks else []


def _round(tasks: tuple[Who, ...]) -> str:
    skipped = ["…"] * (len(tasks) > MOST_STUCK)
    return " → ".join([*map(task, tasks[:MOST_STUCK]), *skipped, task(tasks[0])])


def _stuck(stuck: Stuck) -> str:
    if stuck.wait is None:
        return say(
            "{task} is missing from the ready queue: did the policy drop it?",
            task=task(stuck.task),
        )
    holes = {"task": task(stuck.task), "what": awaited(stuck.wait)}
    if stuck.holder:
        holes["holder"] = task(stuck.holder)
        if stuck.holder_ended:
            return say(
                "{task} waits for {what}, held by {holder}, which has ended", **holes
            )
        return say("{task} waits for {what}, held by {holder}", **holes)
    if stuck.unfinished:
        return counted(
            "{task} waits for {what}, which never came for {n:,} item",
            "{task} waits for {what}, which never came for {n:,} items",
            stuck.unfinished,
            **holes,
        )
    return say("{task} waits for {what}", **holes)


def failure(failed: Failure) -> str:
    error = verbatim(failed.error)
    if failed.task:
        return say("{task} raised {error}", task=task(failed.task), error=error)
    return say("code outside any task raised {error}", error=error)


def halt(why: Halt) -> str:
    who = task(why.tasks[0]) if why.tasks else ""
    match why.kind:
        case "limit":
            return counted(
                "still running at the limit of {n:,} step; if it does end, pass a "
                "larger max_steps",
                "still running at the limit of {n:,} steps; if it does end, pass a "
                "larger max_steps",
                why.number,
            )
        case "flood" if who:
            return say(
                "{task} printed over {n:,} characters and never yielded, so no other "
                "task could run",
                task=who,
                n=why.number,
            )
        case "flood":
            return say(
                "the code between two steps printed over {n:,} characters and never "
                "yielded, so no other task could run",
                n=why.number,
            )
        case "interrupt" if who:
            return say("it was interrupted in a step of {task}", task=who)
        case "interrupt":
            return say("it was interrupted")
        case "exit" if who:
            return say("{task} called `sys.exit`", task=who)
        case "exit":
            return say("a callback called `sys.exit`")
        case "schedule":
            return counted(
                "the schedule ends after {n:,} step",
                "the schedule ends after {n:,} steps",
                why.number,
            )
        case "unfinished":
            return say("{tasks} had not ended", tasks=some(why.tasks, why.number))
        case "fault":
            return say(
                "the recorder itself failed, with {error}, and the program went on "
                "unrecorded",
                error=code(why.error),
            )


def not_stopping(tasks: Sequence[Who]) -> str:
    return say(
        "The interrupt asked to cancel the main task, but the program has not ended. "
        "Still running: {tasks}. A task may be cleaning up, or may have caught "
        "`CancelledError` and not raised it again. To end the program now, press ■ or "
        "Ctrl+C once more.",
        tasks=some(tasks),
    )


def problem(
    failures: tuple[Failure, ...], stuck: tuple[Stuck, ...], why: Halt | None
) -> list[str]:
    """The lines that say what went wrong. Failures come first, as the likely cause."""
    lines = [failure(each) for each in failures[:MOST_FAILURES]]
    if len(failures) > MOST_FAILURES:
        lines.append(say("and {n:,} more failed", n=len(failures) - MOST_FAILURES))
    if stuck:
        lines.append(say("no task can ever run again:"))
        lines += [f"  {line}" for line in deadlock(stuck)]
    return [*lines, halt(why)] if why else lines


def headline(outcome: str, problem: str) -> str:
    """A run's problem, under the word for how the run ended. Empty if it has none."""
    if outcome == "failed":
        return say("Failed: {problem}", problem=problem)
    if outcome == "deadlock":
        return say("Deadlock: {problem}", problem=problem)
    return say("Stopped: {problem}", problem=problem) if problem else ""


def thrown(error: str, inside: Who, why: Cause | None) -> str:
    """The sentence for an exception that was raised inside a task."""
    holes = {"error": error, "task": task(inside)}
    if why is None:
        return say("{error} was raised inside {task}.", **holes)
    holes["other"] = task(why.task) if why.task else say("a task")
    match why.kind:
        case "task":
            return say(
                "{error} was raised inside {task}, because {other} cancelled it.",
                **holes,
            )
        case "group" if why.task:
            return say(
                "{error} was raised inside {task}, because {other} failed in its "
                "TaskGroup.",
                **holes,
            )
        case "group":
            return say(
                "{error} was raised inside {task}, because its TaskGroup was left by "
                "an exception.",
                **holes,
            )
        case "awaited":
            return say(
                "{error} was raised inside {task}, because {other}, which it awaited, "
                "was cancelled.",
                **holes,
            )
        case "timeout":
            return say(
                "{error} was raised inside {task}, because a timeout ran out.", **holes
            )
        case "shutdown":
            return say(
                "{error} was raised inside {task}, because `asyncio.run` cancels the "
                "tasks that are left at its end.",
                **holes,
            )
        case "interrupt":
            return say(
                "{error} was raised inside {task}, because the program was "
                "interrupted.",
                **holes,
            )
        case "callback":
            return say(
                "{error} was raised inside {task}, because a callback cancelled it.",
                **holes,
            )


def remark(noted: Remark) -> str:
    """One or two whole sentences."""
    tasks, name = some(noted.tasks) if noted.tasks else "", code(noted.name)
    match noted.kind:
        case "blocking" if sys.platform == "emscripten":  # A browser has no threads.
            return say(
                "This step kept the loop for {seconds:.1f} s, and no other task could "
                "run. Wait with `await asyncio.sleep(...)`, and put "
                "`await asyncio.sleep(0)` into long work.",
                seconds=noted.seconds,
            )
        case "blocking":
            return say(
                "This step kept the loop for {seconds:.1f} s, and no other task could "
                "run. Await slow work, or give it to `asyncio.to_thread`.",
                seconds=noted.seconds,
            )
        case "unawaited":
            return say(
                "{call} was never awaited, so it never ran. Is an `await` missing?",
                call=code(f"{noted.name}(...)"),
            )
        case "abandoned":
            return counted(
                "{tasks} was still running when the main task ended. To let it finish, "
                "await it first.",
                "{tasks} were still running when the main task ended. To let them "
                "finish, await them first.",
                len(noted.tasks),
                tasks=tasks,
            )
        case "circle":
            return say("These wait in a circle: {tasks}.", tasks=_round(noted.tasks))
        case "dropped":
            return say(
                "`gather` ended with another exception, so nobody got {error} from "
                "{tasks}.",
                error=name,
                tasks=tasks,
            )
        case "timeout":
            return say("The timeout raised `TimeoutError` in it.")
        case "eager":
            return say(
                "This step also holds the eager start of {tasks}, so the lines that it "
                "ran belong to more than one task.",
                tasks=tasks,
            )
        case "received":
            return say("It received the error of {tasks}.", tasks=tasks)
        case "caught" if len(noted.tasks) == 1:
            return say("It caught {error} from {task}.", error=name, task=tasks)
        case "caught":
            return say("It caught errors from {tasks}.", tasks=tasks)
