"""What lesson 22 says of mocks, fakes, `verify` and asyncio's own tools."""

import asyncio
import inspect
import io

import pytest
from lesson_code import run_lesson

from coro import aio
from coro.course import lookup
from coro.course.lessons.lesson22.examine import RIGHT


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("22")


def test_the_mock_passes_the_program_that_the_fake_fails(lesson):
    assert "1 passed" in lesson.report
    assert lesson.failure.startswith(".F") and "::test_with_a_wait" in lesson.failure
    assert "assert 2 == 1" in lesson.failure
    assert lesson.printed("simulate(two_customers())") == (
        "The test fails: 2 gifts were sent\n"
    )


def test_under_pytest_verify_takes_the_place_of_asyncio_run(lesson):
    parts = (lesson.safe_redeem, lesson.quick_redeem, lesson.redeem, lesson.may_leave)
    text = "\n".join(
        [
            "import asyncio",
            "from coro import aio",
            lesson._cell_with("class FakePost").source,
            *map(inspect.getsource, parts),
            "def test_quick(): aio.verify(may_leave)",
            "def test_safe(): aio.verify(lambda: may_leave(safe_redeem))",
        ]
    )
    report = lesson.python("-m pytest --quiet --color=no", {"test_shop.py": text})
    assert "1 failed, 1 passed" in report and "::test_quick" in report


def test_each_search_that_passes_had_something_to_vary(lesson):
    for found in (
        lesson.shown("aio.verify(lambda: two_customers(quick_redeem))"),
        aio.verify(lambda: lesson.two_customers(lesson.safe_redeem)),
        aio.verify(lambda: lesson.may_leave(lesson.safe_redeem)),
    ):
        assert found.complete and found.schedules > 1
    assert "gifts: 0, coupons: 0" in lesson.printed("aio.verify(may_leave)")


def test_a_send_that_cannot_be_stopped_needs_the_shield(lesson):
    assert "gifts: 1, coupons: 1" in lesson.printed("safe_redeem, UnstoppablePost")
    assert lesson.printed("def sure_redeem").count("None went wrong") == 3


def test_behind_the_shield_a_send_that_fails_still_returns_the_coupon(lesson):
    async def send(code):
        await lesson.asyncio.sleep(1)
        raise ConnectionError

    async def main():
        coupons = {"GIFT"}
        with pytest.raises(ConnectionError):
            await lesson.sure_redeem(coupons, "GIFT", send)
        assert coupons == {"GIFT"}

    assert aio.verify(main).complete


def test_a_send_that_fails_after_the_customer_left_still_raises(lesson):
    async def send(code):
        await asyncio.sleep(2)
        raise ConnectionError

    async def main():
        coupons = {"GIFT"}
        with pytest.raises(ConnectionError):
            async with asyncio.timeout(1):
                await lesson.sure_redeem(coupons, "GIFT", send)
        return coupons

    assert lesson.simulate(main()) == {"GIFT"}


@pytest.mark.parametrize(("cancellations", "left"), [(1, 0), (2, 1)])
def test_only_a_second_cancellation_leaves_the_send_behind(lesson, cancellations, left):
    async def main():
        send = lesson.FakePost().send
        customer = asyncio.create_task(lesson.sure_redeem({"GIFT"}, "GIFT", send))
        for _ in range(cancellations):
            await asyncio.sleep(0.1)
            customer.cancel()
        await asyncio.wait([customer])
        return customer.cancelled(), len(asyncio.all_tasks()) - 1

    assert lesson.simulate(main()) == (True, left)


def test_print_stack_shows_only_the_outermost_coroutine():
    async def inner():
        await asyncio.sleep(60)

    async def outer():
        await inner()

    async def main():
        task = asyncio.create_task(outer())
        await asyncio.sleep(0)
        task.print_stack(file=printed)

    printed = io.StringIO()
    asyncio.run(main())
    assert "in outer" in printed.getvalue() and "in inner" not in printed.getvalue()


def test_asyncios_own_tools_name_the_customer(lesson):
    assert "1 s  [Ada] sent MUG" in lesson.printed("simulate(two_visits())")
    assert lesson.shown("simulate(who_waits())") == ["Ada"]
    assert "name='Ada' ...> took" in lesson.printed("debug=True")
    assert lesson.printed("await follow_parcel()") == "packed and posted\n"


@pytest.mark.parametrize("version", RIGHT)
def test_the_right_versions_of_send_all_keep_their_promises_in_any_order(version):
    courier_class = lookup("fake_courier").solution()

    async def main():
        courier, ending = courier_class(), []

        async def call():
            with pytest.raises(ConnectionError):
                await version(courier.send, ["A", "nowhere", "B"])
            ending.append("raised")

        left = await aio.cancel_anywhere(call())
        assert (left or ending) and courier.busy == 0 and courier.most <= 2

    assert aio.verify(main).complete


@pytest.mark.parametrize("turns", range(1, 10))
def test_one_cancellation_never_hides_the_error_of_the_send(lesson, turns):
    async def send(code):
        await asyncio.sleep(0)
        raise ConnectionError

    async def main():
        customer = asyncio.create_task(lesson.sure_redeem({"GIFT"}, "GIFT", send))
        for _ in range(turns):
            await asyncio.sleep(0)
        customer.cancel()
        await asyncio.wait([customer])
        assert not customer.cancelled()
        return customer.exception()

    assert isinstance(asyncio.run(main()), ConnectionError)
