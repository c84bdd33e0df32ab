"""A fake that really waits, and counts the calls that are under way."""

import asyncio
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import on_asyncio
from coro.course.simulation import now

CODE = """
class FakeCourier:
    def __init__(self):
        self.busy = self.most = 0

    async def send(self, address):
        self.busy += 1
        self.most = max(self.most, self.busy)
        try:
            await asyncio.sleep(1)
            if address == "nowhere":
                raise ConnectionError(address)
            return f"sent to {address}"
        finally:
            self.busy -= 1
"""

PLAIN, CANCELLED, TWO_COURIERS = "plain", "cancelled", "two couriers"


def outcome(task: asyncio.Task[str]) -> str:
    """Give the task's result. Any kind of `ConnectionError` is as good as another."""
    try:
        return task.result()
    except ConnectionError as error:
        raise ConnectionError().with_traceback(error.__traceback__) from None


def probe(answer: Any, case: tuple[list[list[str]], str], log: Log) -> None:
    rounds, twist = case
    cancelled = twist == CANCELLED

    async def main() -> None:
        courier = answer()
        log.value(say("`busy` at the start"), courier.busy)
        log.value(say("`most` at the start"), courier.most)
        if twist == TWO_COURIERS:
            other = answer()
            asyncio.gather(other.send("Lima"), other.send("Rome"))
        for addresses in rounds:
            start = now()
            tasks = [asyncio.create_task(courier.send(each)) for each in addresses]
            await asyncio.sleep(0)
            busy, most = courier.busy, courier.most
            if cancelled:
                tasks[0].cancel()
                await asyncio.wait(tasks[:1])
                log.value(
                    say("`busy` after the cancellation"), courier.busy, tag="after"
                )
            await asyncio.wait(tasks)
            for address, task in zip(addresses, tasks, strict=True):
                log.call(
                    f"`send({address!r})`", outcome, task, catch=on_asyncio.PLANNED
                )
            log.require(
                cancelled or now() > start,
                say(
                    "`send` took no time on the loop's clock. It must await a sleep of "
                    "more than 0 seconds, so that a search can choose when that ends."
                ),
            )
            log.value(say("`busy` during the wait"), busy)
            log.value(say("`busy` afterwards"), courier.busy, tag="after")
            log.value(say("`most` afterwards"), courier.most, tag="most")
            log.value(say("`most` during the wait"), most)

    on_asyncio.run(main).log_outcome(log)


def diagnose(miss: Miss) -> str | None:
    if told := on_asyncio.asyncio_slip(miss):
        return told
    if miss.kind == "rule" and miss.source.has("time.sleep(...)"):
        return say(
            "`time.sleep` stops the whole thread, so no other task runs during it. "
            "Use `await asyncio.sleep`."
        )
    tag = miss.expected_tag if miss.kind == "differs" else None
    if miss.case[1] == TWO_COURIERS:
        return say("Each courier needs counts of its own. Keep them on `self`.")
    if tag == "after":
        return say(
            "A send can return, raise or be cancelled. Does each of the three take "
            "exactly 1 from `busy`?"
        )
    if tag == "most" and miss.actual:
        return say("`most` changes only when `busy` becomes larger than ever before.")
    return None


FAKE_COURIER = Exercise(
    "fake_courier",
    code=CODE,
    given={"asyncio": asyncio},
    cases={
        "one send": ([["Oslo"]], PLAIN),
        "one send, while another courier sends too": ([["Oslo"]], TWO_COURIERS),
        "three sends together, and then one": ([["A", "B", "C"], ["D"]], PLAIN),
        # `lower` makes a new string, so that `is` cannot pass for `==`.
        "a send to `nowhere`": ([["NOWHERE".lower()]], PLAIN),
        "a send that is cancelled": ([["Oslo"]], CANCELLED),
        "two sends to `Oslo`, of which one is cancelled": (
            [["Oslo", "Oslo"]],
            CANCELLED,
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Add 1 to `busy`, and bring `most` up to date. Then `await asyncio.sleep(1)`.",
        "`busy` is like lesson 21's printer: take the 1 away again in a `finally`.",
    ],
    why="""
    The sleep gives other tasks a turn, as a real courier would. The two counts let a
    test see what happened during that wait.
    """,
)
