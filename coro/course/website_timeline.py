"""A crawl as the site saw it: a lane for each page, and a bar for each request."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from coro.course.website import Outcome, Website
from coro.observe.wording import count
from coro.views.palette import TASK_COLOURS
from coro.views.timeline.drawing import ALARM, GREY, INK, MOST_LANES, as_typed
from coro.views.timeline.figure import WIDTH, TimelineFigure

# The pattern tells them apart as well as the colour.
BARS: dict[Outcome, dict[str, Any]] = {
    "answered": {"facecolor": TASK_COLOURS[0], "edgecolor": "white"},
    "dropped": {"facecolor": "white", "edgecolor": ALARM, "hatch": "xxxx"},
    "cancelled": {"facecolor": "white", "edgecolor": GREY, "hatch": "////"},
    "not found": {"facecolor": TASK_COLOURS[1], "edgecolor": INK, "hatch": ".."},
    "under way": {"facecolor": "white", "edgecolor": INK},
}


def request_timeline(site: Website) -> Figure:
    """Draw the site's log along the clock, with pages in the order first asked for."""
    urls = list(dict.fromkeys(request.url for request in site.requests))
    end = max((request.end for request in site.requests), default=0)
    summary = "no requests yet"
    if urls:
        requests, pages = count(len(site.requests), "request"), count(len(urls), "page")
        summary = f"{requests} for {pages} in {end:g} s"
        summary += f", at most {site.most_at_once} at once"
    if len(urls) > MOST_LANES:
        urls, summary = urls[:MOST_LANES], f"{summary} (first {MOST_LANES} pages drawn)"

    size = WIDTH, 1.3 + 0.28 * len(urls)
    figure = TimelineFigure(size, facecolor="white", layout="constrained")
    figure.summary = f"of {summary}"
    ax = figure.subplots()
    for lane, url in enumerate(urls):
        for request in site.requests_for(url):
            stop = end if request.outcome == "under way" else request.end
            span = request.start, stop - request.start
            ax.broken_barh([span], (lane - 0.32, 0.64), **BARS[request.outcome])

    ax.set_title(summary[0].upper() + summary[1:], loc="left", fontsize=11, color=INK)
    ax.set_yticks(range(len(urls)), urls, **as_typed())
    ax.set(xlim=(0, 1.02 * end or 1), ylim=(max(1, len(urls)) - 0.4, -0.6))
    ax.set(xlabel="time (seconds)", facecolor="white", axisbelow=True)
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))
    ax.grid(axis="x", color="#E6E6E6")
    ax.tick_params(axis="y", length=0)
    ax.spines[["left", "top", "right"]].set_visible(False)
    if outcomes := {request.outcome for request in site.requests}:
        keys = [Patch(label=name, **BARS[name]) for name in BARS if name in outcomes]
        figure.legend(
            handles=keys, loc="outside lower center", ncols=len(keys), frameon=False
        )
    return figure
