"""A Jupyter Server extension that gives the page a learner's standing.

It runs no code, so it answers even while a lesson's kernel is busy. It speaks the
language of the folder that is served, and so does the page.
"""

import asyncio
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from coro.commands.layout import language_of
from coro.languages import catalogue, speak


class Home(APIHandler):
    @web.authenticated
    async def post(self) -> None:
        self.finish(await asyncio.to_thread(_home, self.get_json_body()))


def _home(texts: Any) -> dict[str, Any]:
    # This import is slow, and the server's start must not wait for it.
    from coro.course.place.home import home

    return home(texts)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    language = language_of(Path(server.root_dir))
    speak(language)
    page = server.web_app.settings.setdefault("page_config_data", {})
    page.update(coroLanguage=language, coroWords=catalogue(language, "page"))
    address = url_path_join(server.base_url, "coro/home")
    server.web_app.add_handlers(".*$", [(address, Home)])
