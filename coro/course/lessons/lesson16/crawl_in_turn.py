"""Stage 1: every page, once."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson16 import crawl_rules as rules
from coro.course.website import Website

CODE = """
async def crawl_in_turn(fetch, start):
    pages = {}
    to_visit = [start]
    while to_visit:
        url = to_visit.pop()
        if url not in pages:
            pages[url] = await fetch(url)
            to_visit.extend(pages[url])
    return pages
"""


def probe(answer: Any, pages: rules.Pages, log: Log) -> None:
    site = Website(pages)
    result, scheduler = rules.run(answer(site.fetch, next(iter(pages))))
    rules.require_no_repeats(site, log)
    rules.require_ended(scheduler, log)
    log.value("the result", result)
    log.value("the greatest number of requests under way at once", site.most_at_once)


def diagnose(miss: Miss) -> str | None:
    if slip := rules.common_slip(miss) or rules.wrong_url(miss):
        return slip
    source = miss.source
    if isinstance(miss.error, TypeError) and (
        "unhashable type: 'list'" in str(miss.error)
        or isinstance(source.raised_at(miss.error), ast.Await)
    ):
        return (
            "A whole list was used as one URL. `append` adds a list as one item, and "
            "`extend` adds each of its items. Which do you use?"
        )
    if miss.kind in ("rule", "endless") or isinstance(miss.error, RecursionError):
        if (
            source.has(ast.While)
            and not source.mentions("pop", "popleft", "remove")
            and miss.case == rules.ALONE
        ):
            return (
                "The loop never ends, even for one page. Does each round take a URL "
                "off the list?"
            )
        if miss.case == rules.CIRCLE:
            return (
                "Links can lead back. Do you remember every page that you have "
                "fetched, `start` too, and test before each fetch?"
            )
        if miss.case in (rules.TWICE, rules.DIAMOND):
            return (
                "Two links can lead to one page. Can it be on your list twice before "
                "its first fetch? Does a page with no links count as fetched?"
            )
        return "Is each URL taken off the list, fetched once, and then remembered?"
    if miss.kind != "differs":
        return None
    if miss.index:
        return "In this stage, fetch the pages one at a time. Stage 2 overlaps them."
    if not isinstance(miss.actual, dict):
        return (
            "The result should be a dictionary from each URL to its list of links. "
            "What do you return?"
        )
    if not miss.actual:
        return (
            "Not even `start` is in the result. Is it on your list at first, does "
            "your test let a new page through, and do you store its links?"
        )
    if miss.actual.keys() < miss.expected.keys():
        if node := clues.first(miss, ast.Break, ast.Return, inside=ast.While):
            return f"{clues.at(node)} ends the crawl while other URLs still wait."
        return (
            "Some pages are missing. Do the links of every fetched page get onto "
            "your list?"
        )
    return (
        "Each URL should have its own links, just as `fetch` gave them. What do you "
        "store, and does anything change that list later?"
    )


IN_TURN = Exercise(
    "crawl_in_turn",
    code=CODE,
    cases={
        "a site of one page": rules.ALONE,
        "`/` links to `/a`, which links to `/b`": rules.CHAIN,
        "`/` links to `/a`, which links to `/` and to itself": rules.CIRCLE,
        "`/` links to `/a` twice": rules.TWICE,
        "`/` links to `/a` and `/b`, which both link to `/c`": rules.DIAMOND,
        "a maze of 14 pages, starting at `/0`": rules.MAZE,
    },
    probe=probe,
    describe=rules.describe,
    diagnose=diagnose,
    hints=[
        "Keep two things: the pages that you have, and a list of URLs still to visit.",
        "While the list is not empty, take a URL off it. Unless you have that page, "
        "fetch it and add its links to the list.",
    ],
    why="""
    `pages` is the result, and it also remembers which pages you have visited. The test
    comes just before the fetch, so it does not matter how often a URL gets onto the
    list. That is safe only because there is one task: nothing else can fetch the same
    page between the test and the end of the `await`.
    """,
)
