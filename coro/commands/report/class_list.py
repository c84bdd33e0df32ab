"""A class list, which settles who is who. What it leaves in doubt stays unsettled."""

import csv
import io
import json
import re
import unicodedata
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.report.files import spelt
from coro.commands.report.submissions import Owner, Submissions

_NAME = re.compile(r"(student|full|studentfull)?(name)?|姓名")
_PART = re.compile(r"(first|given|last|family|sur)name")
_ID = re.compile(
    r"(s|student|user|sisuser|sislogin|orgdefined)?id(number|entifier)?"
    r"|student(number|no)|username|login|email(address)?|学号"
)


class ClassList:
    def __init__(self, path: Path) -> None:
        (_, headings), *lines = _table(path)
        kinds = [*map(_kind, headings)]
        self.headings = [h for h, kind in zip(headings, kinds, strict=True) if kind]
        self.people: dict[Owner, set[str]] = {}  # with the keys of their ids
        for number, line in lines:
            cells = [*zip(kinds, line + [""] * len(kinds), strict=False)]
            names, parts, ids = (
                [cell for kind, cell in cells if kind == wanted and cell]
                for wanted in ("name", "part", "id")
            )
            for id in filter(re.compile(r"\d[.,]\d+E\+\d+").fullmatch, ids):
                raise CommandError(
                    f"{path}, line {number}: a spreadsheet has rounded an id to {id}. "
                    "Export the list again, or save that column as text."
                )
            name = next(filter(None, [*names, " ".join(parts), *ids]), "")
            # Canvas has a line for the points, among those of the students.
            if name not in ("", "Points Possible", *headings):
                exact = f"{name} ({ids[0]})" if ids else f"{name} (line {number})"
                listed = tuple(cell for kind, cell in cells if kind)
                person = Owner(name, exact, exact, listed=listed, is_sure=True)
                self.people[person] = {*map(_key, ids)}
        if not self.people:
            raise CommandError(f"{path} has no student below its headings.")

    def settle(self, handed_in: Submissions) -> Submissions:
        """For each student on the list, and each owner who fits none of them."""
        claims: dict[Owner, list[Owner]] = {person: [] for person in self.people}
        names = {person: _key(person.name) for person in self.people}
        for owner in handed_in:
            fits = [
                {p for p, ids in self.people.items() if key == names[p] or key in ids}
                for key in filter(None, map(_key, owner.clues))
            ]
            agreed = set.intersection(*[*filter(None, fits)] or [set()])
            if len(agreed) == 1:
                claims[agreed.pop()].append(owner)
        settled = dict(handed_in)
        for person, owners in claims.items():
            settled[person] = []
            # A platform knows two namesakes apart, though only one may be on the list.
            has_namesakes = sum(owner.is_sure for owner in owners) > 1
            for owner in owners:
                has_id = self.people[person] & {*map(_key, owner.clues)}
                if has_id or not (has_namesakes and owner.is_sure):
                    settled[person] += settled.pop(owner)
        return settled


def _table(path: Path) -> list[tuple[int, list[str]]]:
    """The lines from the headings on, with their numbers."""
    try:
        content = path.read_bytes()
        encoding = json.detect_encoding(content)
        text = (
            spelt(content, "cp1252")
            if encoding == "utf-8"
            else content.decode(encoding)
        )
        tables = []
        for delimiter in ",;\t":
            file = io.StringIO(text, newline="")
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
            lines = [(reader.line_num, [*map(_plain, line)]) for line in reader]
            for start, (_, line) in enumerate(lines[:20]):
                if found := sum(_kind(c) in ("name", "part", "id") for c in line):
                    tables.append((found, -start, lines[start:]))
        return max(tables)[2]
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}.") from error
    except (ValueError, csv.Error) as error:
        raise CommandError(
            f"{path} is no class list. Save it as CSV UTF-8, with a heading such as "
            "Name, ID, Username or Email above each column."
        ) from error


def _kind(heading: str) -> str:
    word = re.sub(r"[\W_]", "", heading.casefold())
    kinds = {"name": _NAME, "part": _PART, "id": _ID, "kept": re.compile("section")}
    return next((k for k in kinds if word and kinds[k].fullmatch(word)), "")


def _plain(cell: str) -> str:
    """People keep an id's zeros in a spreadsheet by typing `'007` or `="007"`."""
    return re.sub(r"""^(?:'|=")(\d+)"?$""", r"\1", " ".join(cell.split()))


def _key(text: str) -> str:
    """`Li, Ada` is `ada_li`, and `00123` is `123`, as a spreadsheet may save it."""
    words = re.findall(r"[^\s,_#]+", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(sorted(w.lstrip("0") if w.isdigit() else w for w in words))
