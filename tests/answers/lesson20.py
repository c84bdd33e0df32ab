"""Other answers for lesson 20. Most wrong ones change one method of the solution."""

import asyncio
import time
from contextlib import suppress
from heapq import heappop, heappush
from selectors import EVENT_READ, EVENT_WRITE

from answers import right, slip, wrong
from coro.course import lookup

TimerLoop = lookup("timer_loop").solution()
SelectorLoop = lookup("selector_loop").solution()
Loop = lookup("socket_loop").solution()


def changed(base, mark):
    """Make an answer of `base`, with the decorated function as one of its methods."""

    def make(method):
        return mark(type(base.__name__, (base,), {method.__name__: method}))

    return make


def timers(phrase):
    return changed(TimerLoop, wrong("timer_loop", phrase))


def selector(phrase):
    return changed(SelectorLoop, wrong("selector_loop", phrase))


def sockets(phrase):
    return changed(Loop, wrong("socket_loop", phrase))


def wait_well(loop):
    if loop.ready:
        loop.wait(0)
    elif loop.timers:
        loop.wait(max(loop.timers[0][0] - loop.time(), 0))
    else:
        loop.wait(None)


def wake_well(loop):
    now = loop.time()
    while loop.timers and now >= loop.timers[0][0]:
        *_, handle = heappop(loop.timers)
        if not handle.cancelled():
            loop.ready.append(handle)


@right("timer_loop")
class SortedList(TimerLoop):
    def call_at(self, when, callback, *args, context=None):
        handle = asyncio.Handle(callback, args, self, context=context)
        self.timers = sorted([*self.timers, (when, next(self.numbers), handle)])
        return handle

    def fill_queue(self):
        wait_well(self)
        wake_well(self)


@right("timer_loop")
class OwnCounter(TimerLoop):
    made = 0

    def call_at(self, when, callback, *args, context=None):
        self.made += 1
        handle = asyncio.Handle(callback, args, self, context)
        heappush(self.timers, (when, self.made, handle))
        return handle


@wrong("timer_loop", "must return the handle")
class NoReturn(TimerLoop):
    def call_at(self, when, callback, *args, context=None):
        super().call_at(when, callback, *args, context=context)


@wrong("timer_loop", "did not run in the `context`")
class NoContext(TimerLoop):
    def call_at(self, when, callback, *args, context=None):
        return super().call_at(when, callback, *args)


@wrong("timer_loop", "no order")
class SameNumber(TimerLoop):
    def call_at(self, when, callback, *args, context=None):
        handle = asyncio.Handle(callback, args, self, context)
        heappush(self.timers, (when, self.numbers, handle))
        return handle


@timers("not the earliest timer")
def call_at(self, when, callback, *args, context=None):
    handle = asyncio.Handle(callback, args, self, context)
    self.timers.append((when, next(self.numbers), handle))
    return handle


@wrong("timer_loop", "the deadline itself")
class WaitsForTheDeadline(TimerLoop):
    def fill_queue(self):
        self.wait(self.timers[0][0])
        wake_well(self)


@wrong("timer_loop", "exactly once")
class AsInLesson11(TimerLoop):
    def fill_queue(self):
        if not self.ready:
            wait_well(self)
        wake_well(self)


@wrong("timer_loop", None)
class ForgetsTheReady(TimerLoop):
    def fill_queue(self):
        self.wait(self.timers[0][0] - self.time() if self.timers else None)
        wake_well(self)


@wrong("timer_loop", "not the `time` module")
class RealTime(TimerLoop):
    def fill_queue(self):
        self.wait(max(0, self.timers[0][0] - time.monotonic()))


@wrong("timer_loop", "after the wait")
class Strict(TimerLoop):
    def fill_queue(self):
        wait_well(self)
        while self.timers and self.timers[0][0] < self.time():
            self.ready.append(heappop(self.timers)[2])


@timers(None)
def fill_queue(self):
    wait_well(self)
    if self.timers and self.timers[0][0] <= self.time():
        self.ready.append(heappop(self.timers)[2])


@wrong("timer_loop", "the deadline already")
class AddsTheTime(TimerLoop):
    def call_at(self, when, callback, *args, context=None):
        return super().call_at(self.time() + when, callback, *args, context=context)


@wrong("timer_loop", None)
class PopsTheFirst(TimerLoop):
    def fill_queue(self):
        wait_well(self)
        while self.timers and self.timers[0][0] <= self.time():
            self.ready.append(self.timers.pop(0)[2])


@wrong("timer_loop", "after the wait")
class WrapsTheHandle(TimerLoop):
    def fill_queue(self):
        wait_well(self)
        while self.timers and self.timers[0][0] <= self.time():
            self.call_soon(heappop(self.timers)[2])


@wrong("selector_loop", "and then return")
class WaitsTwice(SelectorLoop):
    def wait(self, seconds):
        if not self.selector.get_map():
            super().wait(seconds)
        for key, _ in self.selector.select(seconds):
            if not key.data.done():
                key.data.set_result(None)


@right("selector_loop")
class Forgiving(SelectorLoop):
    def wait(self, seconds):
        if len(self.selector.get_map()) > 0:
            for key, _ in self.selector.select(timeout=seconds):
                with suppress(asyncio.InvalidStateError):
                    key.data.set_result(None)
        else:
            super().wait(seconds)


@wrong("selector_loop", "skip such a future")
class WakesTheCancelled(SelectorLoop):
    def wait(self, seconds):
        for key, _ in self.selector.select(seconds):
            key.data.set_result(None)


@wrong("selector_loop", "longer than `seconds`")
class NoLimit(SelectorLoop):
    def wait(self, seconds):
        super().wait(None if self.selector.get_map() else seconds)


@wrong("selector_loop", "would poll")
class Polls(SelectorLoop):
    def wait(self, seconds):
        super().wait(0)


@selector("would hang")
def wait(self, seconds):
    for key, _ in self.selector.select(seconds):
        if not key.data.done():
            key.data.set_result(None)


@wrong("selector_loop", "did not go on")
class AlwaysReads(SelectorLoop):
    async def wait_for_socket(self, sock, event):
        await super().wait_for_socket(sock, EVENT_READ)


@selector("`finally` block")
async def wait_for_socket(self, sock, event):
    future = self.create_future()
    self.selector.register(sock, event, future)
    await future
    self.selector.unregister(sock)


@right("socket_loop")
class TriesFirst(Loop):
    async def sock_recv(self, sock, size):
        while True:
            with suppress(BlockingIOError):
                return sock.recv(size)
            await self.wait_for_socket(sock, EVENT_READ)

    async def sock_sendall(self, sock, data):
        sent = 0
        while sent < len(data):
            try:
                sent += sock.send(memoryview(data)[sent:])
            except BlockingIOError:
                await self.wait_for_socket(sock, EVENT_WRITE)


@sockets("no `await` before it")
async def sock_recv(self, sock, size):
    self.wait_for_socket(sock, EVENT_READ)
    return sock.recv(size)


@wrong("socket_loop", "The rest must follow")
class SendsOnce(Loop):
    async def sock_sendall(self, sock, data):
        await self.wait_for_socket(sock, EVENT_WRITE)
        sock.send(data)


@wrong("socket_loop", "exactly the bytes after")
class NeverShortens(Loop):
    async def sock_sendall(self, sock, data):
        while data:
            await self.wait_for_socket(sock, EVENT_WRITE)
            sock.send(data)


@sockets("own `sendall` raises")
async def sock_sendall(self, sock, data):
    await self.wait_for_socket(sock, EVENT_WRITE)
    sock.sendall(data)


@wrong("socket_loop", "both things")
class OnlyTheConnection(Loop):
    async def sock_accept(self, listener):
        return (await super().sock_accept(listener))[0]


@sockets("`setblocking(False)`")
async def sock_accept(self, listener):
    await self.wait_for_socket(listener, EVENT_READ)
    return listener.accept()


slip(
    "timer_loop",
    "while self.timers and",
    "if self.ready: return\n        while self.timers and",
    None,
)
slip(
    "timer_loop",
    "self.wait(0",
    "end = self.time() + (0 if self.ready else seconds or 0)\n        self.wait(0",
    "<= self.time()",
    "<= end",
    None,
)
slip(
    "selector_loop",
    "set_result(None)",
    "set_result(None)\n                return",
    None,
)
slip(
    "selector_loop",
    "super().wait(seconds)",
    "super().wait(seconds and 0)",
    "did not wait",
)
slip(
    "socket_loop",
    "while data:",
    "data = data[sock.send(data) :]\n        while data:",
    "each time that it runs",
)

POP, TIMER = "heappop(self.timers)[2]", "(when, next(self.numbers), handle)"
for *changes, phrase in [
    ("return handle", "return when", "must return the handle"),
    (TIMER, "(next(self.numbers), when, handle)", "the deadline already"),
    (TIMER, TIMER[1:-1], None),
    ("callback, args,", "callback, *args,", "Make the handle as"),
    ("callback, args,", "callback(*args), (),", "Make the handle as"),
    (
        "handle = asyncio.Handle(callback, args, self, context)",
        "handle = self.call_soon(callback, *args)",
        "in the ready queue at once",
    ),
    (f"self.ready.append({POP})", f"{POP}._run()", None),
    ("[0][0] -", "[0] -", None),
    ("self.timers and ", "", None),
    (POP, "self.timers[0][2]", None),
    (POP, "heappop(self.timers)", "not a handle"),
    ("else None", "else 0", None),
    ("max(", "min(", None),
    (" and self.timers[0][0] <= self.time()", "", None),
]:
    slip("timer_loop", *changes, phrase)

for *changes, phrase in [
    ("await future", "return future", "the task went on"),
    ("await future", "yield future", "async generator"),
    ("super().wait", "self.wait", "calls this same method again"),
    (
        "if not key.data.done():",
        "if key.data.done(): break\n            else:",
        None,
    ),
    (", data=future", "", "gives pairs"),
    ("key, _ in", "key in", "gives pairs"),
    ("event, data=future", "future", None),
    ("unregister(sock)", "unregister(future)", None),
    ("not key.data", "key.data", None),
    ("not self.selector", "self.selector", None),
    (
        "future = ",
        "future = self.future = ",
        "key.data.set",
        "self.future.set",
        "key.data.done",
        "self.future.done",
        None,
    ),
    (
        "finally:",
        "except asyncio.CancelledError: pass\n        finally:",
        "class",
        "import asyncio\nclass",
        "What catches it",
    ),
    ("return super().wait(seconds)", "return", None),
]:
    slip("selector_loop", *changes, phrase)

READ = "await self.wait_for_socket(sock, selectors.EVENT_READ)"
for *changes, phrase in [
    (
        READ,
        "try: return sock.recv(size)",
        "    return sock.recv(size)\n\n",
        "    except BlockingIOError: return b''\n\n",
        "must first wait",
    ),
    (
        "sock, selectors.EVENT_READ",
        "selectors.EVENT_READ, sock",
        "takes the socket, and then",
    ),
    ("EVENT_WRITE", "EVENT_READ", "takes the socket, and then"),
    ("while data", "while True", None),
    ("connection, address =", "connection =", None),
    ("recv(size)", "recv(1024)", None),
    ("data[sock.send(data) :]", "sock.send(data)", None),
    ("return connection, address", "return address, connection", "both things"),
]:
    slip("socket_loop", *changes, phrase)

slip("timer_loop", "next(self.numbers)", "len(self.timers)", "no order")
slip("timer_loop", "next(self.numbers)", "id(handle)", "do not count up")
slip("selector_loop", "sock, event, data", "sock, 1 | 2, data", "the task went on")
slip(
    "socket_loop",
    "while data:",
    "self.rest = data\n        while self.rest:",
    "data = data[sock.send(data) :]",
    "self.rest = self.rest[sock.send(self.rest) :]",
    None,
)
for handling in "continue", "return":
    slip(
        "socket_loop",
        "data = data[sock.send(data) :]",
        f"try: data = data[sock.send(data) :]\n            except OSError: {handling}",
        "did not reach the caller",
    )
slip(
    "timer_loop",
    "max(0, self",
    "max(0, int(self",
    "time())",
    "time()))",
    None,
)
slip(
    "timer_loop",
    "self.ready.append(heappop(self.timers)[2])",
    "self.call_soon(heappop(self.timers)[2]._run)",
    None,
)
slip("selector_loop", "select(seconds)", "select(seconds or 0)", "would poll")
slip(
    "selector_loop",
    "finally:\n            self.selector.unregister(sock)",
    "except BaseException:\n"
    "            self.selector.unregister(sock)\n            raise",
    "set_result(None)",
    "set_result(None)\n                self.selector.unregister(key.fileobj)",
    "in two places",
)


@wrong("socket_loop", "went on waiting")
class FillsItsSize(lookup("socket_loop").solution()):
    async def sock_recv(self, sock, size):
        data = b""
        while len(data) < size:
            await self.wait_for_socket(sock, EVENT_READ)
            if not (more := sock.recv(size - len(data))):
                break
            data += more
        return data


@right("selector_loop")
class SkipsOnlyTheCancelled(SelectorLoop):
    def wait(self, seconds):
        if not self.selector.get_map():
            return TimerLoop.wait(self, seconds)
        for key, _ in self.selector.select(seconds):
            if not key.data.cancelled():
                key.data.set_result(None)
