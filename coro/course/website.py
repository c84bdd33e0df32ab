"""A simulated web site for the capstone. On a TickClock it takes no real time."""

import asyncio
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter, countOf
from typing import Any, Literal, NamedTuple

from coro import Scheduler, Task, sleep
from coro.clock import Clock
from coro.observe.messages import counted

Fault = Literal["drops", "hangs"]
Outcome = Literal["under way", "answered", "not found", "dropped", "cancelled"]

HANG = 60  # seconds until a request that hangs is dropped


class NotFound(Exception):
    """The site has no such page, and asking again will not change that."""


class Page(NamedTuple):
    """`faults` says what goes wrong with the first request, the second, and so on."""

    links: Sequence[str] = ()
    seconds: float = 1
    faults: Sequence[Fault] = ()


@dataclass
class Request:
    """One line of the site's log."""

    url: str
    start: float
    end: float
    outcome: Outcome = "under way"


class Website:
    """Serves `pages`, and logs each request in `requests`."""

    def __init__(self, pages: Mapping[str, Page]) -> None:
        self.pages = dict(pages)
        self.requests: list[Request] = []

    async def fetch(self, url: str) -> list[str]:
        """Give the links on a page, or raise NotFound or ConnectionError."""
        if not isinstance(url, str):
            raise TypeError(f"url must be one string, such as '/', but got {url!r}.")
        page = self.pages.get(url, Page())
        # A loop in Python would count against the lines that a check allows an answer.
        earlier = countOf(map(attrgetter("url"), self.requests), url)
        fault = page.faults[earlier] if earlier < len(page.faults) else None
        serving = self._serve(url, HANG if fault == "hangs" else page.seconds)
        try:
            await serving
        except BaseException:
            serving.end("cancelled")
            raise
        if fault:
            serving.end("dropped")
            raise ConnectionError(f"the connection dropped while fetching {url}")
        if url not in self.pages:
            serving.end("not found")
            raise NotFound(url)
        serving.end("answered")
        return list(page.links)

    def _serve(self, url: str, seconds: float) -> "Serve | AsyncioServe":
        return Serve(self, url, seconds)

    def requests_for(self, url: str) -> list[Request]:
        """The requests for one page, oldest first."""
        return [request for request in self.requests if request.url == url]

    def under_way(self, time: float) -> int:
        """How many requests were under way just after `time`."""
        return sum(
            each.start <= time and (time < each.end or each.outcome == "under way")
            for each in self.requests
        )

    @property
    def most_at_once(self) -> int:
        """The greatest number of requests that were ever under way together."""
        changes = [(each.start, 1) for each in self.requests]
        changes += [(r.end, -1) for r in self.requests if r.outcome != "under way"]
        # An end sorts before a start at the same time, so the two do not overlap.
        return max(accumulate((change for _, change in sorted(changes)), initial=0))

    def __repr__(self) -> str:
        return counted(
            "<Website of {n:,} page>", "<Website of {n:,} pages>", len(self.pages)
        )


class Serve(sleep):
    """A sleep that logs a request, in the time of whichever scheduler runs it."""

    def __init__(self, site: Website, url: str, seconds: float) -> None:
        super().__init__(seconds)
        self._site, self._url = site, url
        self._begun: tuple[Request, Clock] | None = None

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        request = Request(self._url, scheduler.now, scheduler.now)
        self._site.requests.append(request)
        self._begun = request, scheduler.clock
        super().handle(task, scheduler)

    def end(self, outcome: Outcome) -> None:
        # A timeout that is already due cancels a call before it is carried out.
        if self._begun:
            request, clock = self._begun
            request.end, request.outcome = clock.now, outcome

    def __repr__(self) -> str:
        return f"fetch({self._url!r})"


class AsyncioWebsite(Website):
    """The same site, for tasks that run on asyncio."""

    def _serve(self, url: str, seconds: float) -> "AsyncioServe":
        return AsyncioServe(self, url, seconds)


class AsyncioServe:
    """An `asyncio.sleep` that logs a request, in the time of the running loop."""

    def __init__(self, site: Website, url: str, seconds: float) -> None:
        self._time, self._seconds = asyncio.get_running_loop().time, seconds
        self._request = Request(url, self._time(), self._time())
        site.requests.append(self._request)

    def __await__(self) -> Generator[Any, None, None]:
        return asyncio.sleep(self._seconds).__await__()

    def end(self, outcome: Outcome) -> None:
        self._request.end, self._request.outcome = self._time(), outcome


def bakery() -> Website:
    """A small site with one of each kind of trouble."""
    return Website(
        {
            "/": Page(["/bread", "/cakes", "/about", "/news"]),
            "/bread": Page(["/", "/bread/rye", "/bread/spelt"], 2),
            "/cakes": Page(["/", "/cakes/lemon", "/cakes/plum", "/order"], 1),
            "/about": Page(["/", "/jobs"], 3),
            "/news": Page(["/", "/cakes/plum"], 1, ["drops", "drops"]),
            "/bread/rye": Page(["/bread", "/order"], 2),
            "/bread/spelt": Page(["/bread", "/order"], 1),
            "/cakes/lemon": Page(["/cakes", "/order"], 2, ["hangs"]),
            "/cakes/plum": Page(["/cakes", "/order"], 3),
            "/order": Page(["/"], 1, ["hangs", "drops", "hangs"]),
        }
    )
