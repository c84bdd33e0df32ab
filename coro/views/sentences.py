"""A few plain sentences for each step of a trace."""

import math

from coro.observe import wording
from coro.observe.messages import counted, say, together
from coro.observe.queues import apply_splices
from coro.observe.trace import ENDED, Change, Stack, Step, TaskState, Trace
from coro.views.prose import Names, code, moment

LONGEST_QUOTED_PRINT = 40


def sentences(trace: Trace) -> list[str]:
    """Marked text (see `prose`): one for the start, then one for each step."""
    narrator = Narrator(trace)
    told = [narrator.opening(), *map(narrator.tell, trace.steps)]
    if trace.deadlock:
        end = say("No task can ever run again: this is a deadlock.")
        told[-1] = together(told[-1], end)
    return told


def waiting_until(change: Change, names: Names) -> str:
    """What a blocked task waits for, and the deadline of a timeout that ends that."""
    if not (wait := change.wait):
        return ""
    if wait.until is not None:
        words = say("sleeps until time {time}", time=moment(wait.until))
    else:
        words = say("waits for {what}", what=names.marked(wording.awaited(wait)))
    if wait.deadline is None or wait.deadline >= (wait.until or math.inf):
        return words
    return say(
        "{wait} (timeout at time {time})", wait=words, time=moment(wait.deadline)
    )


class Narrator:
    """Tells the steps of a trace, in order, and keeps up with what they change.

    A step's first sentence names its task, and those that follow say "it".
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.names = Names(trace)
        self.queue = list(trace.initial_queue)
        self.states = {change.task: change for change in trace.initial}
        self.stacks = {task.id: task.stack for task in trace.tasks}

    def opening(self) -> str:
        if not self.trace.tasks:
            return say("There is nothing to run.")
        if self.trace.earlier.steps:
            return say("The run began earlier. These are its latest steps.")
        # A task with no code of the program's has no frame by which to tell.
        seen = {id for id in self.states if self.stacks[id].depth}
        if seen - unstarted(self.trace):
            return say("The recording begins here.")
        if self.trace.queue == "ordered" and len(self.queue) > 1:
            return say(
                "Nothing has run yet. {task} is at the front of the queue.",
                task=self.names.task(self.queue[0]),
            )
        if len(self.states) == 1:
            return say(
                "{task} has been created, but none of its code has run yet.",
                task=self.names.task(next(iter(self.states))),
            )
        return say("Nothing has run yet.")

    def tell(self, step: Step) -> str:
        woken = [
            change
            for change in step.before
            if change.state == "ready" and self._state(change.task) == "blocked"
        ]
        told = self._lull(woken, step)
        self.states.update((change.task, change) for change in step.before)
        apply_splices(self.queue, step.queue)
        changes = {change.task: change for change in step.changes}
        # A chosen run can end a task's wait before it has another step to tell that in.
        own = [change for change in step.changes if change.task == step.task]
        roused = self.trace.asyncio and [c.state for c in own] == ["blocked", "ready"]
        left = own[0] if roused else own[-1]
        told += self._entry(step, [change.task for change in woken] == [step.task])
        told += [self._forks(step), self._kills(step, changes), self._exit(step, left)]
        told.append(self._place(step, left))
        told += [self.names.marked(wording.remark(each)) for each in step.remarks]
        told += self._news(step, changes)
        if roused:
            task = self.names.task(step.task)
            told.append(say("Then the wait of {task} ended.", task=task))
        self.states.update(changes)
        self.stacks[step.task] = step.stack
        # A plain string lets go of its pieces, of which a long run has very many.
        return str(together(*told))

    def _lull(self, woken: list[Change], step: Step) -> list[str]:
        """Who woke between the last step and this one."""
        groups: dict[tuple[str, bool], list[int]] = {}
        for change in woken:
            time, rested = "", False
            if (until := self.states[change.task].until) is not None:
                is_real = self.trace.clock == "real"
                slack = 0.02 if is_real else 1e-6
                cancelled = step.cause and step.task == change.task
                early = cancelled or change.time < until - slack
                # A real clock moves a little between two that wake together.
                time = moment(woken[0].time if is_real else change.time)
                rested = not (self.trace.asyncio and early)
            groups.setdefault((time, rested), []).append(change.task)
        told: list[str] = []
        for (time, rested), ids in groups.items():
            holes = {"time": time, "tasks": self.names.tasks(ids)}
            if rested:
                told.append(say("At time {time}, {tasks} woke.", **holes))
            elif time:
                told.append(say("At time {time}, {tasks} stopped waiting.", **holes))
            else:
                told.append(say("{tasks} stopped waiting.", **holes))
        return told

    def _entry(self, step: Step, is_named: bool) -> list[str]:
        """What went into the task, where it went, and what it printed."""
        task, move = self.names.task(step.task), self._move(step)
        lines = step.printed.removesuffix("\n").split("\n") if step.printed else []
        text = lines[0].strip() if len(lines) == 1 else ""
        if len(text) > LONGEST_QUOTED_PRINT or not text.replace("\t", "").isprintable():
            text = ""
        holes = {"task": task, "text": code(text), "value": code(step.sent)}
        first: str
        if step.ran_dry:
            first = say("{task} found that there are no more values.", **holes)
        elif step.way == "throw":
            who = self.names.who(step.task)
            first = self.names.marked(wording.thrown(code(step.sent), who, step.cause))
        elif step.way == "close":
            first = say("Closing {task} raised `GeneratorExit` inside it.", **holes)
        elif step.way == "start":
            if text and not move:
                return [say("{task} started and printed {text}.", **holes)]
            first = say("{task} started.", **holes)
        elif has_value(step.sent):
            first = say("{task} received {value}.", **holes)
        elif is_named:
            first = ""
        elif text and not move:
            return [say("{task} printed {text}.", **holes)]
        else:
            first = say("{task} resumed.", **holes)
        if text:
            return [first, move, say("It printed {text}.", **holes)]
        many = counted("It printed {n:,} line.", "It printed {n:,} lines.", len(lines))
        return [first, move, many if lines else ""]

    def _move(self, step: Step) -> str:
        """Into a generator that the task calls, or back out of one."""
        before, after = self.stacks[step.task], step.stack
        if after.depth > max(before.depth, 1):
            return say("It went into {callee}.", callee=self._innermost(after))
        if not 0 < after.depth < before.depth:
            return ""
        if step.escaped:
            return say(
                "It came back from {callee} with the exception {error}.",
                callee=self._innermost(before),
                error=code(step.escaped),
            )
        return say("It came back from {callee}.", callee=self._innermost(before))

    def _innermost(self, stack: Stack) -> str:
        return code(self.trace.sources[stack.frames[-1].source].function)

    def _forks(self, step: Step) -> str:
        if not step.forked:
            return ""
        holes = {"tasks": self.names.tasks(step.forked), "id": step.forked[0]}
        match self.trace.asyncio, len(step.forked):
            case True, 1:
                return say("It created {tasks} as task {id}.", **holes)
            case True, _:
                return say("It created {tasks}.", **holes)
            case _, 1:
                return say("It forked {tasks} as task {id}.", **holes)
        return say("It forked {tasks}.", **holes)

    def _kills(self, step: Step, changes: dict[int, Change]) -> str:
        if not step.killed:
            return ""
        gone = all(id in changes and changes[id].state in ENDED for id in step.killed)
        if step.killed == (step.task,):
            if self.trace.asyncio and gone:
                return say("It cancelled itself.")
            if self.trace.asyncio:
                return say("It asked to cancel itself.")
            return say("It killed itself.") if gone else say("It asked to kill itself.")
        tasks = self.names.tasks(step.killed)
        match self.trace.asyncio, gone:
            case True, True:
                return say("It cancelled {tasks}.", tasks=tasks)
            case True, False:
                return say("It asked to cancel {tasks}.", tasks=tasks)
            case False, True:
                return say("It killed {tasks}.", tasks=tasks)
        return say("It asked to kill {tasks}.", tasks=tasks)

    def _exit(self, step: Step, left: Change) -> str:
        """How the step ended."""
        value = code(step.value)
        match step.stop, has_value(step.value), left.state:
            case "call", _, _:
                if step.forked or step.killed or left.until is not None:
                    return ""  # Another sentence tells what the call did.
                return say("Then it made the system call {call}.", call=value)
            case "yield", True, "paused":
                return say("Then it yielded {value} and paused.", value=value)
            case "yield", False, "paused":
                return say("Then it yielded and paused.")
            case "yield", True, _:
                return say("Then it yielded {value}.", value=value)
            case "yield", False, _:
                return say("Then it yielded.")
            case "await", _, state:
                return say("Then it gave up its turn.") if state == "ready" else ""
            case "resume", _, _:
                return say("Then it asked {generator} for a value.", generator=value)
            case "return", True, _:
                return say("Then it returned {value} and finished.", value=value)
            case "return", False, _:
                return say("Then it finished.")
            case _, _, "failed":
                return say("Then it failed with {error}.", error=value)
        return say("Then it ended.")

    def _place(self, step: Step, left: Change) -> str:
        """Where the step left the task."""
        if step.stop == "resume":
            return ""
        if left.state == "blocked":
            if left.until is not None:
                return say("Now it sleeps until time {time}.", time=moment(left.until))
            if left.wait is None:
                return say("Now it is blocked.")
            if left.wait.kind == "answer":
                return say("Now it waits for the answer.")
            what = self.names.marked(wording.awaited(left.wait))
            return say("Now it waits for {what}.", what=what)
        if left.state == "paused" and step.stop != "yield":
            return say("Now it is paused.")
        if left.state == "killed" and step.stop in ("yield", "call"):
            return "" if step.task in step.killed else say("It was stopped for good.")
        if left.state != "ready":
            return ""
        if self.trace.queue != "ordered" or step.task not in self.queue:
            return say("Now it is ready again.")
        place, length = self.queue.index(step.task) + 1, len(self.queue)
        if length == 1:
            return say("Now it is alone in the queue.")
        if place == length:
            return say("Now it is at the back of the queue.")
        if place == 1:
            return say("Now it is at the front of the queue.")
        return say(
            "Now it is in place {n:,} of {of:,} in the queue.", n=place, of=length
        )

    def _news(self, step: Step, changes: dict[int, Change]) -> list[str]:
        """What became of other tasks, that the step's own sentences have not said."""
        groups: dict[str, list[int]] = {}
        for id, change in changes.items():
            before = self._state(id)
            if id == step.task or id in step.forked or id in step.killed:
                continue
            if before is None and change.state not in ENDED:
                groups.setdefault("new", []).append(id)
            elif before == "blocked" and change.state == "ready":
                groups.setdefault("woken", []).append(id)
            elif before != change.state and change.state in ("blocked", *ENDED):
                groups.setdefault(change.state, []).append(id)
        news = [self._became(kind, ids) for kind, ids in groups.items()]
        if self.trace.clock == "simulated" and time_after(step) > step.end and news:
            time = moment(time_after(step))
            news.insert(0, say("Then the clock moved on to {time}.", time=time))
        return news

    def _became(self, kind: str, ids: list[int]) -> str:
        n, who = len(ids), self.names.tasks(ids)
        match kind:
            case "woken":
                return counted(
                    "{who} is ready again.", "{who} are ready again.", n, who=who
                )
            case "blocked":
                return counted("{who} is blocked.", "{who} are blocked.", n, who=who)
            case "new":
                return say("{who} arrived.", who=who)
            case "done":
                return say("{who} ended.", who=who)
            case "failed":
                return say("{who} failed.", who=who)
        return counted(
            "{who} was stopped for good.", "{who} were stopped for good.", n, who=who
        )

    def _state(self, id: int) -> TaskState | None:
        return self.states[id].state if id in self.states else None


def unstarted(trace: Trace) -> set[int]:
    """The tasks that had run no code when first seen. A recording can begin later."""
    first_ways = {step.task: step.way for step in reversed(trace.steps)}

    def is_at_its_def(stack: Stack) -> bool:
        if stack.depth != 1:
            return False
        source = trace.sources[stack.frames[0].source]
        return stack.frames[0].line == source.first_line and len(source.lines) > 1

    return {
        task.id
        for task in trace.tasks
        if first_ways.get(task.id) == "start" or is_at_its_def(task.stack)
    }


def time_after(step: Step) -> float:
    """A learner's scheduler may move its clock before it next shows us its queue."""
    return max([step.end, *(change.time for change in step.changes)])


def is_pipeline(trace: Trace) -> bool:
    """Whether generators drive one another, with no scheduler to block them."""
    return trace.queue == "hidden" and any(s.stop == "resume" for s in trace.steps)


def has_value(text: str) -> bool:
    """Whether a repr is worth mentioning."""
    return text not in ("", "None")
