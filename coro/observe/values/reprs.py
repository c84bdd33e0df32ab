"""Values as short text that is the same in every run.

Showing a value must not change it, and a `__repr__`, a `__getattr__` or a property can
do anything. So only Python's own reprs are called, and only on values that hold no
others. Any other object is shown by its class, and the attributes that it
does not hide.
"""

import re
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache, partial
from itertools import islice
from socket import socket
from types import (
    AsyncGeneratorType,
    BuiltinFunctionType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any, NamedTuple

from coro.observe.values.numbers import tag
from coro.observe.values.privacy import shown_by
from coro.requests import Request, SysCall, is_syscall
from coro.sync import Channel, Lock, Put
from coro.task import Task

LONGEST = 80  # characters
MOST_ITEMS = 10
MOST_ATTRIBUTES = 4
DEEPEST = 3
PLAIN = frozenset((str, bytes, int, float, bool, NoneType))

Shower = Callable[[Any, int], str]

_BRACKETS = {
    list: "[]",
    tuple: "()",
    set: "{}",
    frozenset: "{}",
    dict: "{}",
    deque: "[]",
}
_NUMBERS = {bool, int, float, complex, NoneType, range}
_TEXTS = {str, bytes, bytearray}
# These are shown by what they hold, unless a subclass has a repr of its own.
_BASES = {*_NUMBERS, *_TEXTS, *_BRACKETS, BaseException}
_LITERALS = {list, tuple, set, dict}
_NAMED = (
    FunctionType,
    BuiltinFunctionType,
    GeneratorType,
    CoroutineType,
    AsyncGeneratorType,
)
# The classes of these modules are single values, such as a date or a path.
_SINGLE_VALUES = {
    "datetime",
    "decimal",
    "fractions",
    "ipaddress",
    "pathlib",
    "re",
    "uuid",
}
_UNNAMED = re.compile(r"Task-\d+")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Way(NamedTuple):
    """How a class is shown, and whether what is shown of one object can change."""

    show: Shower
    changes: bool


def shorten(text: str, limit: int) -> str:
    """Cut text to `limit` characters, of which the last then shows the cut."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


def show(value: object) -> str:
    """A short repr. It never fails, and it runs none of the program's code."""
    try:
        kind = type(value)
        text = repr(value) if kind in _NUMBERS else way_of(kind).show(value, DEEPEST)
    except Exception:  # an object that is half made, or that a thread is changing
        return f"<{type(value).__name__}>"
    return text if len(text) <= LONGEST else shorten(text, LONGEST)


def attributes(value: object) -> Iterable[tuple[str, Any]]:
    """What an object stores, read without its class's help."""
    own, slots = _storage(type(value))
    if own is not None:
        yield from list(own.__get__(value).items())
    for name, slot in slots:
        try:
            yield name, slot.__get__(value)
        except AttributeError:
            pass  # it has not been set


def _find_storage(kind: type) -> tuple[Any, list[tuple[str, Any]]]:
    members = [item for base in kind.__mro__ for item in vars(base).items()]
    plain = GetSetDescriptorType, MemberDescriptorType
    own = (m for name, m in members if name == "__dict__" and type(m) in plain)
    slots = [
        (name, member)
        for name, member in members
        if type(member) is MemberDescriptorType and not name.startswith("__")
    ]
    return next(own, None), slots


def _choose_way(kind: type) -> Way:
    package = str(kind.__module__).split(".")[0]
    base: Any = next((each for each in kind.__mro__ if each in _BASES), None)
    if issubclass(kind, Enum):
        return Way(_member, False)
    if package == "coro" and issubclass(kind, (BaseException, Request)):
        if kind.__repr__ not in (BaseException.__repr__, SysCall.__repr__):
            return Way(_own_repr, False)
        if base is BaseException:
            return Way(_error, False)
    if base and shown_by(kind) is not None:
        return Way(_object, True)
    if base in _NUMBERS:
        return Way(lambda value, depth: base.__repr__(value), False)
    if base in _TEXTS:
        return Way(partial(_text, base), base is bytearray)
    if base in _BRACKETS:
        return Way(partial(_container, base), True)
    if base is BaseException:
        return Way(_error, False)
    if issubclass(kind, socket):
        return Way(_socket, True)
    if kind in _NAMED or kind in (MethodType, ModuleType) or issubclass(kind, type):
        return Way(_named, False)
    if kind.__module__ == "numpy" and "flat" in dir(kind):
        return Way(_of_numpy, True)
    if package in _SINGLE_VALUES:
        return Way(_single_value, False)
    # The state of these is in panes of their own.
    if kind in (Task, Lock, Channel):
        return Way(_of_the_runtime, False)
    if any(b.__module__ in ("asyncio.locks", "asyncio.queues") for b in kind.__mro__):
        return Way(lambda value, depth: f"<{kind.__name__}{tag(value)}>", False)
    if package in ("asyncio", "_asyncio"):
        return Way(_of_asyncio, False)
    if package == "coro" and kind.__name__ == "StandIn":  # for a watched generator
        return Way(lambda value, depth: _show(value.inner, depth), False)
    return Way(_object, True)


# Each class is looked at once.
_storage: Callable[[type], Any] = lru_cache(1024)(_find_storage)
way_of: Callable[[type], Way] = lru_cache(1024)(_choose_way)


def _show(value: object, depth: int) -> str:
    return way_of(type(value)).show(value, depth)


def _member(member: Any, depth: int) -> str:
    allowed = shown_by(type(member))
    if issubclass(type(member), str) and (allowed is None or "value" in allowed):
        return str.__repr__(member)
    if member._name_ is None:  # a set of flags that has no name
        return f"{type(member).__name__}({_show(member._value_, 0)})"
    return f"{type(member).__name__}.{member._name_}"


def _of_numpy(value: Any, depth: int) -> str:
    if not value.shape:
        return _show(value.item(), depth - 1)
    first = _show(value.flat[:MOST_ITEMS].tolist(), depth - 1)
    more = f"{first[:-1]}, …]" if value.size > MOST_ITEMS else first
    return f"<array {'×'.join(map(str, value.shape))} {more}>"


def _text(base: Any, value: Any, depth: int) -> str:
    if (length := base.__len__(value)) <= LONGEST - 2:
        return str(base.__repr__(value))
    start = base.__getitem__(value, slice(LONGEST // 2))
    return f"{repr(start)[:-1]}… (length {length:,})"


def _container(base: Any, value: Any, depth: int) -> str:
    kind = type(value)
    first = value[:MOST_ITEMS] if kind is list and depth > 0 else None
    if first and _NUMBERS.issuperset(map(type, first)):
        # The commonest case, and one that is shown again after every step.
        if len(text := repr(first)) <= LONGEST - 22:
            more = len(value) > MOST_ITEMS
            return f"{text[:-1]}, … {len(value):,} items]" if more else text
    if base is tuple and type(fields := vars(kind).get("_fields")) is tuple:
        return _call(
            kind.__name__, zip(fields, tuple.__iter__(value), strict=False), depth
        )
    size, most = base.__len__(value), MOST_ITEMS if depth > 0 else 0
    if base is dict:
        items = (OrderedDict if issubclass(kind, OrderedDict) else dict).items(value)
        parts = [
            f"{_show(key, depth - 1)}: {_show(item, depth - 1)}"
            for key, item in islice(items, most)
        ]
    else:
        parts = [_show(item, depth - 1) for item in islice(base.__iter__(value), most)]
    if base is set or base is frozenset:
        if not size:
            return f"{kind.__name__}()"
        parts.sort(key=lambda part: (len(part), part))  # hashes vary between runs
    while len(parts) > 1 and len(", ".join(parts)) > LONGEST - 24:
        parts.pop()
    if len(parts) < size:
        parts.append(f"… {size:,} items" if depth > 0 else "…")
    elif base is tuple and size == 1:
        parts[0] += ","
    text = ", ".join(parts).join(_BRACKETS[base])
    return text if kind in _LITERALS else f"{kind.__name__}({text})"


def _call(name: str, arguments: Iterable[tuple[str, object]], depth: int) -> str:
    """As the object would be made. An argument's name may be empty."""
    if depth <= 0:
        return f"{name}(…)"
    shown = (
        f"{key}{'=' * bool(key)}{_show(value, depth - 1)}"
        for key, value in islice(arguments, MOST_ITEMS)
    )
    return f"{name}({', '.join(shown)})"


def _error(error: BaseException, depth: int) -> str:
    arguments = vars(BaseException)["args"].__get__(error)
    return _call(type(error).__name__, (("", each) for each in arguments), depth)


def _socket(sock: socket, depth: int) -> str:
    return "<socket>" if socket.fileno(sock) >= 0 else "<closed socket>"


def _named(value: Any, depth: int) -> str:
    kind: Any = type(value)
    if kind is MethodType:
        return f"<method of {_show(value.__self__, 0)}>"
    word = "class" if issubclass(kind, type) else kind.__name__
    return f"<{'function' if kind is BuiltinFunctionType else word} {value.__name__}>"


def _single_value(value: Any, depth: int) -> str:
    zone = type(getattr(value, "tzinfo", None))
    if zone.__module__ not in ("builtins", "datetime", "zoneinfo"):
        value = value.replace(tzinfo=None)
    return without_addresses(repr(value))


def _of_the_runtime(value: Any, depth: int) -> str:
    number = f" {value.id}" if type(value) is Task else ""
    name = f" {value.name}" if value.name else "" if number else tag(value)
    return f"<{type(value).__name__}{number}{name}>"


def _of_asyncio(value: Any, depth: int) -> str:
    kind = type(value).__name__
    return f"<Task {task_name(value)}>" if kind == "Task" else f"<{kind}>"


def task_name(task: Any, function: str = "") -> str:
    """An asyncio task's name if the program gave it one, or else its function's."""
    if not _UNNAMED.fullmatch(given := task.get_name()):
        return str(given)
    # What closes an async generator has no name of its own.
    return function or str(getattr(task.get_coro(), "__name__", "aclose"))


def _own_repr(value: Any, depth: int) -> str:
    if type(value) is Put:  # Its repr would call that of the item.
        channel = value.resource.name or "channel"
        return f"{channel}.put({_show(value.item, depth - 1)})"
    return repr(value)


def _object(value: object, depth: int) -> str:
    kind = type(value)
    stored, allowed = list(attributes(value)), shown_by(kind)
    if allowed is None:
        public = [(key, item) for key, item in stored if not key.startswith("_")]
    else:
        public = [(key, item) for key, item in stored if key in allowed]
    if is_syscall(value):
        return _call(kind.__name__, (("", item) for _, item in public), depth)
    # The rest of a learner's Task is long, and is shown as the task itself.
    is_task = any(type(item).__name__ in ("generator", "StandIn") for _, item in stored)
    if "__dataclass_fields__" in vars(kind) and not is_task:
        return _call(kind.__name__, public, depth)
    is_plain = allowed is None and kind.__repr__ is object.__repr__
    if is_task or (depth < DEEPEST and is_plain):
        public = [(key, item) for key, item in public if key in ("id", "name")]
    first = public[: MOST_ATTRIBUTES if depth > 0 else 0]
    shown = (f" {key}={_show(item, depth - 1)}" for key, item in first)
    return f"<{kind.__name__}{''.join(shown)}>"
