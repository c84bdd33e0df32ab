"""The browser edition's way in. etc/labextension/updates.js reads and writes files."""

import json

from coro.course.updating.edition import handed_out
from coro.course.updating.merge import merge
from coro.course.work.saved import Unreadable, parse


def answer(request: str) -> None:
    """Print, as JSON, the merge of a stored notebook with the site's lesson."""
    texts = json.loads(request)
    try:
        old, new = (parse(json.dumps(texts[key]).encode()) for key in ("old", "new"))
    except Unreadable as fault:
        print(json.dumps({"summary": f"{fault}, and is left as it is"}))
        return
    handed = handed_out(old, new["metadata"]["coro"]["lesson"])
    merged, summary = merge(old, new, handed)
    print(json.dumps({"summary": summary, "notebook": json.loads(merged)}))
