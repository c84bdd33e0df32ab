"""The handout on installing, with the address of this site's wheel in its commands."""

from hashlib import sha256
from pathlib import Path

from bs4 import BeautifulSoup

from coro.commands.material import Course
from coro.commands.site.wheel import wheel
from coro.observe.messages import say

HANDOUT = "docs/install.md"
_SCRIPT = Path(__file__).with_name("templates") / "install.js"


def with_wheel(soup: BeautifulSoup, course: Course) -> dict[str, bytes]:
    """Fill in the commands on the page. Gives the file that they name."""
    name, content = wheel(course)
    # A teacher may change the lessons and not the version. The digest makes that a new
    # address, which no installer has in its cache, and the old address still works.
    address = f"../{name}?v={sha256(content).hexdigest()[:8]}"
    for block in soup.select("pre"):
        before, hole, after = block.get_text().strip().partition("WHEEL")
        if hole:
            block.string = before
            block.append(soup.new_tag("span", attrs={"class": "wheel"}, string=address))
            block.append(after)
            block["style"] = "white-space: pre-wrap; overflow-wrap: anywhere"
    labels = {"data-copy": say("Copy"), "data-copied": say("Copied")}
    soup.append(soup.new_tag("script", attrs=labels, string=_SCRIPT.read_text("utf-8")))
    return {name: content}
