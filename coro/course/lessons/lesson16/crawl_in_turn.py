"""Stage 1: every page, once."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.lesson16 import crawl_rules as rules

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
    log.value(say("the result"), rules.crawl(answer, rules.Case(pages), log)[0])


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag
    if told := rules.common_slip(miss) or rules.wrong_urls(miss):
        return told
    if tag == "again" and miss.case in (rules.ALONE, rules.CHAIN):
        return say("Is there one `fetch` for each page, with that page's own URL?")
    if tag == "again" and miss.case == rules.CIRCLE:
        return say(
            "Links can lead back. Do you remember each page, `start` too, before you "
            "follow its links? Do you test before each fetch?"
        )
    if tag == "again" and miss.case != rules.MAZE:
        return say(
            "Two links can lead to one page. Can it be on your list twice before its "
            "first fetch? Does a page with no links count as fetched?"
        )
    return None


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
