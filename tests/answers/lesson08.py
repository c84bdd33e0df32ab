import coro
from answers import right, slip, wrong
from coro.course.lessons.lesson08.built import Fork, SysCall, Wait


@right("other_tasks")
class ReadyAndBlocked(SysCall):
    def handle(self, task, scheduler):
        return sorted(each.id for each in [*scheduler.ready, *scheduler.blocked])


@wrong("other_tasks", "blocked task is live")
class OnlyTheQueue(SysCall):
    def handle(self, task, scheduler):
        return sorted(each.id for each in scheduler.ready)


@wrong("other_tasks", "The caller is in your answer")
class WithTheCaller(SysCall):
    def handle(self, task, scheduler):
        return list(scheduler.tasks)


@wrong("other_tasks", "no `return` with a value")
class SetsSendValue(SysCall):
    def handle(self, task, scheduler):
        task.send_value = [id for id in scheduler.tasks if id != task.id]


@wrong("other_tasks", None)
class GivesTasks(SysCall):
    def handle(self, task, scheduler):
        return [each for each in scheduler.tasks.values() if each is not task]


@wrong("other_tasks", "changed `scheduler.tasks`")
class DeletesTheCaller(SysCall):
    def handle(self, task, scheduler):
        others = scheduler.tasks
        del others[task.id]
        return sorted(others)


@wrong("other_tasks", "cannot yield")
class YieldsTheAnswer(SysCall):
    def handle(self, task, scheduler):
        yield [id for id in scheduler.tasks if id != task.id]


@right("fork_join")
def waits_backwards(coroutines):
    children = []
    while coroutines:
        children.append((yield Fork(coroutines.pop(0))))
    for child in reversed(children):
        if not child.done:
            yield Wait(child)
    return [child.result for child in children]


@wrong("fork_join", "one after another")
def one_at_a_time(coroutines):
    results = []
    for coroutine in coroutines:
        child = yield Fork(coroutine)
        results.append((yield Wait(child)))
    return results


@wrong("fork_join", "no `yield` before it")
def does_not_yield_the_wait(coroutines):
    children = []
    for coroutine in coroutines:
        children.append((yield Fork(coroutine)))
    for child in children:
        Wait(child)
    return [child.result for child in children]


@wrong("fork_join", "it is polling")
def polls(coroutines):
    children = []
    for coroutine in coroutines:
        children.append((yield Fork(coroutine)))
    while not all(child.done for child in children):
        yield
    return [child.result for child in children]


@wrong("fork_join", "takes the child's `Task`")
def waits_for_the_generator(coroutines):
    for coroutine in coroutines:
        yield Fork(coroutine)
    results = []
    for coroutine in coroutines:
        results.append((yield Wait(coroutine)))
    return results


class WithId(SysCall):
    def __init__(self, id):
        self.id = id


@right("hand_over")
class StableSort(WithId):
    def handle(self, task, scheduler):
        queue = sorted(scheduler.ready, key=lambda each: each.id != self.id)
        scheduler.ready = type(scheduler.ready)(queue)
        return any(each.id == self.id for each in queue)


@wrong("hand_over", "in the queue twice")
class LeavesACopy(WithId):
    def handle(self, task, scheduler):
        chosen = scheduler.tasks.get(self.id)
        if chosen not in scheduler.ready:
            return False
        scheduler.ready.appendleft(chosen)
        return True


@wrong("hand_over", "lost its place")
class Swaps(WithId):
    def handle(self, task, scheduler):
        ready, chosen = scheduler.ready, scheduler.tasks.get(self.id)
        if chosen not in ready:
            return False
        ready[ready.index(chosen)], ready[0] = ready[0], chosen
        return True


@wrong("hand_over", "Only a task in the ready queue")
class TrustsTheTable(WithId):
    def handle(self, task, scheduler):
        if self.id not in scheduler.tasks:
            return False
        scheduler.ready.remove(scheduler.tasks[self.id])
        scheduler.ready.appendleft(scheduler.tasks[self.id])
        return True


class WithCoroutine(SysCall):
    def __init__(self, coroutine):
        self.coroutine = coroutine


@right("exec_call")
class SwapsThenCloses(WithCoroutine):
    def handle(self, task, scheduler):
        old, task.coroutine = task.coroutine, self.coroutine
        return old.close()


@wrong("exec_call", "can be sent only `None`")
class AnswersTrue(WithCoroutine):
    def handle(self, task, scheduler):
        task.coroutine.close()
        task.coroutine = self.coroutine
        return True


@wrong("exec_call", "Close the old generator")
class LeavesItOpen(WithCoroutine):
    def handle(self, task, scheduler):
        task.coroutine = self.coroutine


@wrong("exec_call", "makes another task")
class Spawns(WithCoroutine):
    def handle(self, task, scheduler):
        task.coroutine.close()
        scheduler.spawn(self.coroutine)


@wrong("exec_call", "in the ready queue twice")
class QueuesItself(WithCoroutine):
    def handle(self, task, scheduler):
        task.coroutine.close()
        task.coroutine = self.coroutine
        scheduler.ready.append(task)


@wrong("fork_join", "Use your own")
def uses_the_calls_of_coro(coroutines):
    children = []
    for coroutine in coroutines:
        children.append((yield coro.fork(coroutine)))
    results = []
    for child in children:
        results.append((yield coro.wait(child)))
    return results


@wrong("fork_join", "only asks")
def does_not_yield_the_fork(coroutines):
    results = []
    for child in [Fork(coroutine) for coroutine in coroutines]:
        results.append((yield Wait(child)))
    return results


@wrong("hand_over", "changed `scheduler.blocked`")
class UnblocksAndRefuses(SysCall):
    def __init__(self, id):
        self.id = id

    def handle(self, task, scheduler):
        chosen = scheduler.tasks.get(self.id)
        scheduler.blocked.pop(chosen, None)
        if chosen not in scheduler.ready:
            return False
        scheduler.ready.remove(chosen)
        scheduler.ready.appendleft(chosen)
        return True


OTHERS = "sorted(id for id in scheduler.tasks if id != task.id)"
slip("other_tasks", "(SysCall)", "", "Only a subclass")
slip("other_tasks", "scheduler.tasks", "self.tasks", "belongs to `scheduler`")
slip("other_tasks", "id != task.id", "id.id != task.id", "An id was used as a task")
slip("other_tasks", "id != task.id", "id > task.id", None)
slip("other_tasks", "return sorted", "return tuple", "always a list")
slip("other_tasks", OTHERS, "sorted(scheduler.ready)", None)
slip("other_tasks", OTHERS, "[t.id for t in scheduler.ready]", None)
slip(
    "other_tasks",
    OTHERS,
    "sorted(scheduler.ready.pop().id for _ in list(scheduler.ready))",
    "only looks",
)
slip("fork_join", "Fork(coroutine)", "Fork(coroutine())", "is a generator already")
slip("fork_join", "Fork(coroutine)", "Fork(coroutines)", None)
slip("fork_join", "in coroutines", "in reversed(coroutines)", "should become a child")
slip("fork_join", "Wait(child)", "Wait(children[0])", None)
slip("fork_join", "Wait(child))", "Wait(child)).result", None)
slip("hand_over", "return False", "return None", None)
slip("hand_over", "appendleft", "append", None)
slip("hand_over", "scheduler.ready.appendleft(chosen)", "pass", None)
slip("exec_call", "task.coroutine.close", "task.close", "a method of `task.coroutine`")
slip("exec_call", "task.coroutine =", "task.generator =", "then holds")
slip("exec_call", "self.coroutine =", "Exec.coroutine =", "then holds")
slip(
    "exec_call",
    "close()",
    "close()\n        scheduler.end(task)\n        scheduler.tasks[task.id] = task",
    "should go on waiting",
)


slip(
    "fork_join",
    "children.append((yield Fork(coroutine)))",
    "child = yield Fork(coroutine)\n        children.append(child)",
    "for child in",
    "for task in",
    "that of the last child",
)
slip(
    "fork_join",
    "children.append((yield Fork(coroutine)))",
    "call = Fork(coroutine)\n        children.append((yield call))",
    "return results",
    "return results[::-1]",
    None,
)


slip(
    "other_tasks",
    "sorted(id for id in scheduler.tasks if id != task.id)",
    "list(set(scheduler.tasks) - {task.id})",
    None,
)
slip(
    "hand_over",
    "if chosen not",
    "if scheduler.ready[0] is chosen:\n            return True\n        if chosen not",
    "Only a task in the ready queue",
)
slip(
    "hand_over",
    "scheduler.ready.appendleft(chosen)",
    "scheduler.ready = [chosen, *scheduler.ready]",
    "must stay a `deque`",
)
slip(
    "other_tasks",
    "id != task.id",
    "scheduler.tasks[id] in scheduler.ready",
    "blocked task is live",
)
slip(
    "fork_join",
    "children = []",
    "children = yield from [Fork(c) for c in coroutines]",
    "in coroutines:",
    "in []:",
    None,
)
