"""What happened in a run, as plain immutable data.

A trace stores the start and then only what each step changed, so its size grows with
steps plus tasks. Values appear as short reprs, taken at the time.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from coro.observe import wording
from coro.observe.facts import (
    Cause,
    Failure,
    Halt,
    Remark,
    ResourceKind,
    Signal,
    Stuck,
    Wait,
    Who,
)

# A task is "paused" between its steps when a Recorder cannot see the ready queue, and
# so cannot tell ready from blocked.
TaskState = Literal["ready", "blocked", "paused", "done", "failed", "killed"]
ENDED = ("done", "failed", "killed")

Way = Literal["start", "send", "throw", "close"]
Stop = Literal["yield", "call", "await", "return", "raise", "resume"]
Outcome = Literal["finished", "failed", "deadlock", "stopped"]
Queue = Literal["ordered", "unordered", "hidden"]


class Source(NamedTuple):
    """The text of one generator function. `lines` is empty if Python has none."""

    function: str
    first_line: int
    lines: tuple[str, ...]
    file: int  # the same for functions of one file or cell
    file_name: str = ""  # if the file is the program's own


class Frame(NamedTuple):
    """One generator on a task's stack."""

    source: int  # an index into Trace.sources
    line: int  # counted as Source.first_line is
    locals: tuple[tuple[str, str], ...]
    # For each local that another task could change: its place in `locals`, and the
    # number by which `Step.values` tells of a change.
    shared: tuple[tuple[int, int], ...] = ()


class Stack(NamedTuple):
    """A task's generators, outermost first. It is empty once the task has ended.

    Of a very deep stack, `frames` holds the outermost and then the innermost few.
    """

    frames: tuple[Frame, ...] = ()
    depth: int = 0


class TaskInfo(NamedTuple):
    """A task as it was when first seen. It has no state until a Change names it."""

    id: int
    name: str
    parent: int | None
    priority: float
    stack: Stack

    @property
    def who(self) -> Who:
        return Who(self.id, self.name)


class Change(NamedTuple):
    """A task entered a state."""

    task: int
    state: TaskState
    time: float
    wait: Wait | None = None  # if it is blocked

    @property
    def waits_for(self) -> str:
        """What completes "waits for ...", with names between backticks."""
        return wording.as_text(wording.awaited(self.wait)) if self.wait else ""

    @property
    def until(self) -> float | None:
        """A sleeper's deadline."""
        return self.wait.until if self.wait else None


class Splice(NamedTuple):
    """An edit of the ready queue: `queue[at : at + remove] = insert`."""

    at: int
    remove: int
    insert: tuple[int, ...]


class Resource(NamedTuple):
    """A lock, a channel or the like, as a step left it."""

    id: int
    kind: ResourceKind
    name: str
    owner: int | None = None
    items: tuple[str, ...] = ()  # the first few of `size`, next out first
    size: int = 0  # also a semaphore's free places, or 1 for a held lock or a set event
    capacity: int = 0  # 0 for a queue with no limit
    closed: bool = False
    unfinished: int = 0  # a queue's items that have had no `task_done`


class Step(NamedTuple):
    """One task's run from one yield to the next, and all that followed from it."""

    task: int
    start: float
    end: float
    # What went in: how the task was resumed, and with what value or exception.
    way: Way
    sent: str
    ran_dry: bool  # the exception is the end of a generator that this one reads from
    cause: Cause | None  # of a cancellation, on asyncio
    # What came out: a plain value, a system call, an asyncio future, a result or an
    # exception. With "resume", it is itself running another task, named by `value`.
    stop: Stop
    value: str
    call: str  # the name of the system call, such as "fork" or "GetPid"
    traceback: str  # if the task failed, or was killed with an error in hand
    escaped: str  # an exception that passed from a callee to its caller
    printed: str
    printed_after: str  # by a learner's scheduler, before the next step
    lines: tuple[tuple[int, int], ...]  # (source, line) in the order first run
    stack: Stack  # after the step
    values: tuple[tuple[int, str], ...]  # new reprs for `Frame.shared`
    before: tuple[Change, ...]  # while no task could run, such as a sleeper waking
    changes: tuple[Change, ...]  # always includes the state the task was left in
    forked: tuple[int, ...]
    killed: tuple[int, ...]  # asked to end; they may end in a later step
    queue: tuple[Splice, ...]  # from the queue after the last step to that after this
    resources: tuple[Resource, ...]  # only those that changed
    remarks: tuple[Remark, ...]


class Earlier(NamedTuple):
    """What is left of the first steps of a long run, which its trace no longer has."""

    steps: int = 0
    resources: tuple[Resource, ...] = ()  # as those steps left them
    remarks: tuple[tuple[Who, Remark], ...] = ()  # the first of each kind


@dataclass(frozen=True, slots=True, repr=False)
class Trace:
    """A whole run."""

    tasks: tuple[TaskInfo, ...]
    sources: tuple[Source, ...]
    steps: tuple[Step, ...]
    initial: tuple[Change, ...]  # the tasks that exist before the first step
    initial_queue: tuple[int, ...]
    printed_before: str  # by a learner's scheduler, before the first step
    # "ordered": the splices give the order of running. "unordered": the policy keeps
    # its order to itself, or held over 1,000 tasks, so the queue is the tasks whose
    # state is "ready". "hidden": there is no queue, or it is not known.
    queue: Queue
    clock: Literal["simulated", "real"]
    asyncio: bool  # whether that ran it, so that views use its terms
    # A run that finished has none of these three.
    failures: tuple[Failure, ...]
    deadlock: tuple[Stuck, ...]
    halt: Halt | None
    notes: tuple[str, ...]  # what could not be recorded
    signal: Signal | None = None
    earlier: Earlier = Earlier()
    later: int = 0  # steps of a long clean-up after the signal, which are left out

    @property
    def outcome(self) -> Outcome:
        """How it ended. A run that failed may be in a deadlock too."""
        if self.failures:
            return "failed"
        return "deadlock" if self.deadlock else "stopped" if self.halt else "finished"

    @property
    def problem(self) -> str:
        """Unless it finished: what failed, who waits, or why it stopped."""
        lines = wording.problem(self.failures, self.deadlock, self.halt)
        if self.asyncio:
            lines += [f"  {line}" for line in wording.circle(self.deadlock)]
        return "\n".join(map(wording.as_text, lines))

    @property
    def order(self) -> list[int]:
        """The id of the task that ran in each step."""
        return [step.task for step in self.steps]

    @property
    def output(self) -> str:
        """All that was printed."""
        printed = (step.printed + step.printed_after for step in self.steps)
        return self.printed_before + "".join(printed)

    def __repr__(self) -> str:
        size = len(self.steps), len(self.tasks)
        return f"<Trace {wording.summary(self.outcome, self.problem, *size)}>"
