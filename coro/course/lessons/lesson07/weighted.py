"""A hunt for the count that one task's turn leaves to the next."""

from itertools import groupby, takewhile

from coro.course.authoring import Exercise, Miss
from coro.course.lessons.lesson06.step_order import describe, names, who
from coro.course.lessons.lesson07.built import Line
from coro.course.lessons.lesson07.policy_trial import (
    Work,
    labelled,
    order_of,
    probe,
    slip,
    trace,
)


def diagnose(miss: Miss) -> str | None:
    so_far = names(miss.expected_tags[: miss.index])
    if miss.kind != "differs":
        return slip(miss)
    if not so_far:
        return "A new task must join the back of the line. Where does `push` put it?"
    # With no task that ends early or arrives late, only the counting can be wrong.
    plain = order_of(miss.answer, [Work("a", 9, 3), Work("b", 9, 3)])
    turns = [len(list(steps)) for _, steps in groupby(plain)]
    if turns != [3] * 6:
        told = f"Two tasks of priority 3 get turns of {turns[:4]} steps."
        if turns[0] == 9:
            return (
                f"{told} That is too long. Is the count set to 0 at every step, or "
                "does it never grow?"
            )
        if turns[0] == 4:
            return (
                f"{told} That is one step too many. Print your count where you "
                "compare it. What is it after the first step of a turn?"
            )
        if turns[0] < 3:
            return (
                f"{told} That is too short. Where does the count start, and does a "
                "task go to the front while its turn lasts?"
            )
        if turns[0] > 4:
            return f"{told} Each should have 3. Does every step add 1 to the count?"
        return (
            f"{told} Only the first turn is right. Does the count start again at 0 for "
            "each turn?"
        )
    last = so_far[-1]
    earlier = so_far[: -len(list(takewhile(last.__eq__, reversed(so_far))))]
    if who(miss.actual_tag) == last:
        if any(len(earlier) < work.after <= miss.index for work in miss.case):
            return (
                "A new task arrived during that turn. Does its `push` restart the "
                "count?"
            )
        return "That turn went on after its last step. When is the count set to 0?"
    if who(miss.expected_tag) != last:
        return "New tasks, and a task whose turn is over, must join the back."
    ended = {work.name for work in miss.case if earlier.count(work.name) == work.steps}
    if earlier and earlier[-1] in ended:
        return (
            f"`{last}` still gets the count that `{earlier[-1]}` left when it ended. A "
            "task that ends is never pushed. How can you tell that another now runs?"
        )
    return "That turn ended early. What was the count when it began?"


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
    ),
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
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
