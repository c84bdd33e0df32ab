"""Policies that choose the next task by some measure."""

from collections import deque
from heapq import heappop, heappush

from coro.course.authoring import Exercise
from coro.course.exercises.lesson06.order import describe
from coro.course.exercises.lesson07.trial import Work, labelled, probe, recognise, trace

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
    ),
    probe=probe,
    describe=describe,
    trace=trace,
    diagnose=recognise(
        {
            "This is plain round robin. An express task must not wait behind an "
            "ordinary one.": lambda t: (t.pushed,),
            "Within a lane, the size of the priority must make no difference.": (
                lambda t: (-t.priority, t.pushed)
            ),
            "An express task that goes to the very front overtakes the other express "
            "tasks too. They need a line of their own.": lambda t: (
                t.priority <= 0,
                -t.pushed if t.priority > 0 else t.pushed,
            ),
            "Each lane runs its newest task first. Take from the other end.": (
                lambda t: (t.priority <= 0, -t.pushed)
            ),
            "Only a priority above 0 is express. A negative one is not.": (
                lambda t: (t.priority == 0, t.pushed)
            ),
        }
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

FEWEST_STEPS = Exercise(
    "fewest_steps",
    code="""
    class FewestSteps:
        def __init__(self):
            self.heap = []
            self.pushes = 0
            self.steps = {}

        def push(self, task):
            self.pushes += 1
            heappush(self.heap, (self.steps.get(task.id, 0), self.pushes, task))

        def pop(self):
            steps, _, task = heappop(self.heap)
            self.steps[task.id] = steps + 1
            return task

        def __len__(self):
            return len(self.heap)
    """,
    given={"heappop": heappop, "heappush": heappush},
    cases=labelled(
        [Work("a", 2), Work("b", 2)],
        [Work("a", 4), Work("b", 3, after=2)],
        [Work("a", 3), Work("b", 3), Work("c", 3, after=3)],
        [Work("a", 5), Work("b", 2, 9, 3), Work("c", 4, 0, 4), Work("d", 3, 1, 8)],
    ),
    probe=probe,
    describe=describe,
    trace=trace,
    diagnose=recognise(
        {
            "This is plain round robin. Does each task's count outlive its time in the "
            "queue, and grow with every step?": lambda t: (t.pushed,),
            "The task with the most steps runs. A heap gives the smallest first, so "
            "this one needs no minus sign.": lambda t: (-t.had, t.pushed),
            "A tie went to the latest push. It must go to the earliest.": (
                lambda t: (t.had, -t.pushed)
            ),
        }
    ),
    hints=[
        "Every `pop` is one step for the task that it returns. Count there.",
        "The count must last while the task is out of the queue: keep a dictionary "
        "from `task.id` to steps.",
        "Start from `Priority`, and put the count where `-task.priority` was.",
    ],
    why="""
    This is `Priority` with another first item in the tuple. A task's count changes only
    while it is out of the heap, so no entry ever goes stale. A newcomer has the
    scheduler to itself until it has caught up, so a short task is soon done, and the
    policy never needs to know how long any task will be.
    """,
)

AGEING = Exercise(
    "ageing",
    code="""
    class Ageing:
        def __init__(self):
            self.heap = []
            self.pushes = 0
            self.steps = 0

        def push(self, task):
            self.pushes += 1
            heappush(self.heap, (self.steps - task.priority, self.pushes, task))

        def pop(self):
            self.steps += 1
            _, _, task = heappop(self.heap)
            return task

        def __len__(self):
            return len(self.heap)
    """,
    given={"heappop": heappop, "heappush": heappush},
    cases=labelled(
        [Work("a", 1), Work("b", 1, 2)],
        [Work("a", 2), Work("b", 5, 2)],
        [Work("a", 5, 2), Work("b", 2)],
        [Work("a", 1), Work("b", 2, 3), Work("c", 2, 3, 2), Work("d", 2, 3, 4)],
        [Work("a", 3, 1), Work("b", 4, 4), Work("c", 3), Work("d", 3, 2, 5)],
    ),
    probe=probe,
    describe=describe,
    trace=trace,
    diagnose=recognise(
        {
            "The priority plays no part, or counts the wrong way. The highest score "
            "runs.": lambda t: (t.pushed,),
            "Waiting earns nothing here. Each step must add 1 to the score of every "
            "task that it passes over.": lambda t: (-t.priority, t.pushed),
            "A task keeps its reward after it has run. Each push must start it again "
            "from its own priority, so leave `task.priority` as it is.": (
                lambda t: (-t.priority - t.waited_in_all, t.pushed)
            ),
            "Waiting is counted in pushes here. A newcomer's push is not a step, so "
            "count the calls of `pop`.": lambda t: (t.pushed - t.priority, t.pushed),
            "Equal scores must go to the earlier push, not the later.": (
                lambda t: (-t.priority - t.waited, -t.pushed)
            ),
            "Equal scores must go by the order of pushing, not by id.": (
                lambda t: (-t.priority - t.waited, t.id)
            ),
        }
    ),
    hints=[
        "Keep a list of `[score, task]` in the order of pushing. Each `pop` is a step.",
        "In `pop`, take out the first entry with the highest score, then add 1 to all "
        "the others. Give `max` a `key`, so that it never compares tasks.",
        "For the heap: all waiting tasks gain at the same rate, so their order never "
        "changes. What can you work out at the push that gives that order?",
    ],
    why="""
    A score is `priority + now - then`, where `now` counts all steps and `then` is that
    count at the push. `now` is the same for every task, so the highest score belongs
    to the smallest `then - priority`, which never changes and can go in a heap. New
    tasks get an ever larger `then`, so no stream of them with a given priority can
    keep an old task waiting for ever.
    """,
)
