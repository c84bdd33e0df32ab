"""A hunt for the count that one task's turn leaves to the next."""

from itertools import dropwhile, groupby

from coro.course.authoring import Exercise, Miss, say
from coro.course.lessons.lesson07.built import Line
from coro.course.lessons.lesson07.policies import TRIED, Work, labelled, order_of, slip
from coro.observe.messages import series, together

# By the length of a first turn that should be 3 steps, of a task that takes 9.
QUESTIONS = {
    3: say("The first is right. What does one turn leave behind for the next?"),
    4: say("That is one too many. At which count should the turn end?"),
    9: say("The turn never ends. Does your count grow, or start again at each step?"),
}


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return slip(miss)
    # With no task that ends early or arrives late, only the counting can be wrong.
    plain = order_of(miss.answer, [Work("a", 9, 3), Work("b", 9, 3)])
    turns = [len(list(steps)) for _, steps in groupby(plain)]
    if turns != [3] * 6:
        told = say(
            "Two tasks of priority 3 get turns of {turns} steps.",
            turns=series(map(str, turns[:4])),
        )
        return together(told, QUESTIONS[turns[0]]) if turns[0] in QUESTIONS else told
    name, so_far = miss.expected_tag, miss.expected_tags[: miss.index]
    earlier = list(dropwhile(lambda each: each == name, reversed(so_far)))
    if so_far[-1:] == [name] and any(
        earlier[:1] == [w.name] and earlier.count(w.name) == w.steps for w in miss.case
    ):
        return say(
            "The turn of `{name}` ended early, just after `{other}` was done. A task "
            "that is done is never pushed. How can you tell that another now runs?",
            name=name,
            other=earlier[0],
        )
    return None


WEIGHTED = Exercise(
    "weighted",
    stub="""
    class Weighted(Line):
        def __init__(self):
            super().__init__()
            self.used = 0  # steps of the present turn

        def push(self, task):
            if task.state != "running":
                self.tasks.append(task)
                return
            self.used += 1
            if self.used < task.priority:
                self.tasks.appendleft(task)
            else:
                self.used = 0
                self.tasks.append(task)
    """,
    code="""
    class Weighted(Line):
        def __init__(self):
            super().__init__()
            self.used = 0  # steps of the present turn
            self.holder = None  # whose turn it is

        def push(self, task):
            if task.state != "running":
                self.tasks.append(task)
                return
            if task is not self.holder:
                self.holder, self.used = task, 0
            self.used += 1
            if self.used < task.priority:
                self.tasks.appendleft(task)
            else:
                self.used = 0
                self.tasks.append(task)
    """,
    given={"Line": Line},
    cases=labelled(
        [Work("a", 4, 2), Work("b", 2, 1)],
        [Work("a", 2, 3), Work("b", 3, 2), Work("c", 2, 1)],
        [Work("a", 5, 3), Work("b", 2, 1, after=2)],
        [Work("a", 6, 2), Work("b", 2, 1, after=2)],
        [Work("a", 3, 4), Work("b", 5, 3), Work("c", 3, 2), Work("d", 4, 3, 4)],
        [Work("a", 2, 3), Work("b", 4, 3), Work("c", 1, 1)],
    ),
    **TRIED,
    diagnose=diagnose,
    hints=[
        "Look at the task that ran just before the short turn. How did its turn end?",
        "The scheduler does not push a task that is done. What is `used` then?",
        "Remember whose turn `used` is counting, and start again when another task "
        "runs.",
    ],
    why="""
    `used` went back to 0 only when a turn ran out. But a turn also ends when its task
    does, and the policy is never told of that, since a task that is done is not pushed.
    The next task began with that count. Remembering whose turn is being counted covers
    every way in which a turn can end.
    """,
)
