"""The predictions of lesson 22, on mocks and on threads."""

import asyncio
import time

from coro.course.authoring import Choice, Quiz

A_MOCK_NEVER_WAITS = Quiz(
    "a_mock_never_waits",
    given={"asyncio": asyncio},
    program="""
    coupons = {"GIFT"}

    async def send(name):
        print("a gift for", name)

    async def redeem(name):
        if "GIFT" in coupons:
            await send(name)
            coupons.discard("GIFT")

    async def main():
        await asyncio.gather(redeem("Ada"), redeem("Bo"))

    asyncio.run(main())
    """,
    choices=[
        Choice(
            "a gift for Ada\na gift for Bo",
            "That needs a pause between Ada's check and her `discard`. An `await` "
            "pauses only if the thing that it calls really waits.",
        ),
        Choice(
            "a gift for Ada",
            "This `send` never waits, so all of Ada's `redeem` is one step. When Bo "
            "checks, the coupon has gone.",
        ),
        Choice(
            "a gift for Bo",
            "`gather` starts its tasks in the order of its arguments, so Ada is first.",
        ),
    ],
)

A_THREAD_GOES_ON = Quiz(
    "a_thread_goes_on",
    given={"asyncio": asyncio, "time": time},
    program="""
    def post_parcel():
        time.sleep(0.5)
        print("posted")

    async def main():
        try:
            async with asyncio.timeout(0.1):
                await asyncio.to_thread(post_parcel)
        except TimeoutError:
            print("too slow")

    asyncio.run(main())
    """,
    saved_output="too slow\nposted",
    choices=[
        Choice(
            "too slow",
            "A cancellation arrives at an `await`, and `post_parcel` has none. Nothing "
            "stops its thread.",
        ),
        Choice(
            "posted\ntoo slow",
            "The task does not wait for the thread to end. It is cancelled at once.",
        ),
        Choice(
            "too slow\nposted",
            "The task stops waiting, but the thread goes on to its end. `asyncio.run` "
            "waits for it before it returns.",
        ),
    ],
)
