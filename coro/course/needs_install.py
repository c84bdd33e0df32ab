"""What to say of code that needs more than the browser edition's Python has."""

import os
from html import escape
from typing import Literal

from coro.observe.messages import listed, say, together

Need = Literal["processes", "threads", "sockets"]


class NeedsInstall(NotImplementedError):
    """Code asked for something that only an installed Python has."""

    def __init__(self, need: Need) -> None:
        super().__init__(need)
        self.need = need

    def __str__(self) -> str:
        why = say(
            "This code needs {what}, which Python in a browser does not have.",
            what=_named(self.need),
        )
        return together(why, where_it_runs())


def why_not_the_cell(*needs: Need) -> str:
    return say(
        "This cell needs {what}, which Python in a browser does not have.",
        what=_named(*needs),
    )


def why_not_the_check(need: Need) -> str:
    return say(
        "This check needs {what}, which Python in a browser does not have.",
        what=_named(need),
    )


def _named(*needs: Need) -> str:
    names = {
        "processes": say("processes"),
        "threads": say("threads"),
        "sockets": say("sockets"),
    }
    return listed(names[need] for need in needs)


def install_page() -> str:
    """The address of the site's page on installing. The site's kernel.js sets it."""
    return os.environ.get("CORO_INSTALL_PAGE", "docs/install.md")


def where_it_runs() -> str:
    # In printed text and in a traceback, JupyterLab makes a link of an address.
    return say("To run it, install the course: {address}", address=install_page())


def install_link(words: str = "") -> str:
    """The same as HTML, or with other `words`."""
    words = words or say("To run it, install the course.")
    return f'<a href="{escape(install_page())}" target="_blank">{escape(words)}</a>'
