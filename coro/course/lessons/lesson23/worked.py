"""A worked answer to the project, and the faulty servers that its tests must catch."""

SERVER = '''\
import asyncio
import time
from contextlib import suppress

from coro.course.network import in_memory


async def first_of(*coroutines):
    """Wait until one of them ends, and stop the others. Give the first one's task."""
    tasks = [asyncio.create_task(each) for each in coroutines]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return tasks[0]


async def send(writer, line):
    writer.write(f"{line}\\n".encode())
    await writer.drain()


class Contest:
    def __init__(self, judge):
        self.judge = judge
        self.taken = set()
        self.best_score, self.best_line = -1, "BEST none"
        self.changed = asyncio.Event()
        self.stopping = asyncio.Event()
        self.connections = {}  # the writer of each task

    async def try_word(self, word):
        if word in self.taken:
            return "TAKEN"
        self.taken.add(word)
        try:
            score = await asyncio.to_thread(self.judge, word)
        except Exception:
            self.taken.discard(word)
            return "ERROR"
        if score > self.best_score:
            self.best_score, self.best_line = score, f"BEST {word} {score}"
            self.changed.set()
            self.changed = asyncio.Event()
        return f"SCORE {score}"

    async def tell_watcher(self, writer):
        while True:
            changed = self.changed  # It is set even if the change comes during `send`.
            await send(writer, self.best_line)
            await changed.wait()

    async def answer(self, reader, writer):
        while True:
            reading = await first_of(reader.readline(), self.stopping.wait())
            if self.stopping.is_set() or not reading.result():
                return
            try:
                words = reading.result().decode().split()
            except UnicodeDecodeError:
                words = []
            match words:
                case ["TRY", word]:
                    await send(writer, await self.try_word(word))
                case ["BEST"]:
                    await send(writer, self.best_line)
                case ["WATCH"]:
                    telling = self.tell_watcher(writer)
                    await first_of(telling, reader.read(), self.stopping.wait())
                    return
                case _:
                    await send(writer, "ERROR")

    def welcome(self, reader, writer):
        """A plain function, so that `stop` knows of a task that has not started yet."""
        self.connections[asyncio.create_task(self.talk(reader, writer))] = writer

    async def talk(self, reader, writer):
        try:
            with suppress(ConnectionError):
                await self.answer(reader, writer)
                if self.stopping.is_set():
                    writer.write(b"BYE\\n")
                writer.close()
                await writer.wait_closed()
        finally:
            del self.connections[asyncio.current_task()]

    async def stop(self):
        self.stopping.set()
        if self.connections:
            await asyncio.wait(self.connections, timeout=5)
        for task, writer in self.connections.items():
            writer.transport.abort()
            task.cancel()
        await asyncio.gather(*self.connections, return_exceptions=True)


async def serve(port, judge):
    contest = Contest(judge)
    server = await asyncio.start_server(contest.welcome, "127.0.0.1", port)
    try:
        await asyncio.Event().wait()
    finally:
        server.close()
        await contest.stop()
'''

TESTS = '''

def slow_judge(word):
    time.sleep(len(word))
    return len(word)


async def replies_to(*words, stop_after=60):
    """Let one player try each word. Give each first reply, and when it came."""

    async def play(word):
        reader, writer = await asyncio.open_connection("127.0.0.1", 8023)
        await send(writer, f"TRY {word}")
        return await reader.readline(), round(loop.time())

    loop = asyncio.get_running_loop()
    server = asyncio.create_task(serve(8023, slow_judge))
    loop.call_later(stop_after, server.cancel)
    return await asyncio.gather(*map(play, words))


def test_a_word_is_taken_while_it_is_judged():
    replies = in_memory(replies_to("owl", "owl"))
    assert sorted(line for line, _ in replies) == [b"SCORE 3\\n", b"TAKEN\\n"]


def test_a_long_word_delays_nobody():
    assert in_memory(replies_to("albatross", "owl"))[1] == (b"SCORE 3\\n", 3)


def test_a_word_gets_its_score_though_the_server_stops():
    assert in_memory(replies_to("owl", stop_after=1)) == [(b"SCORE 3\\n", 3)]


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(8023, slow_judge))
'''

CODE = (SERVER + TESTS).rstrip()

WHY = """\
This is one design of many, and it passes every stage. A word is taken before the
`await`, and its score is compared after it. Each watcher is served by its own task,
which sends whatever is best when the watcher is ready. To stop, the server sets an
event that ends each wait for a request, and it cancels only the tasks that are left
after 5 seconds."""

# For each rule, the changes to SERVER that break it.
FAULTS = {
    "2.2": {
        "self.taken = set()": "self.taken, self.turn = set(), asyncio.Lock()",
        "score = await": "async with self.turn: score = await",
    },
    "2.3": {
        "self.taken.add(word)": "pass",
        "if score >": "self.taken.add(word)\n        if score >",
    },
    "4.2": {
        "await send(writer, await self.try_word(word))": (
            "trying = await first_of(self.try_word(word), self.stopping.wait()); "
            "trying.cancelled() or await send(writer, trying.result())"
        )
    },
}
