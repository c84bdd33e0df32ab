"""The words for each fact of `facts.py`. Nothing reads these words back."""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coro.observe.facts import Cause, Failure, Halt, Remark, Stuck, Wait, Who, circle_in

MOST_FAILURES = 3
MOST_STUCK = 10
MOST_LISTED = 3


class Code(NamedTuple):
    """A name or a value from the program."""

    text: str


# A view draws code and tasks in its own way, so they stay apart from the rest.
Words = list[str | Code | Who]

# For each kind of wait: its words with no name, and those that go before a name.
_WAITS = {
    "sleep": ("the end of its sleep", ""),
    "task": ("a task", ""),
    "gather": ("the tasks that it gathered", ""),
    "group": ("the tasks of its TaskGroup", ""),
    "tasks": ("other tasks", ""),
    "lock": ("a lock", "lock "),
    "item": ("an item from a {on}", "an item from {on} "),
    "room": ("room in a {on}", "room in {on} "),
    "join": ("`task_done` on a queue", "`task_done` on queue "),
    "event": ("an event", "event "),
    "semaphore": ("a semaphore", "semaphore "),
    "condition": ("a condition", "condition "),
    "barrier": ("a barrier", "barrier "),
    "future": ("an asyncio future", "future "),
    "readable": ("a socket to be readable", ""),
    "writable": ("a socket to be writable", ""),
    "socket": ("a socket", "the socket of "),
    "thread": ("a thread", "a thread that runs "),
    "process": ("a process", "process "),
    "library": ("", "something inside "),
    "answer": ("the answer", "the answer to "),
    "queueing": ("its scheduler to queue it", ""),
}


def as_text(words: Words) -> str:
    """The words with backticks round their code and their tasks."""
    return "".join(map(_part_as_text, words))


def _part_as_text(part: str | Code | Who) -> str:
    if isinstance(part, Who):
        return f"`{part.name}` (task {part.id})"
    return f"`{part.text}`" if isinstance(part, Code) else part


def count(number: int, noun: str) -> str:
    """Say "1 step" or "1,200 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _ours(text: str) -> Words:
    """Words of this file, in which backticks mark code."""
    pieces = enumerate(text.split("`"))
    return [Code(piece) if place % 2 else piece for place, piece in pieces if piece]


def _joined(tasks: Iterable[Who], separator: str) -> Words:
    words: Words = []
    for task in tasks:
        words += [separator, task]
    return words[1:]


def _listed(tasks: Sequence[Who], total: int = 0) -> Words:
    more = max(total, len(tasks)) - MOST_LISTED
    return [*_joined(tasks[:MOST_LISTED], ", "), *[f" and {more:,} more"] * (more > 0)]


def awaited(wait: Wait) -> Words:
    """What completes "waits for ..."."""
    if wait.kind == "other":
        return [wait.name]
    if wait.kind in ("task", "tasks") and wait.tasks:
        return [
            *_listed(wait.tasks[:MOST_LISTED]),
            *[" and others"] * (len(wait.tasks) > MOST_LISTED),
        ]
    unnamed, named = (text.format(on=wait.on) for text in _WAITS[wait.kind])
    words = [*_ours(named), Code(wait.name)] if wait.name else _ours(unnamed)
    return [*words, " (", Code(wait.known_as), ")"] if wait.known_as else words


def deadlock(stuck: tuple[Stuck, ...]) -> list[Words]:
    """A line for each task in a deadlock."""
    lines = [_stuck(each) for each in stuck[:MOST_STUCK]]
    if len(stuck) > MOST_STUCK:
        lines.append([f"and {len(stuck) - MOST_STUCK:,} more"])
    return lines


def circle(stuck: tuple[Stuck, ...]) -> list[Words]:
    """A line for the tasks that wait for one another, if some do."""
    tasks = circle_in(stuck)
    return [["the circle is ", *_round(tasks)]] if tasks else []


def _round(tasks: tuple[Who, ...]) -> Words:
    skipped = [" → …"] * (len(tasks) > MOST_STUCK)
    return [*_joined(tasks[:MOST_STUCK], " → "), *skipped, " → ", tasks[0]]


def _stuck(stuck: Stuck) -> Words:
    if stuck.wait is None:
        return [stuck.task, " is missing from the ready queue: did the policy drop it?"]
    words: Words = [stuck.task, " waits for ", *awaited(stuck.wait)]
    if stuck.holder:
        words += [
            ", held by ",
            stuck.holder,
            *[", which has ended"] * stuck.holder_ended,
        ]
    if stuck.unfinished:
        words.append(f", which never came for {count(stuck.unfinished, 'item')}")
    return words


def failure(failed: Failure) -> Words:
    return [failed.task or "code outside any task", f" raised {failed.error}"]


def halt(why: Halt) -> Words:
    match why.kind:
        case "limit":
            return [
                f"still running at the limit of {count(why.number, 'step')}; if it "
                "does end, pass a larger max_steps"
            ]
        case "flood":
            return [
                *(why.tasks or ["the code between two steps"]),
                f" printed over {count(why.number, 'character')} and never yielded, "
                "so no other task could run",
            ]
        case "interrupt" if why.tasks:
            return ["it was interrupted in a step of ", *why.tasks]
        case "interrupt":
            return ["it was interrupted"]
        case "exit":
            return [*(why.tasks or ["a callback"]), *_ours(" called `sys.exit`")]
        case "schedule":
            return [f"the schedule ends after {count(why.number, 'step')}"]
        case "unfinished":
            return [*_listed(why.tasks, why.number), " had not ended"]
        case "fault":
            return [
                "the recorder itself failed, with ",
                Code(why.error),
                ", and the program went on unrecorded",
            ]


def not_stopping(tasks: Sequence[Who]) -> Words:
    return [
        "The interrupt asked to cancel the main task, but the program has not ended. "
        "Still running: ",
        *_listed(tasks),
        *_ours(
            ". A task may be cleaning up, or may have caught `CancelledError` and not "
            "raised it again. To end the program now, press ■ or Ctrl+C once more."
        ),
    ]


def problem(
    failures: tuple[Failure, ...], stuck: tuple[Stuck, ...], why: Halt | None
) -> list[Words]:
    """The lines that say what went wrong. Failures come first, as the likely cause."""
    lines = [failure(each) for each in failures[:MOST_FAILURES]]
    if len(failures) > MOST_FAILURES:
        lines.append([f"and {len(failures) - MOST_FAILURES:,} more failed"])
    if stuck:
        lines.append(["no task can ever run again:"])
        lines += [["  ", *line] for line in deadlock(stuck)]
    return [*lines, halt(why)] if why else lines


def cause(why: Cause) -> Words:
    """What completes "... was raised inside the task, because"."""
    who: str | Who = why.task or "a task"
    match why.kind:
        case "task":
            return [who, " cancelled it"]
        case "group" if why.task:
            return [who, " failed in its TaskGroup"]
        case "group":
            return ["its TaskGroup was left by an exception"]
        case "awaited":
            return [who, ", which it awaited, was cancelled"]
        case "timeout":
            return ["a timeout ran out"]
        case "shutdown":
            return _ours("`asyncio.run` cancels the tasks that are left at its end")
        case "interrupt":
            return ["the program was interrupted"]
        case "callback":
            return ["a callback cancelled it"]


def remark(noted: Remark) -> Words:
    """One or two whole sentences."""
    tasks, one = _listed(noted.tasks), len(noted.tasks) == 1
    match noted.kind:
        case "blocking" if sys.platform == "emscripten":  # which has no threads
            return _ours(
                f"This step kept the loop for {noted.seconds:.1f} s, and no other task "
                "could run. Wait with `await asyncio.sleep(...)`, and put "
                "`await asyncio.sleep(0)` into long work."
            )
        case "blocking":
            return _ours(
                f"This step kept the loop for {noted.seconds:.1f} s, and no other task "
                "could run. Await slow work, or give it to `asyncio.to_thread`."
            )
        case "unawaited":
            return [
                Code(f"{noted.name}(...)"),
                *_ours(" was never awaited, so it never ran. Is an `await` missing?"),
            ]
        case "abandoned":
            verb, them = ("was", "it") if one else ("were", "them")
            return [
                *tasks,
                f" {verb} still running when the main task ended. To let {them} "
                f"finish, await {them} first.",
            ]
        case "circle":
            return ["These wait in a circle: ", *_round(noted.tasks), "."]
        case "dropped":
            lead = _ours("`gather` ended with another exception, so nobody got ")
            return [*lead, Code(noted.name), " from ", *tasks, "."]
        case "timeout":
            return _ours("The timeout raised `TimeoutError` in it.")
        case "eager":
            return [
                "This step also holds the eager start of ",
                *tasks,
                ", so the lines that it ran belong to more than one task.",
            ]
        case "received":
            return ["It received the error of ", *tasks, "."]
        case "caught":
            error: str | Code = Code(noted.name) if one else "errors"
            return ["It caught ", error, " from ", *tasks, "."]
