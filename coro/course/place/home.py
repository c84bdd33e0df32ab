"""A learner's standing, for the page to show (etc/labextension/home.js).

The page sends the notebooks themselves, since it has changes that no file has yet.
"""

from collections.abc import Mapping
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from coro.course.place.overview import Overview, advice, looks
from coro.course.place.review import due, missed
from coro.course.place.standing import Standing, Work, work_in
from coro.course.work.saved import Unreadable, parse
from coro.observe.messages import say


def home(texts: Mapping[str, str | None]) -> dict[str, Any]:
    """`texts` has each notebook by its file's name, or None if it could not be had.

    It has the folder's Python files too, since one may be the answer to a project.
    """
    files, unreadable = [], {}
    scripts = {name: text for name, text in texts.items() if name.endswith(".py")}
    for name in sorted(texts.keys() - scripts.keys()):
        try:
            files.append(_work(name, texts[name], frozenset(scripts.items())))
        except Unreadable as fault:
            unreadable[Path(name)] = fault
    found = Standing(files, unreadable)
    work = found.go_on()
    return {
        "version": version("coro-course"),
        "advice": advice(found),
        "next": work and _about(work),
        "review": len(due(found, missed(found))),
        "table": Overview(found).table(),
        "begun": [_about(each) for each in found.lessons.values() if each.latest],
        "stops": {each.path.name: each.stop for each in files if each.lesson},
    }


# From one question to the next, most notebooks stay the same.
@lru_cache(maxsize=32)
def _work(name: str, text: str | None, scripts: frozenset[Any]) -> Work:
    if text is None:
        raise Unreadable(say("{file} cannot be read", file=""))
    notebook = parse(text.encode(errors="replace"))
    return work_in(Path(name), notebook, dict(scripts).get)


def _about(work: Work) -> dict[str, Any]:
    marks = [{"name": n, **looks()[s]._asdict()} for n, s in work.states.items()]
    return {
        "file": work.path.name,
        "lesson": work.lesson and work.lesson.file,
        "finished": work.is_finished,
        "marks": marks,
    }
