"""What the page asks a kernel, where an installed course has a server or a command."""

from collections.abc import Mapping
from typing import Any

from coro.course.place.home import home
from coro.course.updating.edition import handed_out
from coro.course.updating.merge import merge
from coro.course.work.saved import Unreadable, parse
from coro.observe.messages import say


def reply(comm: Any, message: Mapping[str, Any]) -> None:
    request = message["content"]["data"]
    comm.close({"home": home, "update": update}[request["for"]](request["texts"]))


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
