"""Hearing what a program prints, while its streams stay the objects that they are."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import get_ident
from typing import Any


class _Front:
    """Stands before a stream that cannot be given another `write`, or before none."""

    def __init__(self, stream: Any) -> None:
        self._stream = io.StringIO() if stream is None else stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Tap:
    """Replaces only the `write` of standard output and error, and of their buffers.

    So a logging handler is heard whenever it was made, and works afterwards too.
    What goes to standard error is always shown as well, so that no warning is lost.
    """

    def __init__(self, hear: Callable[[str], None], show: bool) -> None:
        self._hear, self._show = hear, show
        self._passing: set[int] = set()  # threads whose text is not to be heard now
        self.open = 0  # how many `listening` blocks
        self.deaf = False  # once it is set, prints go where they would without us

    @contextmanager
    def listening(self) -> Iterator[None]:
        with ExitStack() as undo:
            if not self.open:
                for name in "stdout", "stderr":
                    if not hasattr(stream := getattr(sys, name), "__dict__"):
                        undo.callback(setattr, sys, name, stream)
                        setattr(sys, name, _Front(stream))
                self._tap(sys.stdout, self._show, undo)
                if sys.stderr is not sys.stdout:
                    self._tap(sys.stderr, True, undo)
            self.open += 1
            try:
                yield
            finally:
                self.open -= 1

    def say(self, line: str) -> None:
        """Show a line of ours, which is no part of the program's output."""
        self._passing.add(get_ident())
        try:
            with suppress(ValueError):  # the program may have closed the stream
                print(line, file=sys.stderr, flush=True)
        finally:
            self._passing.discard(get_ident())

    def _tap(self, stream: Any, show: bool, undo: ExitStack) -> None:
        if hasattr(buffer := getattr(stream, "buffer", None), "__dict__"):
            stream.flush()
            self._replace(buffer, show, undo, stream.encoding)
        self._replace(stream, show, undo, None)

    def _replace(
        self, stream: Any, show: bool, undo: ExitStack, encoding: str | None
    ) -> None:
        original = stream.write

        def write(data: Any) -> Any:
            wrong = isinstance(data, str) == bool(encoding)
            if wrong or get_ident() in self._passing or self.deaf or not self.open:
                return original(data)
            self._hear(str(data, encoding, "replace") if encoding else data)
            if show:
                self._passing.add(get_ident())  # on its way to the stream's buffer
                try:
                    original(data)
                    if hasattr(stream, "buffer"):
                        stream.flush()
                finally:
                    self._passing.discard(get_ident())
            return len(data)

        if "write" in vars(stream):
            undo.callback(setattr, stream, "write", original)
        else:
            undo.callback(delattr, stream, "write")
        stream.write = write
