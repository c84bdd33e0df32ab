"""A crawl as the site saw it: a lane for each page, and a bar for each request."""

from typing import Any

from coro.course.website import Outcome, Request, Website
from coro.observe.messages import counted, say, together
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


def _told(request: Request) -> str:
    holes = vars(request)
    return {
        "answered": say(
            "{url} is asked for at {start:g} s, and arrives at {end:g} s.", **holes
        ),
        "dropped": say(
            "{url} is asked for at {start:g} s, and is dropped at {end:g} s.", **holes
        ),
        "cancelled": say(
            "{url} is asked for at {start:g} s, and is cancelled at {end:g} s.", **holes
        ),
        "not found": say(
            "{url} is asked for at {start:g} s, and is not found at {end:g} s.", **holes
        ),
        "under way": say(
            "{url} is asked for at {start:g} s, and is still under way.", **holes
        ),
    }[request.outcome]


def request_timeline(site: Website) -> Any:
    """Draw the site's log along the clock, with pages in the order first asked for."""
    urls = list(dict.fromkeys(request.url for request in site.requests))
    start = min((request.start for request in site.requests), default=0)
    end = max((request.end for request in site.requests), default=0)
    summary, heading = say("no requests yet"), say("No requests yet")
    if urls:
        summary = heading = say(
            "{requests} for {pages} in {seconds:g} s, at most {most} at once",
            requests=counted("{n:,} request", "{n:,} requests", len(site.requests)),
            pages=counted("{n:,} page", "{n:,} pages", len(urls)),
            seconds=end - start,
            most=site.most_at_once,
        )
    opening = say(
        "{what}. This timeline has a lane for each page that was asked for.",
        what=heading,
    )
    lanes = [together(*map(_told, site.requests_for(url))) for url in urls[:MOST_LANES]]
    account = Account(opening, lanes, len(urls))
    if len(urls) > MOST_LANES:
        urls = urls[:MOST_LANES]
        summary = heading = say(
            "{what} (first {n} pages drawn)", what=summary, n=len(urls)
        )

    legend = {
        "answered": say("answered"),
        "dropped": say("dropped"),
        "cancelled": say("cancelled"),
        "not found": say("not found"),
        "under way": say("under way"),
    }
    bars: dict[str, Bars] = {kind: Bars(look, []) for kind, look in LOOKS.items()}
    for lane, url in enumerate(urls):
        for request in site.requests_for(url):
            stop = end if request.outcome == "under way" else request.end
            bars[request.outcome].spans.append((lane, request.start, stop))
    chart = Chart(
        summary=say("of {what}", what=summary),
        account=account,
        heading=[heading],
        names=urls,
        bars={legend[kind]: each for kind, each in bars.items() if each.spans},
        limits=(start, start + (1.02 * (end - start) or 1)),
        axis=say("time (seconds)"),
        whole=end - start >= 4,
    )
    return paint([chart])
