"""The predictions of lesson 19, on bugs in asyncio programs."""

import asyncio

from coro.course.authoring import Choice, Quiz

THREE_ASK_FOR_THE_LOGO = Quiz(
    "three_ask_for_the_logo",
    given={"asyncio": asyncio},
    question="The logo is asked for three times. How many downloads are there?",
    program="""
    pages, downloads = {}, []

    async def get(url):
        if url not in pages:
            downloads.append(url)
            await asyncio.sleep(0.01)
            pages[url] = "a picture"

    async def main():
        await asyncio.gather(get("/logo"), get("/logo"))
        await get("/logo")
        print(len(downloads))

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "1",
            "That is the aim. But the first call stores the page only after its "
            "`await`, and the second call looks in `pages` before then.",
        ),
        Choice(
            "2",
            "The two calls in `gather` both find `pages` empty. The third call comes "
            "after they have ended, and finds the page.",
        ),
        Choice(
            "3",
            "The third call starts only when `gather` has returned. By then the page "
            "is in `pages`.",
        ),
    ],
)

EMPTY_IS_NOT_DONE = Quiz(
    "empty_is_not_done",
    given={"asyncio": asyncio},
    program="""
    async def main():
        jobs = asyncio.Queue()
        await jobs.put("/news")
        await jobs.get()
        print("items:", jobs.qsize())
        try:
            async with asyncio.timeout(0.01):
                await jobs.join()
            print("joined")
        except TimeoutError:
            print("still waiting")

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "items: 0\njoined",
            "The queue is empty, but `join` does not wait for that. An item that was "
            "taken may not be finished yet.",
        ),
        Choice(
            "items: 1\nstill waiting",
            "`get` does remove the item. The queue counts unfinished work separately.",
        ),
        Choice(
            "items: 0\nstill waiting",
            "The queue counts unfinished work. `put` adds one, `task_done` takes one "
            "away, and `join` waits for zero. `get` does not change that count.",
        ),
    ],
)

TIMEOUT_MEETS_EXCEPT = Quiz(
    "timeout_meets_except",
    given={"asyncio": asyncio},
    program="""
    async def download():
        for _ in range(3):
            try:
                await asyncio.sleep(0.05)
                return "the page"
            except:
                print("trying again")

    async def main():
        async with asyncio.timeout(0.01):
            print(await download())

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "trying again\nthe page",
            "A timeout works by cancelling the task, once. The `except` swallows that, "
            "so the second try has no limit, and no `TimeoutError` is raised.",
        ),
        Choice(
            "TimeoutError",
            "The timeout raises that only when its `CancelledError` comes out of the "
            "block. Here the `except` catches it first.",
        ),
        Choice(
            "trying again\nthe page\nTimeoutError",
            "The timeout does not look at the clock when the block ends. It only turns "
            "a `CancelledError` into a `TimeoutError`, and none arrives.",
            label="As A, and then\nTimeoutError",
        ),
    ],
)
