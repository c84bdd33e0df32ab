"""Other answers for lesson 22."""

import asyncio

import pytest

from answers import changed, right, slip, wrong
from coro import aio


@right("fake_courier")
class Listing:
    def __init__(self):
        self.under_way, self.most = [], 0

    @property
    def busy(self):
        return len(self.under_way)

    async def send(self, address):
        self.under_way.append(address)
        if self.busy > self.most:
            self.most += 1
        try:
            await asyncio.sleep(0.01)
        finally:
            self.under_way.remove(address)
        if address == "nowhere":
            raise ConnectionError
        return "sent to " + address


slip("fake_courier", "sleep(1)", "sleep(0)", "took no time")
slip("fake_courier", "            await asyncio.sleep(1)\n", "", "took no time")
slip("fake_courier", "max(self.most, self.busy)", "self.busy", "larger than ever")
slip(
    "fake_courier",
    "self.busy -= 1",
    "self.busy -= address != 'nowhere'",
    "each of the three",
)
slip(
    "fake_courier",
    "self.busy += 1",
    "await asyncio.sleep(1); self.busy += 1",
    None,
)
slip(
    "fake_courier",
    "self.most = 0",
    "FakeCourier.most = 0",
    "self.most = max",
    "FakeCourier.most = max",
    "counts of its own",
)


@wrong("fake_courier", "counts of its own")
class OneListForAll(Listing):
    under_way = []

    def __init__(self):
        self.most = 0


@right("examine")
async def with_pytest_and_a_fresh_fake_each_time(send_all):
    towns = ["Oslo", "Lima", "Rome", "Kyiv"]
    courier = Listing()
    await aio.cancel_anywhere(send_all(courier.send, towns))
    assert not courier.busy
    courier = Listing()
    with pytest.raises(ConnectionError):
        await send_all(courier.send, ["Oslo", "nowhere", "Lima"])
    assert not courier.busy
    courier = Listing()
    assert await send_all(courier.send, towns) == [f"sent to {t}" for t in towns]
    assert courier.most < 3


@right("examine")
async def with_the_error_last_and_a_timeout(send_all):
    courier = Listing()
    assert await send_all(courier.send, list("ABC")) == [f"sent to {t}" for t in "ABC"]
    try:
        async with asyncio.timeout(0.005):
            await send_all(courier.send, list("ABC"))
    except TimeoutError:
        assert courier.busy == 0
    raised = False
    try:
        await send_all(courier.send, ["A", "B", "nowhere"])
    except ConnectionError:
        raised = True
    assert raised and courier.busy == 0 and courier.most <= 2


@wrong("examine", "never ends")
async def waits_for_nothing(send_all):
    await asyncio.Event().wait()


slip("examine", "most <= 2", "most == 2", "allows fewer")
slip("examine", "except ConnectionError", "except TimeoutError", None)
slip("examine", "results ==", "sorted(results) ==", "in which the sends end")
slip("examine", "most <= 2", "most <= 3", "all three at once")
slip(
    "examine", 'raise AssertionError("the error was lost")', "pass", "error of its own"
)
slip("examine", '["nowhere", "B"]', '["nowhere"]', "leaves the others")
slip("examine", "aio.cancel_anywhere(", "(", "leaves its sends")

slip("examine", "courier.send", "courier", "calls its first argument")
slip(
    "fake_courier",
    "await asyncio.sleep(1)",
    "import time; time.sleep(0.001)",
    "stops the whole thread",
)


@right("try_last_mug")
async def with_a_record_of_payments(buy):
    paid, stock = [], ["mug"]

    async def pay():
        await asyncio.sleep(0.1)
        paid.append("mug")

    await asyncio.gather(*[aio.cancel_anywhere(buy(stock, pay)) for _ in range(2)])
    assert len(paid + stock) == 1


slip("try_last_mug", "await asyncio.sleep(1)", "pass", "really wait")
slip("try_last_mug", "len(stock) == 1", "len(stock) <= 1", "exactly")
slip("try_last_mug", "len(stock) == 1", "len(stock) >= 0", None)
slip("try_last_mug", "len(stock) == 1", "len(stock) == 0", None)
slip("try_last_mug", "assert len", "return len", "only if it raises")
slip("try_last_mug", "sold.count(True) == 1", "True in sold", None)
slip("try_last_mug", "pay)):", "pay)) or True:", None)
slip(
    "try_last_mug",
    "if await",
    "await",
    "):  # the customer left\n    ",
    ")\n",
    "may also stay",
)


slip("examine", '"sent to A"', '"A"', None)

right("fake_courier")(
    changed("fake_courier", "ConnectionError", "ConnectionRefusedError")
)
slip("fake_courier", "busy -= 1", "busy = 0", "each of the three")
slip("fake_courier", 'address == "nowhere"', 'id(address) == id("nowhere")', None)
slip(
    "fake_courier",
    "        self.most = max(self.most, self.busy)\n",
    "",
    "self.busy -= 1",
    "self.most = max(self.most, self.busy)\n            self.busy -= 1",
    None,
)
