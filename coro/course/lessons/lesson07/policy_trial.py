"""Trying a learner's policy on some tasks, and recognising the rule that it follows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss
from coro.course.lessons.lesson06.step_order import names, noting
from coro.course.lessons.lesson07.built import Scheduler, Task
from coro.observe import Recorder, Trace
from coro.observe.wording import count as counted
from coro.requests import Steps


class Work(NamedTuple):
    name: str
    steps: int
    priority: float = 0
    after: int = 0  # it is spawned after this many steps, while others are still ready

    def __str__(self) -> str:
        priority = f", priority {self.priority}" if self.priority else ""
        late = f", spawned after step {self.after}" if self.after else ""
        return f"`{self.name}` ({counted(self.steps, 'step')}{priority}{late})"


Case = list[Work]


def labelled(*cases: Case) -> dict[str, Case]:
    return {", ".join(map(str, case)): case for case in cases}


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
    policy = answer()
    tasks: list[Task] = []
    for _ in play(policy, case, lambda w: noting(w.name, w.steps, log), tasks):
        ready, length = sum(not task.done for task in tasks), len(policy)
        rule = (
            "`pop` must take out the task that it returns."
            if length > ready
            else "`__len__` must count every task that was pushed and not yet popped."
        )
        log.require(
            length == ready,
            f"With {counted(ready, 'task')} ready, the policy's length was {length}. "
            + rule,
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
    id: int
    priority: float
    pushed: int  # larger for a later push
    had: int = 0  # steps
    waited: int = 0  # since its latest push
    waited_in_all: int = 0


Rule = Callable[[Seen], tuple[float, ...]]  # the task with the least value runs


def schedule(case: Case, rule: Rule) -> list[str]:
    """The order in which a rule runs the tasks."""
    pushes, steps = count(), {work.name: work.steps for work in case}
    ready: list[Seen] = []
    order: list[str] = []
    for step in range(sum(steps.values())):
        for id, work in enumerate(case, start=1):
            if work.after == step:
                ready.append(Seen(work.name, id, work.priority, next(pushes)))
        chosen = min(ready, key=rule)
        order.append(chosen.name)
        ready.remove(chosen)
        for other in ready:
            other.waited += 1
            other.waited_in_all += 1
        chosen.had, chosen.waited, chosen.pushed = chosen.had + 1, 0, next(pushes)
        if chosen.had < steps[chosen.name]:
            ready.append(chosen)
    return order


def slip(miss: Miss) -> str | None:
    """Explain the errors that any policy is prone to."""
    text = str(miss.error)
    if isinstance(miss.error, TypeError) and "not supported between" in text:
        return "A tie made Python compare two tasks. Put a count of pushes before them."
    if isinstance(miss.error, AttributeError) and "'state'" in text:
        return "`pop` must return the task itself, and nothing else."
    if "'NoneType' object cannot be interpreted as an integer" in text:
        return "`__len__` must return a number: how many tasks are ready."
    return None


def recognise(mistakes: Mapping[str, Rule]) -> Callable[[Miss], str | None]:
    """A diagnosis that gives the first mistaken rule with the answer's own schedule."""

    def diagnose(miss: Miss) -> str | None:
        order = names(miss.actual_tags)
        fits = (s for s, rule in mistakes.items() if schedule(miss.case, rule) == order)
        return slip(miss) or next(fits, None)

    return diagnose
