"""Run the lessons and write the site, replacing nothing but its own files."""

from collections.abc import Callable
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from coro.commands import seals
from coro.commands.errors import CommandError, warn
from coro.commands.execute import execute
from coro.commands.folders import quoted, write_whole, writing_to
from coro.commands.live.downloads import require_tools
from coro.commands.live.edition import build
from coro.commands.material import Course, read_course, reading
from coro.commands.seals import INDEX
from coro.commands.site.cells import with_solutions
from coro.commands.site.pages import LIVE, address, render_site

SERVER = Path(__file__).with_name("serve.py")


def export(
    folder: Path, report: Callable[[str], object] = print, *, live: bool = False
) -> None:
    """Write the site to `folder`, and give `report` a line as each part starts."""
    if live:
        require_tools()
    course = read_course()
    edition = {}
    with writing_to(folder):
        names = map(address, [INDEX, *course.lessons, *course.handouts])
        seals.refuse_foreign("export", folder, dict.fromkeys(names))
    if live:
        report("Building the live edition")
        edition = build(course)
        with writing_to(folder):
            seals.refuse_unlisted(folder / LIVE, edition)
    _run_lessons(course, report)
    pages, linked = render_site(course, live=live)
    for name in linked:
        if name in pages or (live and name.partition("/")[0] in (LIVE, SERVER.name)):
            raise CommandError(
                f"a lesson links to {name}, but the site needs that name. Rename it."
            )
    if live:
        linked[SERVER.name] = SERVER.read_bytes()
    for content in linked.values():
        pages[INDEX] += seals.carried(content)
    with writing_to(folder):
        # The lessons take long enough for somebody to have saved a file meanwhile.
        seals.refuse_foreign("export", folder, dict.fromkeys(pages) | linked)
        if live:
            seals.refuse_unlisted(folder / LIVE, edition)
            seals.renew(folder / LIVE, edition)
            # Otherwise GitHub Pages takes the handouts for templates of Jekyll's.
            (folder / ".nojekyll").touch()
        for name, content in linked.items():
            write_whole(folder / name, content)
        for name, html in pages.items():
            write_whole(folder / name, seals.sealed("export", html.encode()))
    if live:
        report(f"Wrote {len(pages)} pages and the live edition, which needs a server.")
        report(f"To try it, run: python {quoted(folder / SERVER.name)}")
        return
    report(f"Wrote {len(pages)} pages. Open {folder / INDEX} in a browser.")
    if (folder / LIVE / "lab").is_dir():
        warn(
            f"{folder / LIVE} is left as it was, with no link to it. --live renews it."
        )


def _run_lessons(course: Course, report: Callable[[str], object]) -> None:
    lessons = course.lessons
    for number, (name, notebook) in enumerate(lessons.items(), 1):
        report(f"[{number:2}/{len(lessons)}] Running {name}")
        with reading(name):
            notebook = with_solutions(notebook)
        try:
            lessons[name] = execute(notebook, course.files)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CommandError(
                f"{name} failed ({_cause(error)}), so nothing was written."
            ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}".splitlines()[0]
    return str(error).splitlines()[0]
