"""Three system calls for the learner to write or repair."""

import inspect
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.exercises.lesson08.built import GIVEN, GetPid, Scheduler, Task, Wait
from coro.requests import Steps, is_syscall


class Scene(NamedTuple):
    """A scheduler at the moment of a call, by task id."""

    caller: int
    ready: tuple[int, ...] = ()
    blocked: tuple[int, ...] = ()
    argument: int = 0


def checked(call: Any, log: Log) -> Any:
    log.require(is_syscall(call), "Only a subclass of `SysCall` is carried out.")
    log.require(
        not inspect.isgeneratorfunction(call.handle),
        "`handle` is a plain method that the scheduler calls, so it cannot yield.",
    )
    return call


def idle() -> Steps:
    yield


def perform(call: Any, scene: Scene, log: Log) -> tuple[Any, list[int]]:
    """Make the call in that scene. Gives the answer, and the other ids in line."""

    def ask() -> Steps:
        yield checked(call, log)

    scheduler = Scheduler()
    for id in sorted((scene.caller, *scene.ready, *scene.blocked)):
        scheduler.tasks[id] = Task(id, ask() if id == scene.caller else idle())
    tasks = dict(scheduler.tasks)
    caller = tasks[scene.caller]
    scheduler.ready += [caller, *(tasks[id] for id in scene.ready)]
    scheduler.blocked = {tasks[id]: caller for id in scene.blocked}
    scheduler.step()
    log.require(
        scheduler.tasks == tasks,
        "The call changed `scheduler.tasks`, but no task has started or ended.",
    )
    return caller.send_value, [task.id for task in scheduler.ready][:-1]


def probe_others(answer: Any, scene: Scene, log: Log) -> None:
    ids, queue = perform(answer(), scene, log)
    log.value("the answer", ids)
    log.value("the ready queue", queue)


def diagnose_others(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if miss.index:
        return "`Others` only looks. It should leave the ready queue as it is."
    if miss.actual is None:
        return (
            "The answer is what `handle` returns. `step` stores that in `send_value`, "
            "over anything that you put there."
        )
    if not isinstance(miss.actual, list):
        return "The answer should be a list."
    if not all(isinstance(each, int) for each in miss.actual):
        return "Answer with ids, not with `Task` objects."
    if miss.case.caller in miss.actual:
        return "The caller is in the table too. Leave out `task.id`."
    if sorted(miss.actual) == miss.expected:
        return "The right ids, in the wrong order. Put the smallest first."
    return "A blocked task is live, but not in the queue. Look in `scheduler.tasks`."


OTHER_TASKS = Exercise(
    "other_tasks",
    code="""
    class Others(SysCall):
        def handle(self, task, scheduler):
            return sorted(id for id in scheduler.tasks if id != task.id)
    """,
    given=GIVEN,
    cases={
        "task 1, alone": Scene(1),
        "task 2 asks; 1 and 4 are ready": Scene(2, (1, 4)),
        "task 2 asks; the queue holds 5, 1, 3": Scene(2, (5, 1, 3)),
        "task 3 asks; 7 is ready, and 1 is blocked": Scene(3, (7,), (1,)),
    },
    probe=probe_others,
    diagnose=diagnose_others,
    hints=[
        "`handle` is given the caller as `task`. What it returns is the answer.",
        "The scheduler has two collections of tasks. Which holds the blocked ones too?",
    ],
    why="""
    `scheduler.tasks` holds every live task, whether it is ready, blocked or making
    this very call, so only the caller has to be left out. The ready queue would miss
    the blocked ones. The answer is a new list, so the caller can do what it likes with
    it and the scheduler's table is safe.
    """,
)


def probe_hand_over(answer: Any, scene: Scene, log: Log) -> None:
    moved, queue = perform(answer(scene.argument), scene, log)
    log.value("the ready queue, ahead of the caller,", queue)
    log.value("the answer", moved)


def diagnose_hand_over(miss: Miss) -> str | None:
    scene = miss.case
    if scene.argument not in scene.ready:
        return (
            "Only a task in the ready queue can be moved. For any other, say `False`."
        )
    if miss.kind != "differs":
        return None
    if miss.index:
        return "The queue is right. Now return `True`."
    if len(miss.actual) > len(miss.expected):
        return "A task is in the queue twice. Take it out of its old place."
    if len(miss.actual) < len(miss.expected):
        return "A task has dropped out of the queue, and will never run again."
    if miss.actual[0] != scene.argument:
        return "The next task to run is the one at the left: use `appendleft`."
    return (
        "The chosen task is first, but another has lost its place. Move just the one."
    )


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
        "`HandOver(9)`, an unknown id": Scene(1, (2,), argument=9),
        "`HandOver(1)`, made by task 1": Scene(1, (2,), argument=1),
        "`HandOver(3)` while 3 is blocked": Scene(1, (2,), (3,), argument=3),
        "`HandOver(3)` on the queue 2, 3, 4": Scene(1, (2, 3, 4), argument=3),
        "`HandOver(2)` on the queue 5, 1, 2, 6": Scene(4, (5, 1, 2, 6), argument=2),
    },
    probe=probe_hand_over,
    diagnose=diagnose_hand_over,
    hints=[
        "Run the loop by hand on the queue 2, 3, 4 with `HandOver(3)`. Task 2 was "
        "ahead of task 4. Is it still?",
        "A deque can `remove` an item from anywhere, and `appendleft` one.",
    ],
    why="""
    The loop turned the queue like a wheel. That brought the chosen task to the front,
    but sent all who were ahead of it to the back, so the tasks that had waited longest
    lost their turn. Taking one task out and putting it in front disturbs nobody else.
    The same slip in a `Kill` reorders the queue at every kill.
    """,
)


def probe_exec(answer: Any, neighbour: bool, log: Log) -> None:
    def new() -> Steps:
        log.event("the new generator started")
        log.value("the id that the new generator has", (yield GetPid()))
        return "bread"

    def old() -> Steps:
        yield checked(answer(new()), log)
        log.event("the old generator went on")

    def waiter() -> Steps:
        log.event("the other task had its turn")
        log.value("what the waiter gets", (yield Wait(task)))

    scheduler, first = Scheduler(), old()
    task = scheduler.spawn(first)
    if neighbour:
        scheduler.spawn(waiter())
    scheduler.step()
    closed = inspect.getgeneratorstate(first) == "GEN_CLOSED"
    log.value("the old generator", "closed" if closed else "paused")
    log.require(
        scheduler.ready.count(task) <= 1,
        "The task is in the ready queue twice. `step` puts the caller back by itself.",
    )
    scheduler.run()
    log.value("the task's result", task.result)


def diagnose_exec(miss: Miss) -> str | None:
    if miss.what == "the old generator" and miss.kind == "differs":
        return "Close the old generator, so that its `finally` blocks run now."
    if "just-started" in str(miss.error):
        return (
            "The answer goes to whichever generator the task resumes next. That is the "
            "new one, which can be sent only `None`."
        )
    if "id that" in miss.what and miss.kind == "differs":
        return "`spawn` makes another task. Give the caller's own `Task` the generator."
    if miss.kind in ("differs", "missing"):
        return (
            "Put the new generator in `task.coroutine`, and leave the rest to `step`."
        )
    return None


EXEC_CALL = Exercise(
    "exec_call",
    code="""
    class Exec(SysCall):
        def __init__(self, coroutine):
            self.coroutine = coroutine

        def handle(self, task, scheduler):
            task.coroutine.close()
            task.coroutine = self.coroutine
    """,
    given=GIVEN,
    cases={
        "task 1 makes the call, alone": False,
        "task 1 makes the call, and task 2 waits for it": True,
    },
    probe=probe_exec,
    diagnose=diagnose_exec,
    hints=[
        "The id, the place in the table and the waiters all belong to the `Task`. Only "
        "one of its attributes has to change.",
        "Close `task.coroutine`, then replace it. What may the first `send` to a "
        "generator carry?",
    ],
    why="""
    A task and its generator are two things. The scheduler and the waiters hold the
    `Task`, so none of them notices when its generator is swapped. `handle` returns
    `None` because the answer is sent to the new generator, which has not started. As in
    Unix, an `exec` that works never comes back to its caller.
    """,
)
