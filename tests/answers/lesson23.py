"""Whole files for the project: other right designs, and faulty ones.

They are no functions, so tests/slow/course/test_wrong_answers.py checks the
faulty ones, and tests/lessons/test_lesson23.py the right ones.
"""

from coro.course.lessons.lesson23.worked import CODE, TESTS

HEAD = """
import asyncio
import time
from contextlib import suppress
from coro.course.network import in_memory

async def send(writer, line):
    writer.write(f"{line}\\n".encode())
    await writer.drain()
"""

# It stops by cancelling, shields the judge, and gives each watcher a queue of one.
CANCELLING = """
async def serve(port, judge):
    scores, outboxes, handlers = {}, set(), {}

    def best():
        known = {word: n for word, n in scores.items() if n is not None}
        word = max(known, key=known.get, default=None)
        return f"BEST {word} {known[word]}" if known else "BEST none"

    async def attempt(word):
        scores[word] = None
        try:
            score = await asyncio.get_running_loop().run_in_executor(None, judge, word)
        except Exception:
            del scores[word]
            return "ERROR"
        before = best()
        del scores[word]
        scores[word] = score
        for outbox in outboxes if best() != before else ():
            if outbox.full():
                outbox.get_nowait()
            outbox.put_nowait(best())
        return f"SCORE {score}"

    async def watch(reader, writer):
        async def forward():
            while True:
                await send(writer, await outbox.get())

        outbox = asyncio.Queue(1)
        outbox.put_nowait(best())
        outboxes.add(outbox)
        try:
            async with asyncio.TaskGroup() as group:
                sender = group.create_task(forward())
                await reader.read()
                sender.cancel()
        except* ConnectionError:
            pass
        finally:
            outboxes.discard(outbox)

    async def handle(reader, writer):
        handlers[asyncio.current_task()], judging = writer, None
        with suppress(ConnectionError, asyncio.CancelledError):
            try:
                async for line in reader:
                    words = line.decode(errors="replace").split()
                    if words == ["WATCH"]:
                        await watch(reader, writer)
                    elif words == ["BEST"]:
                        await send(writer, best())
                    elif len(words) != 2 or words[0] != "TRY" or "\\ufffd" in words[1]:
                        await send(writer, "ERROR")
                    elif words[1] in scores:
                        await send(writer, "TAKEN")
                    else:
                        scores[words[1]] = None
                        judging = asyncio.create_task(attempt(words[1]))
                        reply, judging = await asyncio.shield(judging), None
                        await send(writer, reply)
            except asyncio.CancelledError:
                if judging:
                    await send(writer, await judging)
                await send(writer, "BYE")
            writer.close()
            await writer.wait_closed()
        del handlers[asyncio.current_task()]

    async with await asyncio.start_server(handle, "localhost", port) as server:
        try:
            await asyncio.Future()
        finally:
            server.close()
            for task, writer in handlers.items():
                if not writer.is_closing():
                    task.cancel()
            late = (await asyncio.wait(handlers, timeout=5))[1] if handlers else ()
            for task in late & handlers.keys() if late else ():
                handlers[task].transport.abort()
                task.cancel()
            await asyncio.gather(*late)
"""

# One task owns all the data and never waits for a client. The others send it messages.
ONE_OWNER = """
from asyncio import start_server
from dataclasses import dataclass

@dataclass(eq=False)
class Client:
    writer: "asyncio.StreamWriter"
    turn: "asyncio.Lock"
    busy: bool = False
    shown: str = ""

async def serve(port, judge):
    inbox, clients, tasks, words = asyncio.Queue(), set(), set(), set()
    top, stopping = (-1, "BEST none"), False

    def start(coroutine):
        tasks.add(task := asyncio.create_task(coroutine))
        task.add_done_callback(tasks.discard)

    def put(client, line):
        if not client.writer.is_closing():
            client.writer.write(line.encode() + b"\\n")

    async def listen(client, reader):
        with suppress(ConnectionError):
            while line := await reader.readline():
                await client.turn.acquire()
                inbox.put_nowait((request, client, line))
        await client.turn.acquire()
        client.writer.close()

    async def hold(client):
        with suppress(ConnectionError):
            await client.writer.wait_closed()
        clients.discard(client)
        inbox.put_nowait((show, client))

    def connected(reader, writer):
        print("from", writer.get_extra_info("peername"))
        clients.add(client := Client(writer, asyncio.Lock()))
        start(listen(client, reader))
        start(hold(client))

    async def ask(client, word):
        try:
            score = await asyncio.to_thread(judge, word)
        except Exception:
            score = None
        inbox.put_nowait((judged, client, word, score))

    async def flush(client):
        with suppress(ConnectionError):
            await client.writer.drain()
        client.busy = False
        inbox.put_nowait((show, client))

    def show(client):
        if client.shown not in ("", top[1]) and not (client.busy or stopping):
            client.shown, client.busy = top[1], True
            put(client, top[1])
            start(flush(client))

    def reply(client, line):
        put(client, line)
        client.busy = False
        client.turn.release()

    def judged(client, word, score):
        nonlocal top
        if score is None:
            words.remove(word)
        elif score > top[0]:
            top = score, f"BEST {word} {score}"
        reply(client, "ERROR" if score is None else f"SCORE {score}")
        for each in clients:
            show(each)

    def request(client, line):
        verb, *rest = line.split() or [b""]
        if stopping:
            return
        if verb in (b"BEST", b"WATCH") and not rest:
            client.shown = top[1] * (verb == b"WATCH")
            return reply(client, top[1])
        if verb != b"TRY" or len(rest) != 1 or b"\\xff" in line:
            return reply(client, "ERROR")
        if (word := rest[0].decode()) in words:
            return reply(client, "TAKEN")
        words.add(word)
        client.busy = True
        start(ask(client, word))

    async def act():
        action, *arguments = await inbox.get()
        action(*arguments)

    server = await start_server(connected, host="127.0.0.1", port=port)
    print(server.sockets[0].getsockname())
    try:
        while True:
            await act()
    finally:
        server.close()
        stopping = True
        with suppress(TimeoutError):
            async with asyncio.timeout(5):
                while clients:
                    for client in clients:
                        if not client.busy:
                            put(client, "BYE")
                            client.writer.close()
                    await act()
        for client in clients:
            client.writer.transport.abort()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
"""

# Each wait of a client races against closing time, and `first` cancels the losers.
RACING = """
async def first(*coroutines):
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        results = await asyncio.gather(*tasks, return_exceptions=True)
    return results[0]

async def serve(port, judge):
    taken, clients, watchers, closing = set(), {}, set(), asyncio.Event()
    best, top = "BEST none", -1

    async def answer(words):
        nonlocal best, top
        if words in (["BEST"], ["WATCH"]):
            return best
        if len(words) != 2 or words[0] != "TRY":
            return "ERROR"
        if words[1] in taken:
            return "TAKEN"
        taken.add(words[1])
        try:
            score = await asyncio.to_thread(judge, words[1])
        except Exception:
            taken.remove(words[1])
            return "ERROR"
        if score > top:
            best, top = f"BEST {words[1]} {score}", score
            for news in watchers:
                news.set()
        return f"SCORE {score}"

    async def follow(writer):
        watchers.add(news := asyncio.Event())
        try:
            while True:
                news.clear()
                await send(writer, best)
                await news.wait()
        finally:
            watchers.remove(news)

    async def talk(reader, writer):
        with suppress(ConnectionError):
            while not closing.is_set():
                line = await first(reader.readline(), closing.wait())
                if closing.is_set() or not isinstance(line, bytes) or not line:
                    break
                try:
                    words = line.decode().split()
                except UnicodeDecodeError:
                    words = []
                if words == ["WATCH"]:
                    await first(follow(writer), reader.read(), closing.wait())
                    break
                await send(writer, await answer(words))
            if closing.is_set():
                writer.write(b"BYE\\n")
        writer.close()
        with suppress(ConnectionError):
            await writer.wait_closed()

    def connected(reader, writer):
        task = asyncio.create_task(talk(reader, writer))
        clients[task] = writer
        task.add_done_callback(clients.pop)

    server = await asyncio.start_server(connected, "127.0.0.1", port)
    try:
        await asyncio.Future()
    finally:
        server.close()
        closing.set()
        if clients:
            await asyncio.wait(clients, timeout=5)
        for task, writer in clients.items():
            writer.transport.abort()
            task.cancel()
        if clients:
            await asyncio.wait(clients)
"""

RIGHT = {
    "events": CODE,
    "cancelling": HEAD + CANCELLING + TESTS,
    "one owner": HEAD + ONE_OWNER + TESTS,
    "racing": HEAD + RACING + TESTS,
}
WRONG = []


def fault(stage, rule, phrase, *changes):
    """The worked file, changed by pairs, is told `phrase` and `rule` at this stage."""
    text = CODE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    WRONG.append((f"contest_{stage}", text, rule, phrase))


FOR_EVER = "await asyncio.Event().wait()"
THREAD = "await asyncio.to_thread(self.judge, word)"
TRY = "await send(writer, await self.try_word(word))"
TELL = "await send(writer, self.best_line)\n            await changed.wait()"
WAIT = "await asyncio.wait(self.connections, timeout=5)"
CHANGE = "self.changed.set()"
LAST = "await asyncio.gather(*self.connections, return_exceptions=True)"

fault("replies", "1.1", "SyntaxError", "class Contest:", "class Contest")
fault("replies", "1.1", "not be imported", '__name__ == "__main__"', "True")
fault("replies", "1.1", "has no `async def serve", "def serve(", "def server(")
fault("replies", "1.1", "has no `async def serve", "(port, judge)", "(port)")
fault("replies", "1.1", "Nothing listens", '"127.0.0.1", port)', '"127.0.0.1", 80)')
fault("replies", "1.1", "listens on `None`", '"127.0.0.1", port)', "port=port)")
fault("replies", "1.1", "`serve` ended", FOR_EVER, "pass")
fault(
    "replies",
    "1.1",
    "stopped listening",
    "contest.welcome,",
    "lambda *streams: server.close() or contest.welcome(*streams),",
)
fault("replies", "1.4", "never comes", "{line}\\n", "{line}")
fault("replies", "1.4", "but got `'BEST none'`", "= -1,", "= 0,")
fault("replies", "1.4", "nightingale", "score > self", "score >= self")
fault("replies", "1.7", "TypeError", '\\n".encode())', '\\n")')
fault("replies", "1.7", "UnicodeDecodeError", "except UnicodeDecodeError", "except ()")
fault("replies", "1.5", "connection ended", 'await send(writer, "ERROR")', "return")
fault("replies", "1.2", "`SCORE 3`", ".split()", '[:-1].split(" ")')
fault("replies", "1.2", "`SCORE 5`", "reader.readline(), self", "reader.read(99), self")
fault("replies", "1.6", "never closed", "writer.close()", "pass")
fault("replies", "1.6", "a line too many", "if self.stopping.is_set():", "if True:")
fault(
    "replies", "", "so it was stopped", "self.taken.add(word)", "while True: str(word)"
)
fault("players", "2.1", "in the event loop", THREAD, "self.judge(word)")
fault(
    "players",
    "2.1",
    "starts a thread",
    THREAD,
    "__import__('threading').Thread().start()",
)
fault(
    "players",
    "2.2",
    "had to wait 9.0 seconds",
    "self.taken = set()",
    "self.taken, self.turn = set(), asyncio.Lock()",
    "score = await",
    "async with self.turn: score = await",
)
fault(
    "players",
    "2.2",
    "`BEST emu 3`",
    "(contest.welcome,",
    "(lambda *s: Contest(judge).welcome(*s),",
)
fault(
    "players",
    "2.3",
    "`TAKEN`",
    "self.taken.add(word)",
    "pass",
    "if score >",
    "self.taken.add(word)\n        if score >",
)
fault(
    "players",
    "2.3",
    "asked twice",
    'return "TAKEN"',
    f'return {THREAD.replace("word", "word[:3]")} * "" + "TAKEN"',
)
fault("players", "2.4", "`'TAKEN'`", "self.taken.discard(word)", "pass")
fault("players", "1.7", "ValueError", "except Exception:", "except KeyError:")
fault("players", "1.7", "Connection lost", "suppress(ConnectionError)", "suppress()")
fault(
    "players",
    "1.4",
    "`'BEST albatross 9'`",
    "self.taken.add(word)",
    "self.taken.add(word); old = self.best_score",
    "score > self.best_score",
    "score > old",
)
fault(
    "players",
    "1.4",
    "In this schedule",
    "> self.best_score:",
    "> self.best_score:\n            await asyncio.sleep(0)",
)
fault("watchers", "3.1", "never comes", CHANGE, "pass")
fault(
    "watchers",
    "3.2",
    "no new best",
    'return f"SCORE',
    f'{CHANGE}; self.changed = asyncio.Event()\n        return f"SCORE',
)
fault(
    "watchers",
    "3.4",
    "closed the connection of Bo",
    "await send(writer, self.best_line)\n            await changed",
    "late = asyncio.get_running_loop().call_later(10, writer.transport.abort)\n"
    "            await send(writer, self.best_line); late.cancel()\n"
    "            await changed",
)
fault("watchers", "3.5", "never closed", "telling, reader.read(),", "telling,")
fault(
    "watchers",
    "3.4",
    "12 lines had piled up",
    TELL,
    TELL.replace(
        "await send(writer, self.best_line)",
        'writer.write(f"{self.best_line}\\n".encode())',
    ),
)
fault(
    "watchers",
    "3.2",
    "never gets the newest",
    "await changed.wait()",
    "await self.changed.wait()",
)
fault(
    "watchers",
    "3.3",
    "never comes",
    CHANGE,
    f"{CHANGE}; await asyncio.sleep(0); "
    "[await w.drain() for w in [*self.connections.values()]]",
    "self.changed = asyncio.Event()\n        return",
    "pass\n        return",
    CHANGE,
    f"{CHANGE}; self.changed = asyncio.Event()",
)
fault(
    "watchers",
    "3.2",
    "no new best",
    TELL,
    f"t = time.monotonic(); {TELL}".replace(
        "\n ",
        "\n            if time.monotonic() > t + 9: await send(writer, 'BEST z 1')\n ",
    ),
)
fault("stopping", "4.1", "could still connect", "server.close()", "pass")
fault(
    "stopping",
    "4.2",
    "but got `'BYE'`",
    TRY,
    "t = await first_of(self.try_word(word), self.stopping.wait()); "
    "t.cancelled() or await send(writer, t.result())",
)
fault(
    "stopping",
    "4.2",
    "began to judge",
    "self.stopping.is_set() or not",
    "reading.cancelled() or not",
)
fault("stopping", "4.2", "connection ended", "timeout=5", "timeout=3")
fault("stopping", "4.3", "should get `BYE`", 'writer.write(b"BYE\\n")', "pass")
fault("stopping", "4.3", "never closed", FOR_EVER, "await server.serve_forever()")
fault("stopping", "4.4", "took 5.0 seconds", WAIT, "await asyncio.sleep(5)")
fault("stopping", "4.4", "never ends", ", timeout=5", "")
fault(
    "stopping",
    "4.5",
    "did not raise",
    "finally:\n        server",
    "except BaseException:\n        server",
)
fault(
    "stopping", "4.5", "Ada is still open", "writer.transport.abort()", "writer.close()"
)
fault("stopping", "4.5", "still ran `talk`", f"task.cancel()\n        {LAST}", "pass")
fault("stopping", "4.5", "still ran `talk`", LAST, "pass")
fault("stopping", "1.7", "Tasks/Futures is empty", "if self.connections:", "if True:")
fault("stopping", "4.2", "connection ended", "timeout=5", "timeout=4")
fault(
    "stopping",
    "4.3",
    "Bo should get `BYE`",
    "writer.close()\n                await writer.wait_closed()",
    "writer.transport.abort() if self.stopping.is_set() else writer.close()",
)
fault(
    "stopping",
    "4.1",
    "could still connect",
    "server.close()",
    "contest.connections and server.close()",
)
fault(
    "stopping",
    "",
    "not its own",
    "server.close()",
    "server.close(); [t.cancel() for t in asyncio.all_tasks()]",
)
fault(
    "stopping",
    "1.7",
    "ValueError: heron",
    "self.taken.discard(word)",
    "self.taken.discard(word)\n            if self.stopping.is_set(): raise",
)
fault(
    "replies",
    "1.1",
    "serve is called again",
    "self.taken = set()",
    "self.taken = TAKEN",
    "class Contest:",
    "TAKEN = set()\nclass Contest:",
)
fault(
    "replies",
    "1.4",
    "Hummingbird",
    ".decode().split()",
    '.decode().replace("H", "h").split()',
)
fault("replies", "1.5", "WATCH me", 'case ["WATCH"]', 'case ["WATCH", *_]')
fault("players", "2.3", "TRY Emu", "if word in self", "if word.lower() in self")
fault(
    "players", "2.4", "raise ConnectionError", "except Exception", "except ValueError"
)
fault(
    "watchers",
    "3.2",
    "no new best",
    "        if score >",
    "        if score == self.best_score: self.changed.set(); self.changed.clear()\n"
    "        if score >",
)
fault("replies", "1.5", "try owl", 'case ["TRY", word]', 'case ["TRY" | "try", word]')
fault(
    "replies",
    "1.5",
    "TRYING owl",
    'case ["TRY", word]',
    'case [verb, word] if verb.startswith("TRY")',
)
fault("replies", "1.5", "xffowl", ".decode()", '.decode(errors="ignore")')
fault(
    "replies", "1.7", "ValueError", '"127.0.0.1", port', '"127.0.0.1", port, limit=256'
)
fault("replies", "1.3", "TRY TRY", "try_word(word))", 'try_word(word.lstrip("TRY")))')
fault(
    "replies",
    "1.2",
    "`SCORE 3`",
    'case ["TRY", word]',
    'case ["TRY", word] if b"TRY " in reading.result()',
)
for stage, rule, verb in ("replies", "1.2", "BEST"), ("watchers", "3.1", "WATCH"):
    fault(
        stage,
        rule,
        f"{verb}\\r",
        f'case ["{verb}"]',
        f'case _ if reading.result() == b"{verb}\\n"',
    )
fault(
    "replies",
    "1.2",
    "`SCORE 5`",
    "reader.readline(), self",
    "decoding_each_piece(reader), self",
    "class Contest:",
    """async def decoding_each_piece(reader):
    text = vars(reader).get("text", "")
    while "\\n" not in text and (piece := await reader.read(1000)):
        try:
            text += piece.decode()
        except UnicodeDecodeError:
            return b"\\n"
    line, end, reader.text = text.partition("\\n")
    return (line + end).encode()

class Contest:""",
)
fault("replies", "1.6", "`BEST owl 3`", TRY, f"{TRY}\n{' ' * 20}if reader._eof: return")
fault("players", "2.3", "`TAKEN`", "self.taken.discard(word)", "self.taken.clear()")
fault(
    "players",
    "2.2",
    "had to wait 4.0 seconds",
    "self.taken = set()",
    "self.taken, self.turn = set(), asyncio.Semaphore(3)",
    "score = await",
    "async with self.turn: score = await",
)
fault(
    "players", "1.7", "BrokenPipeError", "(ConnectionError)", "(ConnectionResetError)"
)
fault(
    "watchers",
    "1.7",
    "BrokenPipeError",
    "await first_of(telling, reader.read(), self.stopping.wait())",
    "await watch(telling, reader)",
    "class Contest:",
    """async def watch(telling, reader):
    tasks = [asyncio.create_task(telling), asyncio.create_task(first_of(reader.read()))]
    _, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in pending:
        task.cancel()

class Contest:""",
)
fault(
    "stopping",
    "4.3",
    "Bo  ← BEST owl 3",
    "reader.read(), self.stopping.wait())",
    "reader.read(), self.bye(writer))\n                    writer.close()",
    "    async def talk",
    """    async def bye(self, writer):
        await self.stopping.wait()
        await send(writer, "BYE")

    async def talk""",
)
fault(
    "stopping",
    "4.3",
    "Di should get `BYE`",
    "self.stopping.is_set() or not",
    "reading.cancelled() or not",
    TRY,
    f"if self.stopping.is_set(): return\n{' ' * 20}{TRY}",
)
POLL = "while {}: await asyncio.sleep({})"
for stage, old, new in [
    ("replies", FOR_EVER, POLL.format("True", 0.1)),
    ("watchers", "await changed.wait()", POLL.format("not changed.is_set()", 0.4)),
    (
        "stopping",
        WAIT,
        "for _ in range(50): self.connections and await asyncio.sleep(0.1)",
    ),
]:
    fault(stage, "", "keeps waking", old, new)
fault("tests", "5.1", "no function named", *["def test_", "def try_"] * 3)
fault("tests", "5.1", "must be a plain", "def test_", "async def test_")
fault("tests", "5.1", "fails with your own", '3\\n", 3)\n', '3\\n", 4)\n')
fault(
    "tests", "5.2", "a server that is right", '"TAKEN"', '"USED"', 'b"TAKEN', 'b"USED'
)
fault("tests", "5.3", "breaks rule 2.2", "def test_a_long", "def a_long")
fault("tests", "5.3", "breaks rule 2.3", "def test_a_word_is", "def a_word_is")
fault("tests", "5.3", "breaks rule 4.2", "def test_a_word_gets", "def a_word_gets")
fault("for_real", "6.1", "never called", THREAD, f'3 if word == "emu" else {THREAD}')
fault(
    "for_real",
    "6.1",
    "`'ERROR'`",
    THREAD,
    "await asyncio.to_thread(self.judge_and_tell, word)",
    "        if score >",
    """        return f"SCORE {score}"

    def judge_and_tell(self, word):
        score = self.judge(word)
        if score >""",
    'Event()\n        return f"SCORE {score}"',
    "Event()\n        return score",
)
