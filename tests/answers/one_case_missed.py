"""Answers that are wrong only for an input that the checks of 0.2.0 never tried."""

import asyncio

from answers import slip, wrong

slip(
    "hand_over",
    "return False",
    "scheduler.ready.rotate()\n            return False",
    "Only a task in the ready queue",
)
slip(
    "limited_stack",
    "error = Rec",
    "limit += 1\n            error = Rec",
    "should have been refused",
)
slip("limited_stack", "yielded.value", "yielded.value or None", "should return `0`")
slip("back_off", "pause, longest)", "pause, int(longest))", "did not grow")
slip("metronome", "* period", "* int(period)", None)

slip(
    "settle",
    "try:",
    "if task.ended: return 'done', task.result\n    try:",
    None,
)
slip("with_spinner", "from work)", "from work) or None", None)
slip(
    "keep_trying",
    "for _",
    "for number",
    "except (",
    "except coro.Cancelled:\n"
    "            if number < tries - 1: raise\n        except (",
    "hides the kill",
)

slip(
    "safe_transfer",
    "yield from approve()",
    "try: yield from approve()\n    except Exception: pass",
    None,
)
slip("book_seat", "return seat", "return seats.index(name)", None)


slip(
    "listing",
    "self.number =",
    "Listing.number =",
    "self.number +=",
    "Listing.number +=",
    None,
)
slip(
    "borrowed",
    "= pool",
    "= pool\n        self.early = pool.qsize() and pool.get_nowait()",
    "await self.pool.get()",
    "self.early or await self.pool.get()",
    "before entering",
)
slip(
    "steady_worker",
    "failed.append(url)",
    "failed[:] = [url]",
    "should hold the URL",
)


@wrong("get_once", None)
async def takes_an_empty_page_for_none(cache, url, download):
    async with cache.setdefault((url, "lock"), asyncio.Lock()):
        if not cache.get(url):
            cache[url] = await download(url)
        return cache[url]
