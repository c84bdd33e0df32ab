"""Keeping what checked code prints, warns of and starts away from the notebook."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TypeVar

from coro.aio.private import outside_the_running_loop
from coro.course.checker.guard.limits import Guard
from coro.course.checker.guard.unattended import unattended
from coro.requests import ForgottenCall

MAX_PRINTED = 100_000

Value = TypeVar("Value")


class Output(io.TextIOBase):
    """The start of what was printed, and the warnings that were given."""

    def __init__(self, on_line: Callable[[str], None] | None = None) -> None:
        self.text = ""
        self.warnings: list[str] = []
        self.forgotten: set[str] = set()
        self._on_line = on_line
        self._reported = 0

    def write(self, text: str) -> int:
        if room := MAX_PRINTED - len(self.text):
            self.text += text[:room]
            while self._on_line and (end := self.text.find("\n", self._reported)) >= 0:
                self._on_line(self.text[self._reported : end])
                self._reported = end + 1
        return len(text)

    def finish(self) -> None:
        """Report a last line that has no newline."""
        if self._reported < len(self.text) and self._on_line:
            self._on_line(self.text[self._reported :])

    def warn(self, message: Warning | str, *details: object) -> None:
        if isinstance(message, ForgottenCall):
            self.forgotten.add(message.name)
        if str(message) not in self.warnings and len(self.warnings) < 3:
            self.warnings.append(str(message))


def tried(function: Callable[[], Value]) -> Value | None:
    """What `function` gives, or None if the learner's values make it raise or hang."""
    results: list[Value] = []
    with isolated(Output()):
        Guard().run(lambda: results.append(function()))
    return results[0] if results else None


@contextmanager
def isolated(output: Output) -> Iterator[None]:
    """Collect prints and warnings in `output`, and let `asyncio.run` work."""
    hook = sys.unraisablehook
    with redirect_stdout(output), redirect_stderr(Output()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", RuntimeWarning)
        warnings.showwarning = output.warn  # type: ignore[assignment]
        # Generators that a failed answer leaves behind complain as they are dropped.
        sys.unraisablehook = lambda unraisable: None
        try:
            with outside_the_running_loop(), unattended():
                yield
        finally:
            sys.unraisablehook = hook
