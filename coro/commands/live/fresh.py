"""Keep a browser's cache from hiding a newer export, whatever the host's headers."""

import json
import re
from hashlib import sha256
from urllib.parse import quote

from coro.commands.live.trees import WEB


def kept_fresh(files: dict[str, bytes]) -> dict[str, bytes]:
    """`files`, with web/fresh.html in the page, and the list that it reads."""
    script = (WEB / "fresh.html").read_bytes()
    page = files["lab/index.html"].replace(b"</head>", script + b"</head>", 1)
    files = files | {"lab/index.html": page}
    return files | {"export.json": listing(files)}


def listing(files: dict[str, bytes]) -> bytes:
    digests = {
        quote(path, "/@"): sha256(content).hexdigest()[:8]
        for path, content in files.items()
        # The first has a digest in its name, web/page.js asks for the second, and no
        # page loads the third.
        if not re.fullmatch(r"build/\d+\.\w+\.js|python/\w+\.bin|licenses/.*", path)
    }
    return json.dumps(digests).encode()
