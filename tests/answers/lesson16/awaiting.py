import asyncio

import coro
from answers import right, slip, wrong


class Question:
    def __init__(self, question):
        self.question = question


def exchange(question):
    return (yield question)


@right("ask")
class ReturnsAGenerator(Question):
    def __await__(self):
        return exchange(self.question)


@wrong("ask", "that your `yield` received")
class DropsTheAnswer(Question):
    def __await__(self):
        yield self.question


@wrong("ask", "question itself")
class YieldsItself(Question):
    def __await__(self):
        return (yield self)


@wrong("ask", "plain `def`")
class AsyncMethod(Question):
    async def __await__(self):
        return self.question


@wrong("ask", "second `yield`")
class YieldsTheAnswer(Question):
    def __await__(self):
        yield (yield self.question)


@right("slow_downloads")
async def gathered(download, names):
    return await asyncio.gather(*map(download, names))


@right("slow_downloads")
async def in_a_task_group(download, names):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(download(name)) for name in names]
    return [task.result() for task in tasks]


@wrong("slow_downloads", "order of `names`")
async def as_they_finish(download, names):
    return [await each for each in asyncio.as_completed([*map(download, names)])]


@wrong("slow_downloads", "give back a task")
async def returns_the_tasks(download, names):
    return [asyncio.create_task(download(name)) for name in names]


@wrong("slow_downloads", "before you await any")
async def two_at_a_time(download, names):
    first = await asyncio.gather(*map(download, names[:2]))
    return first + await asyncio.gather(*map(download, names[2:]))


@right("fastest")
async def first_completed(*coroutines):
    tasks = [asyncio.ensure_future(each) for each in coroutines]
    try:
        return await next(iter(asyncio.as_completed(tasks)))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def start_race(coroutines):
    tasks = [asyncio.create_task(each) for each in coroutines]
    done, losers = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    return done.pop(), losers


@wrong("fastest", "only asks")
async def leaves_the_losers(*coroutines):
    winner, _ = await start_race(coroutines)
    return winner.result()


@wrong("fastest", "only asks")
async def cancels_and_leaves(*coroutines):
    winner, losers = await start_race(coroutines)
    for task in losers:
        task.cancel()
    return winner.result()


@wrong("fastest", "skipped part of")
async def forgets_its_own_cancellation(*coroutines):
    winner, losers = await start_race(coroutines)
    for task in losers:
        task.cancel()
    await asyncio.gather(*losers, return_exceptions=True)
    return winner.result()


@wrong("fastest", "ask a cancelled task")
async def awaits_the_losers(*coroutines):
    winner, losers = await start_race(coroutines)
    for task in losers:
        task.cancel()
        await task
    return winner.result()


@wrong("fastest", "Use asyncio's")
async def forks_on_coro(*coroutines):
    return await coro.wait(await coro.fork(coroutines[0]))


@wrong("slow_downloads", "Use asyncio's")
async def gathers_on_coro(download, names):
    return await coro.gather(*[download(name) for name in names])


@wrong("slow_downloads", "one by one")
async def gathers_a_list(download, names):
    return await asyncio.gather([download(name) for name in names])


@wrong("ask", "question itself")
class YieldsItsText:
    def __init__(self, question):
        self.question = question

    def __await__(self):
        return (yield str(self.question))


@wrong("slow_downloads", "order of `names`")
async def sorts_the_results(download, names):
    return sorted(await asyncio.gather(*map(download, names)))


@wrong("slow_downloads", "before you await any")
async def five_at_a_time(download, names):
    places = asyncio.Semaphore(5)

    async def limited(name):
        async with places:
            return await download(name)

    return await asyncio.gather(*map(limited, names))


@right("slow_downloads")
async def starts_them_one_turn_apart(download, names):
    tasks = []
    for name in names:
        tasks.append(asyncio.create_task(download(name)))
        await asyncio.sleep(0)
    return [await task for task in tasks]


slip("ask", "return answer", "return self.question", "that your `yield` received")
slip(
    "slow_downloads",
    "asyncio.create_task(download(name))",
    "asyncio.run(download(name))",
    "already runs on one",
)
slip(
    "slow_downloads",
    "[await task for task in tasks]",
    "await asyncio.gather(*[await download(name) for name in names])",
    "before you await any",
)
slip("fastest", "done.pop()", "done[0]", "has no index")
slip("fastest", ", return_when=asyncio.FIRST_COMPLETED", "", "ran to its end")
slip(
    "slow_downloads",
    "return [await task for task in tasks]",
    "if not tasks: return []\n    done, _ = await asyncio.wait(tasks)\n"
    "    return [task.result() for task in done]",
    "order of `names`",
)
slip(
    "fastest",
    "await asyncio.wait(tasks)",
    "losers = [task for task in tasks if not task.done()] or tasks\n"
    "        await asyncio.wait(losers, return_when=asyncio.FIRST_COMPLETED)",
    "only asks",
)

slip("ask", "yield self", "yield from self", "question itself")
slip("ask", "self.question = question", "Ask.question = question", None)
slip(
    "ask",
    "answer = yield self.question",
    "try: answer = yield self.question\n        except Exception as error: answer = "
    "error",
    "must pass through",
)
COLLECT = "return [await task for task in tasks]"
slip("slow_downloads", "task(download(name))", "task(download)", "takes one coroutine")
slip(
    "slow_downloads",
    COLLECT,
    "await asyncio.wait(tasks)\n    " + COLLECT,
    "at least one task",
)
slip("slow_downloads", COLLECT, "return await asyncio.wait(tasks)", None)
slip(
    "slow_downloads",
    "task for task in tasks",
    "download(n) for n in names",
    None,
)
slip("fastest", "asyncio.wait(tasks, ", "asyncio.wait(coroutines, ", "a list of tasks")
slip(
    "fastest",
    "done, _",
    "done, pending",
    "wait(tasks)",
    "wait(pending)",
    "at least one task",
)
slip("fastest", "done, _", "_, done", "has no index")
slip("fastest", "done.pop().result()", "await tasks[0]", None)
slip(
    "fastest",
    "        await asyncio.wait(tasks)",
    "            await asyncio.wait([task])",
    "ran to its end",
)
slip("fastest", "task(each)", "task(each())", "is a coroutine already")
slip(
    "fastest",
    "done.pop().result()",
    "(first := done.pop()).exception() or first.result()",
    "must be raised",
)


slip(
    "slow_downloads",
    "[asyncio.create_task(download(name)) for name in names]",
    "(asyncio.create_task(download(name)) for name in names)",
    "Use square brackets",
)

slip(
    "slow_downloads",
    "[asyncio.create_task(download(name)) for name in names]",
    "{name: asyncio.create_task(download(name)) for name in names}.values()",
    None,
)
slip(
    "ask",
    "yield self.question",
    "self.question and (yield self.question)",
    "question itself",
)


@wrong("ask", None)
class ReturnsAGeneratorThatFails(Question):
    def __await__(self):
        return exchange(self.question + 1)


slip("slow_downloads", "await task for", "None for", None)
slip(
    "fastest",
    "[asyncio.create_task(each) for each in coroutines]",
    "map(asyncio.create_task, coroutines)",
    "await asyncio.wait(tasks)",
    "await asyncio.gather(*tasks)",
    None,
)


@wrong("fastest", "it raised `ExceptionGroup`")
async def wraps_the_error(*coroutines):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in coroutines]
        done, losers = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in losers:
            task.cancel()
    return done.pop().result()
