"""What happened in a run, as plain immutable data.

A trace stores the start and then only what each step changed, so its size grows with
steps plus tasks. Values appear as short reprs, taken at the time.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# A task is "paused" between its steps when a Recorder cannot see the ready queue, and
# so cannot tell ready from blocked.
TaskState = Literal["ready", "blocked", "paused", "done", "failed", "killed"]
ENDED = ("done", "failed", "killed")

Way = Literal["start", "send", "throw", "close"]
Stop = Literal["yield", "call", "return", "raise", "resume"]
Outcome = Literal["finished", "failed", "deadlock", "stopped"]
Queue = Literal["ordered", "unordered", "hidden"]


class Source(NamedTuple):
    """The text of one generator function. `lines` is empty if Python has none."""

    function: str
    first_line: int
    lines: tuple[str, ...]


class Frame(NamedTuple):
    """One generator on a task's stack."""

    source: int  # an index into Trace.sources
    line: int  # counted as Source.first_line is
    locals: tuple[tuple[str, str], ...]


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


class Change(NamedTuple):
    """A task entered a state."""

    task: int
    state: TaskState
    time: float
    waits_for: str = ""  # completes "waits for ...", with names between backticks
    until: float | None = None  # a sleeper's deadline


class Splice(NamedTuple):
    """An edit of the ready queue: `queue[at : at + remove] = insert`."""

    at: int
    remove: int
    insert: tuple[int, ...]


class Resource(NamedTuple):
    """A lock or a channel, as a step left it. `id` tells namesakes apart."""

    id: int
    kind: Literal["lock", "channel"]
    name: str
    owner: int | None = None
    items: tuple[str, ...] = ()  # the first few of `size`, next out first
    size: int = 0
    capacity: int = 0
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Step:
    """One task's run from one yield to the next, and all that followed from it."""

    task: int
    start: float
    end: float
    # What went in: how the task was resumed, and with what value or exception.
    way: Way
    sent: str
    # What came out: a plain value, a system call, a result or an exception. With
    # "resume", this generator is itself running another watched one, named by `value`.
    stop: Stop
    value: str
    call: str  # the name of the system call, such as "fork" or "GetPid"
    traceback: str  # only if the task failed in this step
    escaped: str  # an exception that passed from a callee to its caller
    printed: str
    printed_after: str  # by a learner's scheduler, before the next step
    lines: tuple[tuple[int, int], ...]  # (source, line) in the order first run
    stack: Stack  # after the step
    before: tuple[Change, ...]  # while no task could run, such as a sleeper waking
    changes: tuple[Change, ...]  # always includes the state the task was left in
    forked: tuple[int, ...]
    killed: tuple[int, ...]  # asked to end; they may end in a later step
    queue: tuple[Splice, ...]  # from the queue after the last step to that after this
    resources: tuple[Resource, ...]  # only those that changed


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
    # its order to itself, so the queue is the tasks whose state is "ready". "hidden":
    # there is no queue, or it is not known.
    queue: Queue
    clock: Literal["simulated", "real"]
    outcome: Outcome
    problem: str  # unless it finished: what failed, who waits, or why it stopped
    notes: tuple[str, ...]  # what could not be recorded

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
        size = f"{count(len(self.steps), 'step')}, {count(len(self.tasks), 'task')}"
        if self.outcome == "finished":
            return f"<Trace finished: {size}>"
        return f"<Trace {self.outcome}: {self.problem} ({size})>"


def count(number: int, noun: str) -> str:
    """Say "1 step" or "1,200 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
