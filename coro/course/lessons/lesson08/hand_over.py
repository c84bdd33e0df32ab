"""A system call that reorders more of the queue than it should."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson08.built import GIVEN
from coro.course.lessons.lesson08.scenes import Scene, diagnose_call, perform


def probe(answer: Any, scene: Scene, log: Log) -> None:
    moved, queue = perform(answer(scene.argument), scene, log)
    log.value(say("the ready queue ahead of the caller"), queue)
    log.value(say("the answer"), moved, tag="answer")


def diagnose(miss: Miss) -> str | None:
    scene = miss.case
    if miss.kind == "rule" or miss.expected_tag == "answer":
        return None
    if told := diagnose_call(miss):
        return told
    if scene.argument not in scene.ready:
        return say(
            "Only a task in the ready queue can be moved. For any other id, even an "
            "unknown one, change nothing and answer `False`. Do you test for that "
            "first?"
        )
    if miss.kind != "differs":
        return None
    if scene.caller in miss.actual and miss.source.has("_.appendleft(task)"):
        return say("`task` is the caller. Which task should go to the front?")
    if miss.actual.count(scene.argument) > 1:
        return say("A task is in the queue twice. Take it out of its old place.")
    if miss.actual[:1] == [scene.argument] and scene.caller not in miss.actual:
        return say(
            "The chosen task is first, but another has lost its place. Move just one."
        )
    return None


HAND_OVER = Exercise(
    "hand_over",
    code="""
    class HandOver(SysCall):
        def __init__(self, id):
            self.id = id

        def handle(self, task, scheduler):
            chosen = scheduler.tasks.get(self.id)
            if chosen not in scheduler.ready:
                return False
            scheduler.ready.remove(chosen)
            scheduler.ready.appendleft(chosen)
            return True
    """,
    stub="""
    class HandOver(SysCall):
        def __init__(self, id):
            self.id = id

        def handle(self, task, scheduler):
            chosen = scheduler.tasks.get(self.id)
            if chosen not in scheduler.ready:
                return False
            while scheduler.ready[0] is not chosen:
                scheduler.ready.append(scheduler.ready.popleft())
            return True
    """,
    given=GIVEN,
    cases={
        "`HandOver(2)` on the queue 2": Scene(1, (2,), argument=2),
        "`HandOver(3)` on the queue 2, 3": Scene(1, (2, 3), argument=3),
        "`HandOver(9)`, an unknown id": Scene(1, (2, 4), argument=9),
        "`HandOver(1)`, made by task 1": Scene(1, (2, 4), argument=1),
        "`HandOver(3)` while 3 is blocked": Scene(1, (2, 4), (3,), argument=3),
        "`HandOver(3)` on the queue 2, 3, 4": Scene(1, (2, 3, 4), argument=3),
        "`HandOver(2)` on the queue 5, 1, 2, 6": Scene(4, (5, 1, 2, 6), argument=2),
        "`HandOver(9)` on an empty queue": Scene(1, argument=9),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Run the loop by hand on the queue 2, 3, 4 with `HandOver(3)`. Task 2 was "
        "ahead of task 4. Is it still?",
        "A deque can `remove` an item from anywhere, and `appendleft` one.",
    ],
    why="""
    The loop turned the queue like a wheel. That brought the chosen task to the front,
    but sent all who were ahead of it to the back, so the tasks that had waited longest
    lost their turn. Taking one task out and putting it in front moves no other task.
    The same mistake in a `Kill` reorders the queue at every kill.
    """,
)
