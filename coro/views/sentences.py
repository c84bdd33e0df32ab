"""One plain sentence for each step of a trace."""

from coro.observe import wording
from coro.observe.queues import apply_splices
from coro.observe.trace import ENDED, Change, Stack, Step, TaskState, Trace
from coro.observe.wording import count
from coro.views.prose import Names, code, listed, moment, term

LONGEST_QUOTED_PRINT = 40

# What is said of tasks other than the one that ran, for one and for several.
NEWS = {
    "woken": ("is ready again", "are ready again"),
    "new": ("arrived", "arrived"),
    "blocked": ("is blocked", "are blocked"),
    "done": ("ended", "ended"),
    "failed": ("failed", "failed"),
    "killed": ("was stopped for good", "were stopped for good"),
}


def sentences(trace: Trace) -> list[str]:
    """Marked sentences (see `prose`): one for the start, then one for each step."""
    narrator = Narrator(trace)
    told = [narrator.opening(), *map(narrator.tell, trace.steps)]
    if trace.deadlock:
        told[-1] += " No task can ever run again: this is a deadlock."
    return told


def waiting(change: Change, names: Names) -> str:
    """What a blocked task is doing."""
    if change.until is not None:
        return f"sleeps until time {moment(change.until)}"
    if change.wait:
        return f"waits for {names.marked(wording.awaited(change.wait))}"
    return ""


class Narrator:
    """Tells the steps of a trace, in order, and keeps up with what they change."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.names = Names(trace)
        self.queue = list(trace.initial_queue)
        self.states = {change.task: change for change in trace.initial}
        self.stacks = {task.id: task.stack for task in trace.tasks}

    def opening(self) -> str:
        if not self.trace.tasks:
            return "There is nothing to run."
        # A task with no code of the program's has no frame by which to tell.
        seen = {id for id in self.states if self.stacks[id].depth}
        if seen - unstarted(self.trace):
            return "The recording begins here."
        if self.trace.queue == "ordered" and len(self.queue) > 1:
            first = self.names.task(self.queue[0])
            return f"Nothing has run yet. {first} is at the front of the queue."
        if len(self.states) == 1:
            only = self.names.task(next(iter(self.states)))
            return f"{only} has been created, but none of its code has run yet."
        return "Nothing has run yet."

    def tell(self, step: Step) -> str:
        woken = [
            change
            for change in step.before
            if change.state == "ready" and self._state(change.task) == "blocked"
        ]
        lull = self._lull(woken, step)
        self.states.update((change.task, change) for change in step.before)
        apply_splices(self.queue, step.queue)
        changes = {change.task: change for change in step.changes}
        # A chosen run can end a task's wait before it has another step to tell that in.
        own = [change for change in step.changes if change.task == step.task]
        roused = self.trace.asyncio and [c.state for c in own] == ["blocked", "ready"]
        left = changes | {step.task: own[0]} if roused else changes
        blow = self._blow(step)
        named = blow or [change.task for change in woken] == [step.task]
        subject = "It" if named else self.names.task(step.task)
        deeds = [
            self._entry(step),
            self._move(step),
            self._print(step),
            *self._exit(step, left),
            "" if step.stop == "resume" else self._place(step, left[step.task]),
        ]
        story = f"{subject} {listed([deed for deed in deeds if deed])}."
        news = self._news(step, changes)
        if roused:
            news.append(f"Then the wait of {self.names.task(step.task)} ended.")
        self.states.update(changes)
        self.stacks[step.task] = step.stack
        remarks = (self.names.marked(wording.remark(each)) for each in step.remarks)
        return " ".join(filter(None, [lull, blow, story, *remarks, *news]))

    def _lull(self, woken: list[Change], step: Step) -> str:
        """Who woke between the last step and this one."""
        groups: dict[tuple[str, bool], list[int]] = {}
        for change in woken:
            time, rested = "", False
            if (until := self.states[change.task].until) is not None:
                slack = 0.02 if self.trace.clock == "real" else 1e-6
                cancelled = step.cause and step.task == change.task
                early = cancelled or change.time < until - slack
                time, rested = moment(woken[0].time), not (self.trace.asyncio and early)
            groups.setdefault((time, rested), []).append(change.task)
        told = []
        for (time, rested), ids in groups.items():
            who = self.names.tasks(ids)
            if rested:
                told.append(f"At time {time}, {who} woke.")
            elif time:
                told.append(f"At time {time}, {who} stopped waiting.")
            else:
                told.append(f"{who} stopped waiting.")
        return " ".join(told)

    def _blow(self, step: Step) -> str:
        """The exception that went in, if one did."""
        task = self.names.task(step.task)
        if step.way == "throw" and not step.ran_dry:
            why = step.cause and self.names.marked(wording.cause(step.cause))
            because = f", because {why}" if why else ""
            return f"{code(step.sent)} was raised inside {task}{because}."
        if step.way == "close":
            return f"Closing {task} raised {code('GeneratorExit')} inside it."
        return ""

    def _entry(self, step: Step) -> str:
        if step.way == "start":
            return "started"
        if step.way == "send" and has_value(step.sent):
            return f"received {code(step.sent)}"
        return "found that there are no more values" if step.ran_dry else ""

    def _move(self, step: Step) -> str:
        """Into a generator that the task calls, or back out of one."""
        before, after = self.stacks[step.task], step.stack
        if after.depth > max(before.depth, 1):
            return f"went into {self._innermost(after)}"
        if 0 < after.depth < before.depth:
            error = f" with the exception {code(step.escaped)}" if step.escaped else ""
            return f"came back from {self._innermost(before)}{error}"
        return ""

    def _innermost(self, stack: Stack) -> str:
        return code(self.trace.sources[stack.frames[-1].source].function)

    def _print(self, step: Step) -> str:
        lines = step.printed.removesuffix("\n").split("\n") if step.printed else []
        if (
            len(lines) == 1
            and 0 < len(text := lines[0].strip()) <= LONGEST_QUOTED_PRINT
        ):
            if text.replace("\t", "").isprintable():
                return f"printed {code(text)}"
        return f"printed {count(len(lines), 'line')}" if lines else ""

    def _exit(self, step: Step, changes: dict[int, Change]) -> list[str]:
        """How the step ended, and the tasks that it made or killed."""
        deeds = []
        fork, kill, killed = (term(w, self.trace) for w in ("forked", "kill", "killed"))
        if len(step.forked) == 1:
            child = step.forked[0]
            deeds.append(f"{fork} {self.names.task(child)} as task {child}")
        elif step.forked:
            deeds.append(f"{fork} {self.names.tasks(list(step.forked))}")
        if step.killed:
            victims = list(step.killed)
            gone = all(id in changes and changes[id].state in ENDED for id in victims)
            whom = "itself" if victims == [step.task] else self.names.tasks(victims)
            deeds.append(f"{killed} {whom}" if gone else f"asked to {kill} {whom}")
        own = changes[step.task]
        if step.stop == "call":
            if not deeds and own.until is None:
                deeds.append(f"made the system call {code(step.value)}")
        elif step.stop == "yield":
            value = f" {code(step.value)}" if has_value(step.value) else ""
            deeds.append(f"yielded{value}")
        elif step.stop == "await":
            if own.state == "ready":
                deeds.append("gave up its turn")
        elif step.stop == "resume":
            deeds.append(f"asked {code(step.value)} for a value")
        elif step.stop == "return":
            result = has_value(step.value)
            deeds += [f"returned {code(step.value)}" if result else "", "finished"]
        elif own.state == "failed":
            deeds.append(f"failed with {code(step.value)}")
        else:
            deeds.append("ended")
        if own.state == "killed" and step.stop in ("yield", "call"):
            deeds.append("" if step.task in step.killed else "was stopped for good")
        return deeds

    def _place(self, step: Step, change: Change) -> str:
        """Where the step left the task."""
        if change.state == "blocked":
            if change.wait and change.wait.kind == "answer":
                return "now waits for the answer"
            wait = waiting(change, self.names)
            return f"now {wait}" if wait else "is now blocked"
        if change.state == "paused":
            return "paused"
        if change.state != "ready":
            return ""
        if self.trace.queue != "ordered" or change.task not in self.queue:
            return "is ready again"
        place, length = self.queue.index(change.task) + 1, len(self.queue)
        if length == 1:
            return "is alone in the queue"
        if place == length:
            return "went to the back of the queue"
        if place == 1:
            return "went to the front of the queue"
        return f"went to place {place:,} of {length:,} in the queue"

    def _news(self, step: Step, changes: dict[int, Change]) -> list[str]:
        """What became of other tasks, that the step's own sentence has not said."""
        groups: dict[str, list[int]] = {}
        for id, change in changes.items():
            before = self._state(id)
            if id == step.task or id in step.forked or id in step.killed:
                continue
            if before is None and change.state not in ENDED:
                groups.setdefault("new", []).append(id)
            elif before == "blocked" and change.state == "ready":
                groups.setdefault("woken", []).append(id)
            elif before != change.state and change.state in NEWS:
                groups.setdefault(change.state, []).append(id)
        news = [
            f"{self.names.tasks(ids)} {NEWS[kind][len(ids) > 1]}."
            for kind, ids in groups.items()
        ]
        if self.trace.clock == "simulated" and time_after(step) > step.end and news:
            news.insert(0, f"Then the clock moved on to {moment(time_after(step))}.")
        return news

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
