"""What the page asks a kernel, where an installed course has a server or a command."""

from collections.abc import Iterable, Mapping
from typing import Any

from coro.course.place.home import home
from coro.course.updating.edition import handed_out, is_blank
from coro.course.updating.merge import merge
from coro.course.work.saved import Unreadable, parse
from coro.observe.messages import say


def reply(comm: Any, message: Mapping[str, Any]) -> None:
    request = message["content"]["data"]
    answer: Any = {"blank": blank, "home": home, "update": update}[request["for"]]
    comm.close(answer(request["texts"]))


def blank(texts: Iterable[str]) -> dict[str, Any]:
    """Which of these lessons hold no work. plugins/carrying.js leaves those out."""
    return {"blank": [is_blank(parse(text.encode())) for text in texts]}


def update(texts: Mapping[str, Any]) -> dict[str, Any]:
    """Merge the `old` notebook with the `new` lesson. plugins/updates.js writes it."""
    try:
        old, new = (parse(texts[key].encode()) for key in ("old", "new"))
    except Unreadable as fault:
        return {"summary": fault.left_as_it_is(say("This file"))}
    merged, summary = merge(
        old, new, handed_out(old, new["metadata"]["coro"]["lesson"])
    )
    return {"summary": summary, "text": merged.decode()}
