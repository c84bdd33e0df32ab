"""A policy that favours the task that has run least."""

from functools import partial
from heapq import heappop, heappush

from coro.course.authoring import Exercise, say
from coro.course.lessons.lesson07.policies import TRIED, Rule, Work, labelled, recognise

MISTAKES: dict[str, Rule] = {
    say(
        "This is plain round robin: the steps make no difference. Does each task's "
        "own count grow with every step, is it kept while the task runs, and is it "
        "compared first?"
    ): lambda t: 0,
    say(
        "The task with the most steps runs, but it must be the one with the "
        "fewest. Is there a minus sign too many, or `max` for `min`?"
    ): lambda t: -t.had,
}
OTHERWISE = say(
    "Print each task's count in `pop`. Does it start at 0, and grow by 1 with "
    "each step of that task? Among equal counts, does the earliest push win, "
    "whatever the priority?"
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
        [Work("a", 2, 1), Work("b", 2, 5), Work("c", 2)],
    ),
    **TRIED,
    diagnose=partial(recognise, MISTAKES, OTHERWISE),
    hints=[
        "Every `pop` is one step for the task that it returns. Count there.",
        "The count must last while the task is out of the queue: keep a dictionary "
        "from `task.id` to steps.",
        "Start from `Priority`, and put the count where `-task.priority` was.",
    ],
    why="""
    This is `Priority` with another first item in the tuple. A task's count changes only
    while it is out of the heap, so no entry has an old count. A new task gets every
    step until it has had as many as the others, so a short task is soon done, and the
    policy never needs to know how long any task will be.
    """,
)
