"""A policy with two lines."""

from collections import deque
from functools import partial

from coro.course.authoring import Exercise, say
from coro.course.lessons.lesson07.policies import TRIED, Rule, Work, labelled, recognise

MISTAKES: dict[str, Rule] = {
    say("This is plain round robin: the priority makes no difference."): lambda t: 0,
    say(
        "The ordinary tasks go first. Are the lanes swapped in `push` or `pop`?"
    ): lambda t: t.priority > 0,
    say("A priority of 0 counts as express here. Only one above 0 is."): lambda t: (
        t.priority < 0
    ),
    say("Within a lane, the size of the priority must make no difference."): lambda t: (
        -t.priority
    ),
}
OTHERWISE = say(
    "Does `push` choose the express lane for every priority above 0, even 0.5, "
    "and for no other? In each lane, does a task join at the back and leave "
    "from the front?"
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
    **TRIED,
    diagnose=partial(recognise, MISTAKES, OTHERWISE),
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
