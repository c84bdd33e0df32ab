"""The stepper in which the reader is the scheduler."""

from collections.abc import Callable, Iterable
from html import escape
from inspect import iscoroutine, iscoroutinefunction, isfunction, signature
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from coro.observe import Playthrough, Trace
from coro.observe.messages import counted, say
from coro.observe.schedules.runs import Choice, Meaning, Program
from coro.observe.schedules.setups import Setup, as_program
from coro.observe.wording import verbatim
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
        self._room = [shape_of(trace) for trace in (self._example, *others)]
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
            self._show("error", verbatim(f"{type(error).__name__}: {error}"))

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
                "status": status,
                "message": parts(message),
            }
        )

    def __repr__(self) -> str:
        # An asyncio program starts as one task, so a whole run says more.
        tasks = counted("{n:,} task.", "{n:,} tasks.", len(self._example.tasks))
        return f"ManualStepper: {tasks} {self._goal}\n{_needs_a_kernel()}"

    def static_form(self) -> StaticForm:
        example = to_json(payload(self._example))
        stepper = bundle.fragment(example, 0, caption(self._example), self._on_slides)
        html = (
            # MathJax skips these two classes: one for each of its versions in use.
            '<div class="coro-manual tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{escape(str(self._goal))}</strong> {_needs_a_kernel()}</p>"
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
    task = meaning.task
    verb, label = _button(meaning, "" if task is None else names.labels[task])
    verb += f" {meaning.which}" * (meaning.which > 1)
    return {"task": task, "alarm": _alarm(meaning), "verb": verb, "label": label}


def _button(meaning: Meaning, task: str) -> tuple[str, str]:
    """The words on a choice's button, and all that it does."""
    match meaning.kind:
        case "run" if meaning.task is None:
            return say("Go on"), say("Let the loop go on, and end no wait yet")
        case "run":
            return say("Run"), say("Run {task}", task=task)
        case "resume":
            return say("End wait"), say("End the wait of {task} and run it", task=task)
        case "rouse":
            return say("End wait"), say("End the wait of {task}", task=task)
        case "timeout" if meaning.which == 1:
            return say("Time out"), say("Let the deadline of {task} pass", task=task)
        case "timeout":
            label = say("Let deadline {n} of {task} pass", n=meaning.which, task=task)
            return say("Time out"), label
        case "wake":
            label = say("End the wait of {task}, but do not run it yet", task=task)
            return say("Only wake"), label
        case "cancel":
            return say("Cancel"), say("Cancel {task} at this pause", task=task)
        case "timer":
            return say("Ring timer"), say("Ring timer {n}", n=meaning.which)


def _needs_a_kernel() -> str:
    return say("To be the scheduler yourself, run this cell again in JupyterLab.")
