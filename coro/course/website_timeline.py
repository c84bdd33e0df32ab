"""A crawl as the site saw it: a lane for each page, and a bar for each request."""

from typing import Any

from coro.course.website import Outcome, Website
from coro.observe.messages import counted
from coro.views.palette import TASK_COLOURS
from coro.views.timeline import paint
from coro.views.timeline.chart import ALARM, GREY, INK, MOST_LANES, Bars, Chart, Look
from coro.views.timeline.spoken import Account

LOOKS: dict[Outcome, Look] = {
    "answered": Look(0.64, TASK_COLOURS[0], "white"),
    "dropped": Look(0.64, "white", ALARM, "xxxx"),
    "cancelled": Look(0.64, "white", GREY, "////"),
    "not found": Look(0.64, TASK_COLOURS[1], INK, ".."),
    "under way": Look(0.64, "white", INK),
}
TOLD: dict[Outcome, str] = {
    "answered": "{url} is asked for at {start:g} s, and arrives at {end:g} s.",
    "dropped": "{url} is asked for at {start:g} s, and is dropped at {end:g} s.",
    "cancelled": "{url} is asked for at {start:g} s, and is cancelled at {end:g} s.",
    "not found": "{url} is asked for at {start:g} s, and is not found at {end:g} s.",
    "under way": "{url} is asked for at {start:g} s, and is still under way.",
}


def request_timeline(site: Website) -> Any:
    """Draw the site's log along the clock, with pages in the order first asked for."""
    urls = list(dict.fromkeys(request.url for request in site.requests))
    start = min((request.start for request in site.requests), default=0)
    end = max((request.end for request in site.requests), default=0)
    summary = "no requests yet"
    if urls:
        requests = counted("{n:,} request", "{n:,} requests", len(site.requests))
        pages = counted("{n:,} page", "{n:,} pages", len(urls))
        summary = f"{requests} for {pages} in {end - start:g} s"
        summary += f", at most {site.most_at_once} at once"
    opening = "This timeline has a lane for each page that was asked for."
    lanes = [
        " ".join(TOLD[r.outcome].format(**vars(r)) for r in site.requests_for(url))
        for url in urls[:MOST_LANES]
    ]
    account = Account(f"{summary.capitalize()}. {opening}", lanes, len(urls))
    if len(urls) > MOST_LANES:
        urls, summary = urls[:MOST_LANES], f"{summary} (first {MOST_LANES} pages drawn)"

    bars: dict[str, Bars] = {kind: Bars(look, []) for kind, look in LOOKS.items()}
    for lane, url in enumerate(urls):
        for request in site.requests_for(url):
            stop = end if request.outcome == "under way" else request.end
            bars[request.outcome].spans.append((lane, request.start, stop))
    chart = Chart(
        summary=f"of {summary}",
        account=account,
        heading=[summary.capitalize()],
        names=urls,
        bars={kind: each for kind, each in bars.items() if each.spans},
        limits=(start, start + (1.02 * (end - start) or 1)),
        axis="time (seconds)",
        whole=end - start >= 4,
    )
    return paint([chart])
