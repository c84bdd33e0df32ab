from collections import Counter
from heapq import heappush

from answers import right, slip, wrong
from coro.course import lookup
from coro.course.lessons.lesson07.built import Line


class Least(Line):
    """Searches the queue. `min` takes the first of equals, which was pushed first."""

    def pop(self):
        task = min(self.tasks, key=self.key)
        self.tasks.remove(task)
        return task


@right("express_lane")
class OneLine(Least):
    def key(self, task):
        return task.priority <= 0


@wrong("express_lane", "must make no difference")
class StrictPriority(Least):
    def key(self, task):
        return -task.priority


@wrong("express_lane", "even 0.5")
class ExpressToTheFront(Line):
    def push(self, task):
        (self.tasks.appendleft if task.priority > 0 else self.tasks.append)(task)


@wrong("express_lane", "wrong after a `push`")
class CountsOneLane(OneLine):
    def __len__(self):
        return sum(task.priority > 0 for task in self.tasks)


@wrong("express_lane", "take out just the task")
class OnlyPeeks(OneLine):
    def pop(self):
        return min(self.tasks, key=self.key)


@right("fewest_steps")
class CountsOnTheTask(Least):
    def push(self, task):
        task.pushes = getattr(task, "pushes", 0) + 1
        self.tasks.append(task)

    def key(self, task):
        return task.pushes


@wrong("fewest_steps", "steps make no difference")
class StartsEachPushAtZero(CountsOnTheTask):
    def push(self, task):
        task.pushes = 0
        self.tasks.append(task)


# Of two tasks with equal counts, the older always reached that count first.
@right("fewest_steps")
class TiesById(CountsOnTheTask):
    def key(self, task):
        return task.pushes, task.id


@wrong("fewest_steps", "minus sign too many")
class KeepsTheMinus(CountsOnTheTask):
    def key(self, task):
        return -task.pushes


@wrong("fewest_steps", "compare two tasks")
class HasNoTieBreaker(CountsOnTheTask):
    def key(self, task):
        return task.pushes, task


@right("ageing")
class KeepsScores(Least):
    def __init__(self):
        super().__init__()
        self.waited = Counter()

    def key(self, task):
        return -task.priority - self.waited[task]

    def pop(self):
        task = super().pop()
        del self.waited[task]
        self.waited.update(self.tasks)
        return task


@wrong("ageing", "keeps its reward")
class RaisesThePriority(StrictPriority):
    def pop(self):
        task = super().pop()
        for other in self.tasks:
            other.priority += 1
        return task


@wrong("ageing", "earns nothing")
class NeverAges(Least):
    def key(self, task):
        return -task.priority


@wrong("ageing", "Print the scores")
class TiesToTheNewest(KeepsScores):
    def push(self, task):
        self.tasks.appendleft(task)


@right("weighted")
class CountsOnEachTask(Line):
    def push(self, task):
        task.steps = task.steps + 1 if task.state == "running" else 0
        if task.steps % task.priority:
            self.tasks.appendleft(task)
        else:
            self.tasks.append(task)


class Buggy(Line):
    used = 0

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


@wrong("weighted", "never ends")
class ResetsAtEveryPop(Buggy):
    def pop(self):
        self.used = 0
        return super().pop()


@wrong("weighted", "ended early")
class ResetsForANewcomer(Buggy):
    def push(self, task):
        if task.state != "running":
            self.used = 0
        super().push(task)


@wrong("weighted", "get turns of 2, 3")
class CountsFromOne(Buggy):
    used = 1


@wrong("express_lane", "no `return` with a value")
class LeavesLenBlank(Least):
    def key(self, task):
        return task.priority <= 0

    def __len__(self): ...


@wrong("ageing", "counted in pushes")
class AgesByPushes(Least):
    pushes = 0

    def push(self, task):
        self.pushes += 1
        task.pushed = self.pushes
        self.tasks.append(task)

    def key(self, task):
        return task.pushed - task.priority


@wrong("express_lane", "even 0.5")
class ExpressFromOne(Line):
    def pop(self):
        task = min(self.tasks, key=lambda task: task.priority < 1)
        self.tasks.remove(task)
        return task


@wrong("express_lane", "no `return` with a value")
class PopsNothing(list):
    push = list.append

    def pop(self):
        super().pop(0)


slip("express_lane", "> 0", ">= 0", "0 counts as express")
slip("express_lane", "task.priority", "self.priority", "belongs to `task`")
slip("fewest_steps", "return task", "return steps", "is not a task")
slip("fewest_steps", "heappop(self.heap)", "self.heap.pop()", "use both")
slip("ageing", "steps - task", "steps + task", "A low priority wins")
slip("weighted", "used < task", "used <= task", "one too many")
slip(
    "express_lane",
    "return lane.popleft()",
    "if self.express:\n            return lane.popleft()",
    "is not a task",
)
slip(
    "fewest_steps",
    "self.pushes, task",
    "(-task.priority, self.pushes), task",
    "whatever the priority",
)
slip(
    "express_lane",
    "self.ordinary = deque()",
    "self.ordinary = self.express",
    "name the same queue",
)
slip("express_lane", "lane.append", "self.ordinary.append", "plain round robin")
slip("express_lane", "> 0", "<= 0", "lanes swapped")
slip(
    "express_lane",
    "if self.express else",
    "if self.ordinary else",
    "item that is not there",
)
slip(
    "express_lane",
    "len(self.express) + len(self.ordinary)",
    "self.express + self.ordinary",
    None,
)
slip("fewest_steps", "self.steps.get(task.id, 0)", "task.count", None)
slip("fewest_steps", ".get(task.id, 0)", "[task.id]", "a task that is new")
slip("fewest_steps", "heappush(self.heap, ", "heappush(", None)
slip("fewest_steps", "steps, _, task", "steps, task", None)
slip(
    "express_lane",
    "len(self.express) + len(self.ordinary)",
    "len([self.express, self.ordinary])",
    "wrong after a `push`",
)
slip("ageing", "self.steps - task.priority", "self.steps", "Does each score start")
slip(
    "ageing",
    "self.steps - task.priority",
    "task.priority - self.steps",
    "The lowest score runs",
)
slip("ageing", "steps += 1", "steps -= 1", "Print the scores")
slip(
    "weighted",
    "self.used = 0\n            self.tasks",
    "self.tasks",
    "self.holder, self.used = task, 0",
    "self.holder = task",
    "leave behind",
)
slip(
    "weighted",
    "self.tasks.append(task)",
    "self.tasks.appendleft(task)",
    None,
)
slip(
    "weighted",
    "self.tasks.append(task)",
    "self.holder = None\n            self.tasks.append(task)",
    None,
)
slip("weighted", "self.used = 0\n            self.tasks", "self.tasks", None)


@wrong("express_lane", "share their tasks")
class LanesOfTheClass:
    express, others = [], []

    def push(self, task):
        (self.express if task.priority > 0 else self.others).append(task)

    def pop(self):
        return (self.express or self.others).pop(0)

    def __len__(self):
        return len(self.express) + len(self.others)


@wrong("ageing", "Print the scores")
class BestScoreStartsAtZero(Line):
    def push(self, task):
        self.tasks.append([task.priority, task])

    def pop(self):
        best, highest = self.tasks[0], 0
        for entry in self.tasks:
            if entry[0] > highest:
                best, highest = entry, entry[0]
            entry[0] += 1
        self.tasks.remove(best)
        return best[1]


class Priority(lookup("ageing").solution()):
    """Like the lesson's class of this name, it calls `heappop` for its subclasses."""


@wrong("ageing", "Print the scores")
class NewcomersHaveWaited(Priority):
    def push(self, task):
        self.pushes += 1
        since = self.steps if task.state == "running" else 0
        heappush(self.heap, (since - task.priority, self.pushes, task))


slip(
    "weighted",
    "task is not self.holder",
    "task.priority != self.holder",
    "= task, 0",
    "= task.priority, 0",
    "ended early",
)
