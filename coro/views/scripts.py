"""What `%%stepper` and `coro trace` say about the run of a script."""

from dataclasses import replace
from traceback import walk_tb

from coro.aio import private
from coro.aio.running.recording import Run
from coro.observe import wording
from coro.observe.messages import counted, say
from coro.observe.trace import Trace
from coro.observe.wording import as_text
from coro.views import standstill
from coro.views.stepper.alarms import findings
from coro.views.stepper.excerpt import excerpt


def presented(run: Run, command: str) -> tuple[Trace, list[str]]:
    """The trace to show, and lines that say what it lacks. Its notes have them too."""
    whole, shown = run.trace, excerpt(run.trace)
    lines = [_unseen(package) for package in run.unseen]
    if type(run.escaped) is RuntimeError:
        for frame, _ in list(walk_tb(run.escaped.__traceback__))[-1:]:
            if refusal := private.refusal_in(frame):
                lines.append(_refused(refusal))
    if not whole.steps and not run.unseen:
        if run.made_a_loop:
            lines.append(say("The loop ran no task, and a stepper shows only tasks."))
        elif not run.escaped or isinstance(run.escaped, SystemExit):
            no_loop = say(
                "No asyncio loop ran, so there is nothing to step. If the script has "
                "a `main`, does it call `asyncio.run(main())`?"
            )
            lines.append(no_loop)
    if whole.halt and whole.halt.kind == "limit":
        limit = counted(
            "The script was stopped at the limit of {n:,} step. To let it run longer: "
            "`{command}`.",
            "The script was stopped at the limit of {n:,} steps. To let it run longer: "
            "`{command}`.",
            whole.halt.number,
            command=f"{command} --max-steps {whole.halt.number * 5}",
        )
        lines.append(limit)
    if run.stopped and not whole.halt and not whole.deadlock:
        idle = say(
            "The loop had nothing left to do and would have waited for ever, so the "
            "script was stopped."
        )
        lines.append(idle)
    if shown.earlier.steps:
        earlier = counted(
            "The stepper leaves out the {n:,} step that came before its step 1.",
            "The stepper leaves out the {n:,} steps that came before its step 1.",
            shown.earlier.steps,
        )
        lines.append(earlier)
    if shown.later:
        later = counted(
            "The stepper leaves out the last {n:,} step, after the interrupt.",
            "The stepper leaves out the last {n:,} steps, after the interrupt.",
            shown.later,
        )
        lines.append(later)
    return replace(shown, notes=(*lines, *shown.notes)), lines


def _refused(refusal: str) -> str:
    if refusal == "no loop":
        return say(
            "No loop was running yet, so `asyncio.get_event_loop()` had none to give. "
            "Start the program with `asyncio.run(main())`."
        )
    return say(
        "`run_until_complete` cannot start a loop while one is running. Write "
        "`await work()` in place of `loop.run_until_complete(work())`."
    )


def _unseen(package: str) -> str:
    if package == "asyncio":
        return say(
            "A loop ran in another thread, or was of the script's own class, so its "
            "tasks were not recorded."
        )
    if package == "uvloop":
        return say(
            "The script ran on uvloop, whose tasks cannot be recorded. Use "
            "`asyncio.run`, without uvloop's loop or policy, while you step it."
        )
    return say(
        "The script ran on `{package}`, and only asyncio's tasks can be recorded.",
        package=package,
    )


def troubles(trace: Trace) -> list[str]:
    """What a stepper's banners say, as text, with who waits for what."""
    lines = []
    for kind, words, number in findings(trace):
        text, waits = as_text(words), []
        if kind == "deadlock":
            waits = standstill.waits(trace.deadlock) + wording.circle(trace.deadlock)
        elif kind == "interrupted" and trace.signal:
            waits = standstill.at_signal(trace.signal)
        elif kind == "mistake" and number:
            id = trace.steps[number - 1].task
            name = next(task.name for task in trace.tasks if task.id == id)
            text = say(
                "Step {n:,}, in `{task}`: {mistake}", n=number, task=name, mistake=text
            )
        elif kind == "stopped" and trace.halt and trace.halt.kind in ("limit", "exit"):
            continue  # `presented` tells of the one, and the script chose the other
        lines.append("\n  ".join([text, *map(as_text, waits)]))
    return lines
