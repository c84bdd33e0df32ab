"""The six stages of the project, with their cases and their hints."""

from functools import partial
from pathlib import Path

from coro.course.checker import project
from coro.course.checker.result import Result
from coro.course.lessons.lesson23 import own_tests, stories
from coro.course.lessons.lesson23.scene import for_real, in_any_order, on_time
from coro.course.lessons.lesson23.worked import CODE, WHY

# One worked answer serves for all the stages.
Stage = partial(project.Stage, code=CODE, why=WHY)

STAGES = [
    Stage(
        "contest_replies",
        cases={
            "one player, who tries some words": on_time(stories.one_player),
            "lines that are no requests": on_time(stories.odd_lines),
            "lines that come in pieces, or all at once": on_time(stories.pieces),
            "a player who has no more to send": on_time(stories.leaving),
        },
        hints=[
            "`start_server` calls your function once for each connection, and returns "
            "at once. To keep `serve` running, wait for an `Event` that nobody sets.",
            "Loop over `await reader.readline()`. It gives bytes with their newline, "
            "and no bytes at the end of the stream. Each reply needs a newline too.",
            "Decode the line and `split()` it. Keep the rules of the contest in a "
            "function from those words to a reply, which knows nothing of streams.",
        ],
    ),
    Stage(
        "contest_players",
        cases={
            "Ada's word takes 10 seconds, and Bo plays on": on_time(stories.slow_word),
            "a judge that raises an exception": on_time(stories.failing_judge),
            "two connections that break": on_time(stories.vanishing),
            "three words at once": in_any_order(stories.crowd),
        },
        hints=[
            "All connections share one contest. Make its data once, in `serve`.",
            "Other tasks run while you wait for the judge. What must they see during "
            "that `await`? What may have changed when it ends?",
            "Mark the word as taken before the `await`, and read the best score after "
            "it. On a broken connection, `readline`, `drain` and `wait_closed` can all "
            "raise `ConnectionError`.",
        ],
    ),
    Stage(
        "contest_watchers",
        cases={
            "two watchers, who later leave": on_time(stories.watching),
            "a watcher who stops reading": on_time(stories.slow_watcher),
            "a watcher who reads nothing at first": on_time(
                stories.slow_from_the_start
            ),
            "a slow watcher, and three words": in_any_order(stories.watching_a_crowd),
        },
        hints=[
            "Which task waits in a watcher's `drain`? It must not be a player's.",
            "Give each watcher a task that waits for a change, and then sends what is "
            "best at that moment. It must also notice a change that came during its "
            "`drain`.",
            "An `Event` for each watcher is enough: wait, clear, write, drain. While "
            "that task sends, let the connection's own task wait for the end of the "
            "stream, and then cancel it.",
        ],
    ),
    Stage(
        "contest_stopping",
        cases={
            "a stop while a word is judged": on_time(stories.stopping),
            "a stop with nobody connected": on_time(stories.stopping_alone),
            "a stop with a judge that raises an exception": on_time(
                stories.stopping_a_failing_judge
            ),
            "a stop with clients who read again after 3 seconds": on_time(
                stories.stopping_with_late_readers
            ),
            "a stop with clients who do not read, and a word that takes 20 "
            "seconds": on_time(stories.stopping_with_laggards),
            "a stop at any moment": in_any_order(stories.stopping_at_any_moment),
        },
        hints=[
            "Cancelling `serve` does not cancel the tasks of its connections. Keep "
            "them, with their writers, and end them in a `finally` of `serve`.",
            "A task that waits for a request must stop at once, and one that waits for "
            "the judge must go on. You can wait for a line and for an `Event` "
            "together, or cancel only the tasks that are not busy, or use `shield`.",
            "Close the server, tell the tasks to stop, and use `asyncio.wait` with "
            "`timeout=5`. Then abort the connection of each task that is left, cancel "
            "the task, and wait for it.",
        ],
    ),
    Stage(
        "contest_tests",
        cases={
            "your tests, with your server": own_tests.with_your_server,
            "your tests, with a right server": own_tests.with_a_right_server,
            "a server that judges one word at a time": partial(
                own_tests.with_a_fault, "2.2"
            ),
            "a server that takes a word only when it has its score": partial(
                own_tests.with_a_fault, "2.3"
            ),
            "a server that says `BYE` without waiting for the judge": partial(
                own_tests.with_a_fault, "4.2"
            ),
        },
        hints=[
            "In each test, start `serve` as a task with a judge of your own, and "
            "connect with `open_connection`. Assert on the lines that you read.",
            "Each fault shows only while a word is with the judge. So your judge must "
            "really take time: call `time.sleep` in it, and act before it has ended.",
        ],
    ),
    Stage(
        "contest_for_real",
        cases={
            "a whole contest, in memory": on_time(stories.whole_contest),
            "the same, with sockets and threads": for_real(stories.whole_contest),
        },
        hints=[
            "What runs in the thread? Only `judge` should. An `Event`, a queue or a "
            "writer may be used only in the thread of the event loop.",
            "Let the thread give back the score, and do all else after the `await`.",
        ],
    ),
]


def verdicts(path: Path) -> dict[str, Result]:
    """The verdict of each stage on a file, by name. This runs the file's code."""
    return {stage.name: project.stage_verdict(stage, path) for stage in STAGES}
