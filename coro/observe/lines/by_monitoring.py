"""Following lines with `sys.monitoring`, on which `sys.settrace` is a slow layer."""

import sys
from threading import get_ident
from types import CodeType
from typing import Any, ClassVar

from coro.coroutines import RESUMABLE
from coro.observe.frames.ownership import is_shown
from coro.observe.lines.tracer import Tracer

_monitoring: Any = vars(sys)["monitoring"]
_events = _monitoring.events
_TOOL = 4  # Python sets 0, 1, 2 and 5 aside for other kinds of tool


class LineTracer(Tracer):
    """Monitors only the program's generators, so all else runs at full speed."""

    _in_charge: ClassVar["LineTracer | None"] = None
    _thread = 0  # of the step. Python tells of the generators of every thread.
    _has_disabled = False  # whether some lines are off, after too many in one step

    def start(self) -> None:
        if LineTracer._in_charge is None:
            self._take_charge()
        self._enable()
        self._thread = get_ident()
        super().start()

    def stop(self) -> None:
        if LineTracer._in_charge is self:
            for code in self._watched.values():
                _monitoring.set_local_events(_TOOL, code, 0)
            _monitoring.set_events(_TOOL, 0)
            for event in self._callbacks():
                _monitoring.register_callback(_TOOL, event, None)
            _monitoring.free_tool_id(_TOOL)
            LineTracer._in_charge = None
            self._enable()

    def _enable(self) -> None:
        if self._has_disabled:
            self._has_disabled = False
            _monitoring.restart_events()

    def _callbacks(self) -> dict[int, Any]:
        return {
            _events.PY_START: self._on_entry,
            _events.PY_RESUME: self._on_entry,
            _events.PY_THROW: self._on_entry,
            _events.RAISE: self._on_raise,
            _events.LINE: self._on_line,
        }

    def _take_charge(self) -> None:
        if _monitoring.get_tool(_TOOL) is None:
            LineTracer._in_charge = self
            self._watched: dict[int, CodeType] = {}  # by id, as code is slow to hash
            _monitoring.use_tool_id(_TOOL, "coro")
            for event, callback in self._callbacks().items():
                _monitoring.register_callback(_TOOL, event, callback)
            _monitoring.set_events(_TOOL, sum(self._callbacks()) - _events.LINE)

    def _on_entry(self, code: CodeType, offset: int, *thrown: object) -> object:
        if id(code) not in self._watched:
            if not code.co_flags & RESUMABLE or not is_shown(code.co_filename):
                return None if thrown else _monitoring.DISABLE  # Throws stay on.
            if not self._follows(sys._getframe(1)):
                return None
            self._watched[id(code)] = code
            _monitoring.set_local_events(_TOOL, code, _events.LINE)
        if self._events_left > 1:
            self._enter(sys._getframe(1))
        return None

    def _on_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        if (
            self._events_left
            and id(code) in self._watched
            and get_ident() == self._thread
        ):
            self._error(sys._getframe(1), error, error.__traceback__)

    def _on_line(self, code: CodeType, line: int) -> object:
        if get_ident() != self._thread:
            return None
        if self._events_left > 1:
            self._line(sys._getframe(1), line)
        elif self._events_left:
            self._has_disabled = True
            return _monitoring.DISABLE
        return None
