"""A policy with two lines."""

from collections import deque

from coro.course.authoring import Exercise
from coro.course.lessons.lesson06.step_order import describe
from coro.course.lessons.lesson07.policy_trial import (
    Work,
    labelled,
    probe,
    recognise,
    trace,
)

EXPRESS_LANE = Exercise(
    "express_lane",
    code="""
    class ExpressLane:
        def __init__(self):
            self.express = deque()
            self.ordinary = deque()

        def push(self, task):
            lane = self.express if task.priority > 0 else self.ordinary
            lane.append(task)

        def pop(self):
            lane = self.express if self.express else self.ordinary
            return lane.popleft()

        def __len__(self):
            return len(self.express) + len(self.ordinary)
    """,
    given={"deque": deque},
    cases=labelled(
        [Work("a", 2), Work("b", 2, 1)],
        [Work("a", 2), Work("b", 2), Work("c", 1, 1)],
        [Work("a", 2), Work("b", 2, 9), Work("c", 2, 1)],
        [Work("a", 3), Work("b", 2, -1), Work("c", 3, 4, 1), Work("d", 2, 2, 2)],
        [Work("a", 2), Work("b", 2, 0.5), Work("c", 2, 3)],
    ),
    probe=probe,
    describe=describe,
    trace=trace,
    diagnose=recognise(
        {
            "This is plain round robin: the priority makes no difference. Do express "
            "tasks get a line of their own, apart from the others?": lambda t: (
                t.pushed,
            ),
            "The ordinary tasks go first. Are the two lanes swapped, in `push` or in "
            "`pop`?": lambda t: (t.priority > 0, t.pushed),
            "A priority of 0 counts as express here. Only one above 0 is.": lambda t: (
                t.priority < 0,
                t.pushed,
            ),
            "A priority of 1 is ordinary here. It must be express.": lambda t: (
                t.priority <= 1,
                t.pushed,
            ),
            "The ordinary lane runs its newest task first.": lambda t: (
                t.priority <= 0,
                t.pushed if t.priority > 0 else -t.pushed,
            ),
            "Within a lane, the size of the priority must make no difference.": (
                lambda t: (-t.priority, t.pushed)
            ),
            "The newest express task runs first, but express tasks must take turns. "
            "Each must join the back, and leave from the front.": lambda t: (
                t.priority <= 0,
                -t.pushed if t.priority > 0 else t.pushed,
            ),
            "Each lane runs its newest task first. Take from the other end.": (
                lambda t: (t.priority <= 0, -t.pushed)
            ),
            "Only a priority above 0 is express. A negative one is not.": (
                lambda t: (t.priority == 0, t.pushed)
            ),
            "A priority that is above 0, even 0.5, is express.": (
                lambda t: (t.priority < 1, t.pushed)
            ),
        },
        "Which lane does `push` choose for each of these tasks, and from which lane "
        "and which end does `pop` take?",
    ),
    hints=[
        "One object can hold two deques.",
        "`push` chooses a deque by the task's priority. `pop` chooses by which is "
        "empty. `__len__` counts both.",
    ],
    why="""
    Each lane is the plain line, so its tasks take turns. `pop` looks at the ordinary
    lane only when the express lane is empty. With a few fixed levels this needs no
    heap, but it is still strict priority: a busy express lane starves the other.
    """,
)
