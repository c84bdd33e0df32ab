"""Trying a learner's policy on some tasks, and recognising the rule that it follows."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, count
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss, say
from coro.course.lessons.lesson06.step_order import describe, noting
from coro.course.lessons.lesson07.built import Scheduler, Task
from coro.course.lessons.slips import container_slip
from coro.observe import Recorder, Trace
from coro.observe.messages import counted, series
from coro.requests import Steps


class Work(NamedTuple):
    name: str
    steps: int
    priority: float = 0
    after: int = 0  # it is spawned after this many steps, while others are still ready

    def label(self) -> str:
        facts = [counted("{n} step", "{n} steps", self.steps)]
        if self.priority:
            facts.append(say("priority {priority}", priority=self.priority))
        if self.after:
            facts.append(say("spawned after step {n}", n=self.after))
        return say("`{name}` ({facts})", name=self.name, facts=series(facts))


Case = list[Work]


def labelled(*cases: Case) -> dict[str, Case]:
    return {series(map(Work.label, case)): case for case in cases}


def play(
    policy: Any, case: Case, make: Callable[[Work], Steps], tasks: list[Task]
) -> Iterator[None]:
    """Run the case, adding to `tasks` and pausing before each step and at the end."""
    scheduler = Scheduler(policy)
    for step in range(sum(work.steps for work in case)):
        for work in case:
            if work.after == step:
                tasks.append(scheduler.spawn(make(work), work.priority))
        yield
        scheduler.step()
    yield


def probe(answer: Any, case: Case, log: Log) -> None:
    unused, policy = answer(), answer()
    tasks: list[Task] = []
    shared = False
    for _ in play(policy, case, lambda w: noting(w.name, w.steps, log), tasks):
        shared |= len(unused) > 0
        ready, length = sum(not task.done for task in tasks), len(policy)
        log.require(
            length == ready,
            say(
                "The policy's length should be {ready}, the number of ready tasks, but "
                "it was {length}.",
                ready=ready,
                length=length,
            ),
        )
    # Only now, so that no task stays in a shared list for the next check to find.
    log.require(
        not shared,
        say("Two policies share their tasks. Make each list in `__init__`, on `self`."),
        tag="shared",
    )


def trace(answer: Any, case: Case) -> Trace:
    tasks: list[Task] = []
    # A learner's policy need not show its order, and a timeline does not ask for it.
    recorder = Recorder(ready=lambda: [task for task in tasks if not task.done])

    def make(work: Work) -> Any:
        return recorder.watch(noting(work.name, work.steps), work.name)

    for _ in play(answer(), case, make, tasks):
        pass
    return recorder.trace


@dataclass
class Seen:
    """All that a policy could know of a ready task."""

    name: str
    priority: float
    pushed: int  # larger for a later push
    had: int = 0  # steps
    waited: int = 0  # since its latest push
    waited_in_all: int = 0


# The task with the least value runs. Among equals, that is the first to be pushed.
Rule = Callable[[Seen], float]


def schedule(case: Case, rule: Rule) -> list[str]:
    """The order in which a rule runs the tasks."""
    pushes, steps = count(), {work.name: work.steps for work in case}
    ready: list[Seen] = []
    order: list[str] = []
    for step in range(sum(steps.values())):
        for work in case:
            if work.after == step:
                ready.append(Seen(work.name, work.priority, next(pushes)))
        chosen = min(ready, key=rule)
        order.append(chosen.name)
        ready.remove(chosen)
        for other in ready:
            other.waited += 1
            other.waited_in_all += 1
        chosen.had, chosen.waited = chosen.had + 1, 0
        if chosen.had < steps[chosen.name]:
            chosen.pushed = next(pushes)
            ready.append(chosen)
    return order


def slip(miss: Miss) -> str | None:
    """Explain the mistakes that any policy can make."""
    error = miss.error
    if miss.expected_tag == "shared":
        return None
    if "has no attribute 'state'" in str(error) and not miss.source.raised_at(error):
        return say("`pop` gave something that is not a task. What does it `return`?")
    if isinstance(error, KeyError):
        return say("That key is not in the dictionary. What about a task that is new?")
    return miscount(miss) if miss.kind == "rule" else container_slip(miss)


def miscount(miss: Miss) -> str:
    """Find the call after which the length of a policy is first wrong."""
    policy = miss.answer()
    lines = [each for each in vars(policy).values() if isinstance(each, list | deque)]
    if any(one is other for one, other in combinations(lines, 2)):
        return say("Two of your attributes name the same queue. Make one for each.")
    for id, work in enumerate(miss.case, start=1):
        policy.push(Task(id, noting("", 1), work.priority))
        if policy.__len__() != id:
            return say(
                "The length is wrong after a `push` with priority {priority}. Does "
                "each policy start with empty lists of its own, is the task stored "
                "once, and does `__len__` add up all the tasks?",
                priority=work.priority,
            )
    return say(
        "New tasks are counted correctly. Does `pop` take out just the task that it "
        "returns, does `__len__` count only those that are left, and is a task that "
        "has run put back once?"
    )


# Several rules can give the same order in one small case.
TRIALS = (
    [Work("a", 3, 1), Work("b", 3, 1), Work("c", 3), Work("d", 3)],
    [
        Work("a", 3),
        Work("b", 3, 2),
        Work("c", 3, 5),
        Work("d", 2, 0.5),
        Work("e", 2, -1),
    ],
    [Work("a", 6, 1), Work("b", 4, 3, 2), Work("c", 4, 0, 3), Work("d", 3, 2, 7)],
)


def order_of(answer: Any, case: Case) -> list[str]:
    """The order in which an answer runs the tasks."""
    return [case[id - 1].name for id in trace(answer, case).order]


def recognise(mistakes: Mapping[str, Rule], otherwise: str, miss: Miss) -> str | None:
    """Name a mistaken rule only if the answer always follows it."""
    if (told := slip(miss)) or miss.kind != "differs":
        return told
    cases = [miss.case, *TRIALS]
    orders = [order_of(miss.answer, case) for case in cases]
    for told, rule in mistakes.items():
        if [schedule(case, rule) for case in cases] == orders:
            return told
    mentions = miss.source.mentions
    inherits_a_heap = any(base.__name__ == "Priority" for base in miss.answer.__mro__)
    if mentions("heappop") != mentions("heappush", "heapify") and not inherits_a_heap:
        return say("A list is a heap only if you use both `heappush` and `heappop`.")
    return otherwise


# The fields that the exercise of every policy has.
TRIED: dict[str, Any] = {"probe": probe, "describe": describe, "trace": trace}
