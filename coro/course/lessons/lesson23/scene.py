"""The players and the judge that a learner's server meets, and what they saw it do."""

import asyncio
import inspect
import math
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

from coro.aio import private
from coro.aio.schedules.program import AsyncProgram
from coro.course.checker.project import Breach, Load, Trial
from coro.course.checker.quoting import code, plain
from coro.course.network import HOST, MOST_STEPS, Network
from coro.course.simulation import now
from coro.observe.messages import say, together
from coro.observe.schedules.sample import AtRandom

SCHEDULES = 40
PATIENCE = 300  # choices at random, after which each wait ends in its turn
REAL_SECONDS = 4
LINES_SHOWN = 14

Story = Callable[["Scene"], Awaitable[None]]


class Scene:
    """One run of the server. A word's score is the number of its letters."""

    def __init__(self, port: int = 8023) -> None:
        self.port, self.network = port, Network()
        self.seconds: dict[str, float] = {}  # that the judge needs for a word
        self.errors: dict[str, type[Exception]] = {}  # raised once, for a word
        self.judged: list[str] = []
        self.judged_in_the_loop = False
        self.players: list[Player] = []
        self.lines: list[str] = []
        self.breach: Breach | None = None  # what to report if the run goes no further
        self.left: set[Any] = set()  # the server's tasks, at the moment that it ended
        self.moments: set[float] = set()  # at which anything ran, in memory
        self.cancelled_at = self.ended_at = 0.0
        self.is_over = False

    def judge(self, word: str) -> int:
        self.judged.append(word)
        self.judged_in_the_loop |= private.running_loop() is not None
        time.sleep(self.seconds.get(word, 0.01))
        if error := self.errors.pop(word, None):
            raise error(word)
        return len(word.strip("?"))

    def fail_on(self, word: str, error: type[Exception]) -> None:
        self.errors[word] = error
        self.event(say("the judge will raise {error} once", error=error.__name__))

    def event(self, what: str) -> None:
        self.lines.append(f"({what})")

    def require(self, holds: object, rule: str, finding: str) -> None:
        if not holds:
            raise Breach(rule, finding)

    async def wait(self, waited: Awaitable[Any], rule: str, finding: str) -> Any:
        """If the run hangs here, that is the finding."""
        self.breach = Breach(rule, finding)
        return await waited

    async def join(self, *names: str) -> list["Player"]:
        for name in names:
            streams = await asyncio.open_connection(HOST, self.port)
            self.players.append(Player(self, name, *streams))
        return self.players[-len(names) :]

    async def listens(self) -> bool:
        try:
            await self.join("Zoe")
        except ConnectionError:
            return False
        return True

    async def start_another(self) -> None:
        self.event(say("serve is called again, with another port"))
        self.port += 1
        await self._start()

    def cancel(self) -> None:
        self.event(say("serve is cancelled"))
        self.cancelled_at = now()
        self.server.cancel()

    async def play(self, load: Load, story: Story) -> None:
        try:
            self._load(load)
            await self._start()
            try:
                await story(self)
            except ConnectionRefusedError:
                raise Breach("1.1", say("The server stopped listening.")) from None
            self.breach = None
        except Breach as breach:
            self.breach = breach
        self.is_over = True

    def _load(self, load: Load) -> None:
        try:
            self.serve: Any = load().get("serve")
        except (Exception, SystemExit) as error:
            finding = say("Your file could not be imported.")
            raise Breach("1.1", finding, error=error) from None

    async def _start(self) -> None:
        finding = say("Your file has no `async def serve(port, judge)`.")
        self.require(inspect.iscoroutinefunction(self.serve), "1.1", finding)
        try:
            serving = self.serve(self.port, self.judge)
        except TypeError as error:
            raise Breach("1.1", finding, error=error) from None
        self.server = asyncio.create_task(self._serve(serving, asyncio.all_tasks()))
        self.breach = Breach("1.1", say("Nothing listens on the port that was given."))
        while not (self.server.done() or await self.listens()):
            await asyncio.sleep(0.01)
        finding = say("`serve` ended, though nobody had cancelled it.")
        self.require(not self.server.done(), "1.1", finding)
        for each in self.network.servers.values():
            finding = say("The server listens on {host}.", host=code(repr(each.host)))
            self.require(each.host in (HOST, "localhost"), "1.1", finding)

    async def _serve(self, serving: Awaitable[None], ours: set[Any]) -> None:
        try:
            await serving
        except asyncio.CancelledError:
            self.left = asyncio.all_tasks() - ours - {self.server}
            self.ended_at = now()
            raise

    def report(self, errors: list[BaseException], remark: str = "") -> None:
        """Raise what went wrong, if anything did. A crash explains all after it."""
        breach = self.breach
        if errors and isinstance(errors[0], asyncio.CancelledError):
            finding = say(
                "Your server cancelled a task that is not its own. `all_tasks()` also "
                "gives the task that called `serve`, so keep your own set of tasks."
            )
            breach = Breach("", finding)
        elif errors:
            finding = say("Nothing in your server caught this exception.")
            breach = Breach("1.7", finding, error=errors[0])
        if breach:
            cut = ["…"] * (len(self.lines) > LINES_SHOWN)
            breach.detail = "\n".join(cut + self.lines[-LINES_SHOWN:])
            breach.finding = together(breach.finding, remark)
            raise breach


class Player:
    def __init__(self, scene: Scene, name: str, reader: Any, writer: Any) -> None:
        self.scene, self.name, self.reader, self.writer = scene, name, reader, writer

    def send(self, request: str | bytes) -> None:
        """A text is a whole line, and bytes go as they are."""
        shown = request if isinstance(request, str) else repr(request)
        self.scene.lines.append(f"{self.name:3} → {plain(shown, 70)}")
        self.writer.write(f"{request}\n".encode() if shown == request else request)

    async def read(self, rule: str, finding: str) -> str | None:
        """The next line, or None at the end of the stream."""
        data = b""
        with suppress(ConnectionError):
            data = await self.scene.wait(self.reader.readline(), rule, finding)
        line = data.decode(errors="replace").removesuffix("\n")
        if data:
            self.scene.lines.append(f"{self.name:3} ← {plain(line, 70)}")
        return line if data else None

    async def expect(self, rule: str, right: str) -> None:
        holes = {"player": self.name, "right": code(right)}
        silence = say(
            "{player} waits for the line {right}, and it never comes.", **holes
        )
        line = await self.read(rule, silence)
        closed = say("{player} should get {right}, but the connection ended.", **holes)
        self.scene.require(line is not None, rule, closed)
        wrong = code(plain(repr(line), 70))
        other = say(
            "{player} should get {right}, but got {wrong}.", wrong=wrong, **holes
        )
        self.scene.require(line == right, rule, other)

    async def ask(self, request: str | bytes, rule: str, right: str) -> None:
        self.send(request)
        await self.expect(rule, right)

    async def rest(self, rule: str, question: str = "") -> list[str]:
        """All the lines that come before the server closes the connection."""
        finding = say("The connection of {player} is never closed.", player=self.name)
        lines = []
        while (line := await self.read(rule, together(finding, question))) is not None:
            lines.append(line)
        return lines

    def finish(self) -> None:
        self.scene.event(say("{player} has no more to send", player=self.name))
        self.writer.write_eof()

    def stall(self) -> None:
        self.scene.event(say("{player} stops reading", player=self.name))
        self.writer.transport.pause_reading()

    def read_again(self) -> None:
        self.scene.event(say("{player} reads again", player=self.name))
        self.writer.transport.resume_reading()

    def vanish(self, error: type[ConnectionError] = ConnectionResetError) -> None:
        self.scene.event(say("the connection of {player} breaks", player=self.name))
        self.writer.transport.peer.lose(error("Connection lost"))


def on_time(story: Story) -> Trial:
    """The one run in which each wait takes the time that it states."""
    return partial(_in_memory, story, None)


def in_any_order(story: Story) -> list[Trial]:
    """A sample, since a server that keeps a set does not repeat itself for a search."""
    return [partial(_in_memory, story, seed) for seed in (None, *range(1, SCHEDULES))]


def _in_memory(story: Story, seed: int | None, load: Load) -> None:
    scene = Scene()

    async def main() -> None:
        scene.network.install()
        await scene.play(load, story)

    patience = math.inf if seed is None else PATIENCE
    guide = AtRandom(seed or 0, 0 if seed is None else patience)
    with scene.network.closing():
        run = AsyncProgram(main, "check", patience).start()
        try:
            for step in range(MOST_STEPS):
                if scene.is_over or not run.choices:
                    break
                run.take(guide.choose(run, step))
                scene.moments.add(now())
            errors = [*run.ending().failures.values(), *run.unheard().values()]
        except RuntimeError:  # This is how the loop refuses a way to the outside.
            finding = say("Your server starts a thread, or uses a socket or a signal.")
            raise Breach("2.1", finding) from None
        finally:
            run.abandon()
    late = say("In this schedule, some waits took longer than others.")
    scene.report(errors, "" if seed is None else late)


def for_real(story: Story) -> Trial:
    """A run with sockets and threads, on a free port of this computer."""

    async def main(scene: Scene, load: Load) -> None:
        loop, errors = asyncio.get_running_loop(), []
        loop.set_exception_handler(lambda _, told: errors.append(told.get("exception")))
        # In debug mode, asyncio refuses a call that comes from another thread.
        loop.set_debug(True)
        loop.slow_callback_duration = math.inf
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(scene.play(load, story), REAL_SECONDS)
            if scene.server.done() and not scene.server.cancelled():
                errors.append(scene.server.exception())
            scene.report([each for each in errors if isinstance(each, Exception)])
        finally:
            for player in scene.players:
                player.writer.close()
            # The verdict is known, so a server that is stuck gets no time to stop.
            for _ in range(10):
                for task in asyncio.all_tasks() - {asyncio.current_task()}:
                    task.cancel()
                await asyncio.sleep(0.005)

    def trial(load: Load) -> None:
        with socket.create_server((HOST, 0)) as spare:
            scene = Scene(spare.getsockname()[1])
        # `asyncio.run` would wait for ever for a task that another thread has woken.
        with closing(asyncio.new_event_loop()) as loop:
            loop.run_until_complete(main(scene, load))

    return trial
