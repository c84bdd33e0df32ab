"""Reading a paused frame's variables, without keeping any of them alive."""

import gc
import sys
from inspect import CO_OPTIMIZED
from types import CellType, CodeType, FrameType
from typing import Any

if sys.version_info >= (3, 13):

    def variables(frame: FrameType) -> dict[str, Any]:
        """A copy of the frame's local variables."""
        return dict(frame.f_locals.items())

else:
    import ctypes

    _settle = ctypes.PYFUNCTYPE(None, ctypes.py_object, ctypes.c_int)(
        ("PyFrame_LocalsToFast", ctypes.pythonapi)
    )
    _SEE_IT = frozenset(("locals", "vars", "exec", "eval"))

    def variables(frame: FrameType) -> dict[str, Any]:
        """A copy of the frame's local variables."""
        # Here `f_locals` is a snapshot that the frame keeps, and that tracing takes
        # again. It would outlive a `del`, so it is emptied and marked as dealt with.
        snapshot, code = frame.f_locals, frame.f_code
        copy = dict(snapshot)
        if code.co_flags & CO_OPTIMIZED and _SEE_IT.isdisjoint(code.co_names):
            snapshot.clear()
            _settle(frame, 0)
        return copy


def closure_names(code: CodeType) -> tuple[str, ...]:
    """The variables that other functions can rebind, in the order of their cells."""
    arguments = [name for name in code.co_varnames if name in code.co_cellvars]
    return tuple(dict.fromkeys([*arguments, *code.co_cellvars, *code.co_freevars]))


def cells(coroutine: object, names: tuple[str, ...]) -> dict[str, CellType]:
    """The cells that hold those variables. Only the garbage collector is shown them."""
    found = [each for each in gc.get_referents(coroutine) if type(each) is CellType]
    return dict(zip(names, found, strict=True)) if len(found) == len(names) else {}
