"""The course as a wheel, so that a reader can install it from the site.

It is packed from the files that are running, since an installed course has no project
to build. Of docs/, it has only what learners are handed.
"""

import csv
import io
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from coro.commands import layout
from coro.commands.live.trees import files_in, package_files, under
from coro.commands.material import Course

# These repeat pyproject.toml. A test compares this wheel with the one that it builds.
_PACKAGED = "coro/commands/files"
_SHARED = {
    "jupyter_server_config.d": "etc/jupyter/jupyter_server_config.d",
    "jupyterlab": "share/jupyter/lab/settings/overrides.d",
    "labextension": "share/jupyter/labextensions/coro-course",
}
_FORMAT = """\
Wheel-Version: 1.0
Generator: coro export
Root-Is-Purelib: true
Tag: py3-none-any
"""


def wheel(course: Course) -> tuple[str, bytes]:
    """Its name and its content, which is the same for the same course."""
    stem = f"coro_course-{course.version}"
    files = package_files(without=["commands/files/*"])
    files |= under(_PACKAGED, _sources(course))
    for folder, place in _SHARED.items():
        settings = files_in(layout.ROOT / "etc" / folder)
        files |= under(f"{_PACKAGED}/etc/{folder}", settings)
        files |= under(f"{stem}.data/data/{place}", settings)
    files |= under(f"{stem}.dist-info", _metadata())
    record = f"{stem}.dist-info/RECORD"
    files[record] = _record(files, record)
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16  # a plain file that all can read
            archive.writestr(member, content, ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", buffer.getvalue()


def _sources(course: Course) -> dict[str, bytes]:
    """The files that `course` was read from."""
    beside = layout.files_beside(layout.ROOT / "notebooks")
    linked = {
        name if (layout.ROOT / name).is_file() else f"notebooks/{name}": content
        for name, content in course.files.items()
        if name not in beside
    }
    pages = {
        path.relative_to(layout.ROOT).as_posix(): path.read_bytes()
        for path in (*layout.lesson_paths(), *layout.handout_paths())
    }
    return under("notebooks", beside) | linked | pages


def _metadata() -> dict[str, bytes]:
    installed = distribution("coro-course")
    # The README follows the first blank line, and is not one of the handouts.
    fields = (installed.read_text("METADATA") or "").partition("\n\n")[0]
    return {
        "METADATA": f"{fields}\n".encode(),
        "WHEEL": _FORMAT.encode(),
        "entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
