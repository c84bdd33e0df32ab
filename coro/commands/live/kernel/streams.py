"""Standard output and error that cannot flood the page.

Each write is a message to the page. An endless loop of them would keep it too busy to
notice a click on the stop button.
"""

import io
import sys
import time
from collections.abc import Callable
from typing import Any

PROMPT_WRITES = 200  # in a cell; later ones are sent together
PROMPT_FLUSHES = 1_000
PAUSE = 0.2  # seconds between those
MOST_LINES = 20_000
MOST_CHARACTERS = 1_000_000
TOO_MUCH = "\nThis cell has printed too much, so the rest is not shown.\n"

Send = Callable[[str], object]


class Outbox:
    """What both streams have written, in order."""

    def __init__(self, warn: Send) -> None:
        self._warn = warn
        self._held: list[str] = []
        self._send = warn
        self.renew()

    def renew(self) -> None:
        """Send what is held, and begin to count again."""
        self.flush()
        self._writes = self._flushes = self._lines = self._characters = 0

    def put(self, send: Send, text: str) -> None:
        if self._is_full():
            return
        if send != self._send:
            self.flush()
            self._send = send
        self._held.append(text[: MOST_CHARACTERS - self._characters])
        self._writes += 1
        self._lines += text.count("\n")
        self._characters += len(text)
        if self._is_full():
            self.flush()
            self._warn(TOO_MUCH)
        elif self._writes <= PROMPT_WRITES or time.monotonic() > self._due:
            self.flush()

    def hurry(self) -> None:
        """Flush, as the program asks, unless it asks all the time."""
        self._flushes += bool(self._held)
        if self._flushes <= PROMPT_FLUSHES or time.monotonic() > self._due:
            self.flush()

    def flush(self) -> None:
        text, self._held = "".join(self._held), []
        self._due = time.monotonic() + PAUSE
        if text:
            self._send(text)

    def _is_full(self) -> bool:
        return self._lines > MOST_LINES or self._characters > MOST_CHARACTERS


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outbox: Outbox, send: Send) -> None:
        self._outbox, self._send = outbox, send

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outbox.put(self._send, text)
        return len(text)

    def flush(self) -> None:
        self._outbox.hurry()


def install(shell: Any) -> None:
    outbox = Outbox(sys.stderr.write)
    sys.stdout = Stream(outbox, sys.stdout.write)
    sys.stderr = Stream(outbox, sys.stderr.write)

    def after_the_prints(show: Callable[..., None]) -> Callable[..., None]:
        def ordered(*arguments: object, **options: object) -> None:
            outbox.flush()
            show(*arguments, **options)

        return ordered

    for owner, name in [
        (shell.display_pub, "publish"),
        (shell.display_pub, "clear_output"),
        (shell.displayhook, "finish_displayhook"),
    ]:
        setattr(owner, name, after_the_prints(getattr(owner, name)))
    shell.events.register("pre_execute", outbox.renew)
    shell.events.register("post_execute", outbox.renew)
