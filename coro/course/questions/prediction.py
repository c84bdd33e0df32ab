"""A prediction: a program, and guesses at what it prints."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from coro.course.checker.guard.isolation import Output, isolated
from coro.course.checker.guard.limits import LINES, SECONDS, Guard
from coro.course.checker.source import execute, tidy
from coro.course.needs_install import NeedsInstall
from coro.observe.messages import say


@dataclass
class Choice:
    """One guess. It is shown as its output, unless `label` puts that in words."""

    output: str
    why: str
    _: KW_ONLY
    label: str = ""

    def __post_init__(self) -> None:
        self.output, self.why = _trim(tidy(self.output)), tidy(self.why)
        if not self.output:
            self.label = self.label or say("Nothing")


@dataclass(eq=False, repr=False)
class Quiz:
    """A question whose right choice nobody marks: running the program finds it."""

    name: str
    _: KW_ONLY
    program: str
    choices: Sequence[Choice]
    question: str = field(default_factory=lambda: say("What does this program print?"))
    given: Mapping[str, object] = field(default_factory=dict)
    saved_output: str | None = None  # for a browser that cannot run the program

    def __post_init__(self) -> None:
        self.program = tidy(self.program)
        if not 2 <= len(self.choices) <= 6:
            raise ValueError(f"Quiz {self.name!r} needs 2 to 6 choices.")

    def __repr__(self) -> str:
        return f"<Quiz {self.name}>"

    @cached_property
    def output(self) -> str:
        """What the program prints, then the name of the error that ends it, if any."""
        printed, guard = Output(), Guard(5 * LINES, 10 * SECONDS)
        with isolated(printed):
            error = guard.run(
                lambda: execute(self.program, f"quiz {self.name}", self.given)
            )
        if guard.exceeded:
            raise ValueError(f"The program of quiz {self.name!r} does not end.")
        # In a browser, asyncio's loop refuses a thread with the plain base class.
        if isinstance(error, NotImplementedError) and self.saved_output is not None:
            return self.saved_output
        if isinstance(error, NeedsInstall):
            raise error
        ending = "" if error is None else type(error).__name__
        return _trim(f"{_trim(printed.text)}\n{ending}")

    @property
    def answer(self) -> int:
        """The position of the one choice that matches the program's output."""
        matches = [i for i, c in enumerate(self.choices) if c.output == self.output]
        if len(matches) != 1:
            raise ValueError(
                f"Quiz {self.name!r} needs exactly one choice with the program's "
                f"output, but has {len(matches)}. The output is {self.output!r}."
            )
        return matches[0]


def _trim(text: str) -> str:
    """Drop the white space that a reader cannot see."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
