"""The predictions of lesson 21, on cancelling and on events."""

import asyncio

from coro.course.authoring import Choice, Quiz

WHERE_A_CANCELLATION_ARRIVES = Quiz(
    "where_a_cancellation_arrives",
    given={"asyncio": asyncio},
    program="""
    async def job():
        print("paper")
        await asyncio.Queue().put("a sheet")
        print("ink")
        await asyncio.sleep(0.01)
        print("photo")

    async def main():
        task = asyncio.create_task(job())
        await asyncio.sleep(0)  # the job takes one step
        task.cancel()

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "paper",
            "That queue has room, so `put` does not wait, and the task does not pause.",
        ),
        Choice(
            "paper\nink",
            "The first step goes on until the sleep, which really waits. The "
            "`CancelledError` is raised there.",
        ),
        Choice(
            "paper\nink\nphoto",
            "The sleep does not finish. It raises `CancelledError`, so the line after "
            "it never runs.",
        ),
    ],
)

ADA_LEAVES_BO_WAITS = Quiz(
    "ada_leaves_bo_waits",
    given={"asyncio": asyncio},
    program="""
    async def ask(prices):
        await prices

    async def main():
        prices = asyncio.create_task(asyncio.sleep(0.01))
        ada = asyncio.create_task(ask(prices))
        bo = asyncio.create_task(ask(prices))
        await asyncio.sleep(0)  # both start to wait
        ada.cancel()
        await asyncio.wait([bo])
        print("cancelled:", prices.cancelled(), bo.cancelled())

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "cancelled: False False",
            "That is what you want. But to cancel a task also cancels the task that it "
            "is awaiting.",
        ),
        Choice(
            "cancelled: True False",
            "Bo awaits a cancelled task. That raises `CancelledError` in him, and he "
            "does not catch it.",
        ),
        Choice(
            "cancelled: True True",
            "Ada's cancellation goes down to `prices`. Bo's `await` then raises "
            "`CancelledError`, though nobody cancelled him.",
        ),
    ],
)

LATE_FOR_THE_EVENT = Quiz(
    "late_for_the_event",
    given={"asyncio": asyncio},
    program="""
    async def clerk(name, closing):
        await closing.wait()
        print(name, "goes home")

    async def main():
        closing = asyncio.Event()
        early = [asyncio.create_task(clerk(n, closing)) for n in ("Ada", "Bo")]
        await asyncio.sleep(0)  # both start to wait
        closing.set()
        late = asyncio.create_task(clerk("Cy", closing))
        await asyncio.wait([*early, late], timeout=0.05)

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "Ada goes home\nBo goes home\nCy goes home",
            "`set` wakes every waiter. The event then stays set, so Cy's `wait` "
            "returns at once.",
        ),
        Choice(
            "Ada goes home\nBo goes home",
            "Cy comes after the `set`, but the event stays set until somebody calls "
            "its `clear`.",
        ),
        Choice(
            "Ada goes home",
            "A lock wakes one waiter. An event wakes them all.",
        ),
    ],
)
