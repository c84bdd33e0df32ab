"""Following a step from the inside."""

import sys

if sys.version_info >= (3, 12):
    from coro.observe.lines.by_monitoring import LineTracer
else:
    from coro.observe.lines.by_settrace import LineTracer

__all__ = ["LineTracer"]
