"""`%%stepper` with no `%load_ext`, for the playground. It loads on its first use."""

from typing import Any

from IPython.core.error import UsageError

from coro.aio.running.interrupts import only_noted
from coro.observe.messages import say


def install(shell: Any) -> None:
    def load() -> None:
        # This takes a while here, and what is half loaded would stay broken.
        with only_noted() as interrupts:
            shell.extension_manager.load_extension("coro")
        if interrupts:
            raise UsageError(say("The cell was stopped before its script began."))

    def stepper(line: str, cell: str) -> None:
        __tracebackhide__ = True
        load()
        shell.find_cell_magic("stepper")(line, cell)

    def misplaced(line: str) -> None:
        load()
        shell.find_line_magic("%stepper")(line)

    # To load the extension replaces both.
    shell.register_magic_function(stepper, "cell")
    shell.register_magic_function(misplaced, "line", "%stepper")
