"""Running one answer on one case."""

import copy
from typing import Any

from coro.course.checker.exercise import Exercise
from coro.course.checker.guard.isolation import Output, isolated
from coro.course.checker.guard.limits import Guard
from coro.course.checker.log import Log
from coro.course.checker.miss import Kind
from coro.course.checker.quoting import code, plain
from coro.observe.messages import say


class Attempt:
    """What the probe saw of `answer`, and how the run ended. None is not run."""

    def __init__(self, exercise: Exercise, answer: Any, case: Any, guard: Guard):
        self.answer, self.case, self.guard = answer, case, guard
        self.log = log = Log(guard)

        def printed(line: str) -> None:
            if text := plain(line.rstrip()):
                log.event(say("{text} was printed", text=code(text)))
            else:
                log.event(say("an empty line was printed"))

        self.output = Output(printed if exercise.prints else None)
        fresh, watch = copy.deepcopy(case), exercise.watch
        with isolated(self.output):
            error = guard.run(lambda: answer is None or watch(answer, fresh, log))
        self.output.finish()
        error = log.broken.error if log.broken else error
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        self.error = error

    @property
    def ending(self) -> Kind | None:
        """What cut the run short, if anything did."""
        if self.log.broken:
            return self.log.broken.kind
        if self.guard.exceeded:
            return "endless"
        return None if self.error is None else "raised"
