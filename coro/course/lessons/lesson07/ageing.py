"""A policy in which waiting earns priority."""

from functools import partial
from heapq import heappop, heappush

from coro.course.authoring import Exercise, say
from coro.course.lessons.lesson07.policies import TRIED, Rule, Work, labelled, recognise

MISTAKES: dict[str, Rule] = {
    say(
        "The priority makes no difference here. Does each score start from it?"
    ): lambda t: 0,
    say("A low priority wins here. Check the sign of the priority."): lambda t: (
        t.priority - t.waited
    ),
    say("The lowest score runs here, but it must be the highest."): lambda t: (
        t.priority + t.waited
    ),
    say(
        "Waiting earns nothing here. Does each `pop` really change the stored "
        "scores, or the count of steps that they depend on?"
    ): lambda t: -t.priority,
    say(
        "A task keeps its reward after it has run. Each push must start it again "
        "from its own priority."
    ): lambda t: -t.priority - t.waited_in_all,
    say(
        "Waiting is counted in pushes here. A new task's push is not a step, so "
        "count the calls of `pop`."
    ): lambda t: t.pushed - t.priority,
}
OTHERWISE = say(
    "Print the scores in `pop`. Does each start at the priority, and grow by 1 "
    "for each step of another task? Among equal scores, does the earliest push "
    "win?"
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
        [Work("a", 2, -5), Work("b", 2, -2)],
    ),
    **TRIED,
    diagnose=partial(recognise, MISTAKES, OTHERWISE),
    hints=[
        "Keep a list of `[score, task]` in the order of pushing. Each `pop` is a step.",
        "In `pop`, take out the first entry with the highest score, then add 1 to all "
        "the others. Give `max` a `key`, so that it never compares tasks.",
        "A heap works too. All waiting tasks gain at the same rate, so their order "
        "never changes. What can you work out at the push that gives that order?",
    ],
    why="""
    A score is `priority + now - then`, where `now` counts all steps and `then` is that
    count at the push. `now` is the same for every task, so the highest score belongs
    to the smallest `then - priority`, which never changes and can go in a heap. New
    tasks get an ever larger `then`, so no stream of them with a given priority can
    keep an old task waiting for ever.
    """,
)
