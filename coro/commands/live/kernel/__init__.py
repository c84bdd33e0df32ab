"""What makes the browser's kernel behave as an installed one does.

This folder alone, of all the commands, goes into the browser's Python.
"""

from importlib import import_module
from pathlib import Path

from coro.languages import speak


def start() -> None:
    """Set the kernel up. It is called once, before the first cell."""
    from comm import get_comm_manager
    from IPython.core.getipython import get_ipython

    from coro.commands.live.kernel import (
        counters,
        kernel_loop,
        limits,
        messages,
        refusals,
        saved,
        signals,
        stepper,
        streams,
    )

    speak(Path(__file__).with_name("language.txt").read_text())
    shell = get_ipython()
    kernel_loop.install(shell)
    stepper.install(shell)
    limits.install(shell)
    signals.install(shell)
    streams.install(shell)
    messages.install(shell)
    counters.install()
    refusals.install(shell)
    saved.install(shell)
    # The page asks this way, since code that it ran would join the learner's history.
    get_comm_manager().register_target("coro", _reply)


def _reply(*request: object) -> None:
    # It is imported late, so that the first cell does not wait for it.
    import_module(f"{__name__}.requests").reply(*request)
