"""Run the lessons and write the site, replacing nothing but its own files."""

from functools import partial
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
from coro.commands.site.pages import LIVE, address, render_site, root_of
from coro.languages import LANGUAGES, speaking

SERVER = Path(__file__).with_name("serve.py")
_say = partial(print, flush=True)


class Site:
    """The pages of one language. Each has a folder, but English has the top."""

    def __init__(self, top: Path, course: Course) -> None:
        self.folder, self.course = top / root_of(course.language), course
        self.pages = dict.fromkeys(
            map(address, [INDEX, *course.lessons, *course.handouts]), ""
        )
        self.linked: dict[str, bytes] = {}
        self.live: dict[str, bytes] = {}

    def refuse_foreign(self) -> None:
        files = dict.fromkeys(self.pages) | self.linked
        with writing_to(self.folder):
            seals.refuse_foreign("export", self.folder, files)
            if self.live:
                seals.refuse_unlisted(self.folder / LIVE, self.live)

    def make(self, languages: list[str], live: bool) -> None:
        if live:
            _say("Building the live edition")
            self.live = build(self.course)
            self.refuse_foreign()
        _run_lessons(self.course)
        self.pages, self.linked = render_site(self.course, languages, live=live)
        needed = [*LANGUAGES, *([LIVE, SERVER.name] if live else [])]
        for name in self.linked:
            if name in self.pages or name.partition("/")[0] in needed:
                raise CommandError(
                    f"a lesson links to {name}, but the site needs that name. "
                    "Rename it."
                )
        if live and not root_of(self.course.language):
            self.linked[SERVER.name] = SERVER.read_bytes()
        self.pages[INDEX] += "".join(map(seals.carried, self.linked.values()))

    def write(self) -> None:
        with writing_to(self.folder):
            if self.live:
                seals.renew(self.folder / LIVE, self.live)
                # Otherwise GitHub Pages takes the handouts for templates of Jekyll's.
                (self.folder / ".nojekyll").touch()
            for name, content in self.linked.items():
                write_whole(self.folder / name, content)
            for name, html in self.pages.items():
                write_whole(self.folder / name, seals.sealed("export", html.encode()))


def export(folder: Path, languages: list[str], *, live: bool = False) -> None:
    if live:
        require_tools()
    course = read_course()
    sites = [Site(folder, course.in_language(language)) for language in languages]
    for site in sites:
        site.refuse_foreign()
    for site in sites:
        with speaking(site.course.language):
            site.make(languages, live)
    # The lessons take long enough for somebody to have saved a file meanwhile.
    for site in sites:
        site.refuse_foreign()
    for site in sites:
        site.write()
    pages = sum(len(site.pages) for site in sites)
    if live:
        _say(f"Wrote {pages} pages and the live edition, which needs a server.")
        _say(f"To try it, run: python {quoted(folder / SERVER.name)}")
        return
    _say(f"Wrote {pages} pages. Open {folder / INDEX} in a browser.")
    if (folder / LIVE / "lab").is_dir():
        warn(
            f"{folder / LIVE} is left as it was, with no link to it. --live renews it."
        )


def _run_lessons(course: Course) -> None:
    lessons = course.lessons
    for number, (name, notebook) in enumerate(lessons.items(), 1):
        where = root_of(course.language) + name
        _say(f"[{number:2}/{len(lessons)}] Running {where}")
        with reading(where):
            notebook = with_solutions(notebook)
        try:
            lessons[name] = execute(notebook, course.files)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cause = str(error)
            if isinstance(error, CellExecutionError):
                cause = f"{error.ename}: {error.evalue}"
            raise CommandError(
                f"{where} failed ({cause.splitlines()[0]}), so nothing was written."
            ) from error
