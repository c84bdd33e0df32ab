"""The stepper in which the reader is the scheduler."""

from collections.abc import Callable, Iterable
from html import escape
from inspect import iscoroutine, iscoroutinefunction, isfunction, signature
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from coro.observe import Playthrough, Trace
from coro.observe.schedules.runs import Choice, Kind, Meaning, Program
from coro.observe.schedules.setups import Setup, as_program
from coro.observe.wording import count
from coro.views.portable import Portable, StaticForm
from coro.views.prose import Names, parts
from coro.views.stepper import bundle
from coro.views.stepper.goal import Goal, Status
from coro.views.stepper.panes import chosen_panes
from coro.views.stepper.payload import payload, to_json
from coro.views.stepper.shape import shape_of
from coro.views.stepper.still import caption

if TYPE_CHECKING:
    from coro.aio.schedules.program import Main

NEEDS_A_KERNEL = "To be the scheduler yourself, run this cell again in JupyterLab."

# For each kind of choice: the words on its button, and all that it does.
BUTTONS: dict[Kind, tuple[str, str]] = {
    "run": ("Run", "Run {task}"),
    "resume": ("End wait", "End the wait of {task} and run it"),
    "rouse": ("End wait", "End the wait of {task}"),
    "timeout": ("Time out", "Let {deadline} of {task} pass"),
    "wake": ("Only wake", "End the wait of {task}, but do not run it yet"),
    "timer": ("Ring timer", "Ring timer {which}"),
    "cancel": ("Cancel", "Cancel {task} at this pause"),
}
GO_ON = "Go on", "Let the loop go on, and end no wait yet"


class ManualStepper(Portable, anywidget.AnyWidget):
    """Lets the reader choose the task that runs each step.

    `setup(scheduler)` spawns fresh tasks, and may return a function that gives the
    outcome at the end. `goal` is "deadlock", or a function that tests that outcome and
    whose docstring tells the reader what to aim for.

    Given an `async def` function, the reader chooses which wait ends next on asyncio,
    and the outcome is that function's result.

    `on_slides` names the panes that a slide shows, as in "code locks".
    """

    _esm = bundle.widget_module("renderManual")
    _style = traitlets.Unicode(bundle.STYLE).tag(sync=True)
    _position = traitlets.Unicode().tag(sync=True)
    _on_slides = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self,
        setup: "Setup | Main | Program",
        goal: str | Callable[[Any], object] | None = None,
        *,
        on_slides: str | Iterable[str] = (),
    ) -> None:
        from coro.aio.schedules.program import AsyncProgram  # slow for a first cell

        panes = chosen_panes(on_slides)
        source: Any = setup
        if iscoroutinefunction(source) or iscoroutine(source) or _takes_nothing(source):
            source = AsyncProgram(source, "ManualStepper")
        self._goal = Goal(goal, isinstance(source, AsyncProgram))
        # The search comes first, since `setup` may reset globals that the tasks share.
        program = as_program(source)
        self._example, self._example_title, others = self._goal.survey(program)
        # Room for whichever way the reader goes, so that the panes stay where they are.
        self._room = shape_of(self._example)
        for trace in others:
            self._room |= shape_of(trace)
        self._play = Playthrough(program)
        self._answers = 0
        super().__init__(_on_slides=panes)
        self._show(*self._goal.verdict(self._play))
        self.on_msg(self._answer)

    @property
    def trace(self) -> Trace:
        """The run so far."""
        return self._play.trace

    @property
    def schedule(self) -> list[Choice]:
        """The choices so far, as `replay` takes them."""
        return list(self._play.schedule)

    @property
    def reached(self) -> bool:
        """Whether this schedule has met the goal."""
        return self._goal.is_met(self._play.ending)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        # Nobody would see an error that left this callback.
        try:
            if request["action"] == "reset":
                self._play.reset()
            elif request["action"] == "undo" and self._play.schedule:
                self._play.undo()
            elif request["action"] == "choose":
                self._choose(request)
            self._show(*self._goal.verdict(self._play))
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            self._show("error", message)

    def _choose(self, request: dict[str, Any]) -> None:
        # A quick second click can ask for what the first has just made impossible.
        wanted = request["task"], request.get("alarm")
        for choice in self._play.choices:
            meaning = self._play.meaning(choice)
            if (meaning.task, _alarm(meaning)) == wanted:
                self._play.choose(choice)
                return

    def _show(self, status: Status, message: str) -> None:
        # The count makes every answer a change, which is all that the page hears of.
        self._answers += 1
        play = self._play
        choices = play.choices if status == "playing" else []
        names = Names(self.trace)
        offers = [_offer(play.meaning(choice), names) for choice in choices]
        self._position = to_json(
            {
                "answer": self._answers,
                "payload": payload(self.trace, room_for=self._room),
                "offers": offers,
                "asyncio": self.trace.asyncio,
                "status": status,
                "message": parts(message),
            }
        )

    def __repr__(self) -> str:
        # An asyncio program starts as one task, so a whole run says more.
        tasks = count(len(self._example.tasks), "task")
        return f"ManualStepper: {tasks}. {self._goal}\n{NEEDS_A_KERNEL}"

    def static_form(self) -> StaticForm:
        example = to_json(payload(self._example))
        stepper = bundle.fragment(example, 0, caption(self._example), self._on_slides)
        html = (
            # MathJax skips these two classes: one for each of its versions in use.
            '<div class="coro-manual tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{escape(str(self._goal))}</strong> {NEEDS_A_KERNEL}</p>"
            f"<details><summary>{self._example_title}</summary>"
            f"{stepper}</details></div>"
        )
        return {"text/plain": repr(self), "text/html": html}


def _takes_nothing(function: object) -> bool:
    """As `lambda: main(3)` does. A `setup` takes a scheduler."""
    return isfunction(function) and not signature(function).parameters


def _alarm(meaning: Meaning) -> str | None:
    """A key for a choice that has a button apart from its task's own."""
    own = meaning.is_step or meaning.kind == "rouse"
    return None if own else f"{meaning.kind} {meaning.which}"


def _offer(meaning: Meaning, names: Names) -> dict[str, Any]:
    """A choice as the page shows it."""
    kind, task, _, which = meaning
    verb, whole = GO_ON if (kind, task) == ("run", None) else BUTTONS[kind]
    label = whole.format(
        task=task and names.labels[task],
        deadline="the deadline" if which == 1 else f"deadline {which}",
        which=which,
    )
    verb += f" {which}" * (which > 1)
    return {"task": task, "alarm": _alarm(meaning), "verb": verb, "label": label}
