"""A system call that reorders more of the queue than it should."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson08.built import GIVEN
from coro.course.lessons.lesson08.scenes import Scene, diagnose_call, perform


def probe(answer: Any, scene: Scene, log: Log) -> None:
    moved, queue = perform(answer(scene.argument), scene, log)
    log.value("the ready queue, ahead of the caller,", queue)
    log.value("the answer", moved)


def diagnose(miss: Miss) -> str | None:
    scene, source, error = miss.case, miss.source, miss.error
    ready = scene.argument in scene.ready
    if isinstance(error, AttributeError) and type(error.obj) is int:
        return "The ready queue must hold tasks, not ids. Which does your code use?"
    if told := diagnose_call(miss):
        return told
    if isinstance(error, KeyError):
        return "An unknown id is not in `scheduler.tasks`. `get` gives `None` for it."
    if not ready:
        if miss.kind == "differs" and miss.index:
            return "The queue is right, but the answer in this case must be `False`."
        return (
            "Only a task in the ready queue can be moved. For any other, change "
            "nothing and answer `False`. Do you test for that first?"
        )
    if isinstance(error, ValueError):
        return (
            "That is not in the queue. Is it the chosen `Task`, and is it still there?"
        )
    if miss.kind != "differs":
        return None
    if miss.index:
        if miss.actual is False:
            return (
                "This task is ready, but your code answers `False`. What does your "
                "test look for, and is it the right way round?"
            )
        return "The queue is right. Does `handle` return `True` in this case?"
    if scene.caller in miss.actual:
        return "`task` is the caller, and `step` puts it back. Move the chosen task."
    if len(miss.actual) > len(miss.expected):
        return "A task is in the queue twice. Take it out of its old place."
    if len(miss.actual) < len(miss.expected):
        return "A task has left the queue, and will never run again. Is it put back?"
    if miss.actual[0] == scene.argument:
        return (
            "The chosen task is first, but another has lost its place. Move just one."
        )
    if source.has("_.append(_)") and not source.mentions("appendleft", "popleft"):
        return "`append` adds at the back. The next task to run is at the left."
    return "The chosen task is not at the front. Where does your code put it, and when?"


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
