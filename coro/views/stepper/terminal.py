"""Prints as a terminal would show them, in a form that `renderer/output.js` can draw.

Of all the control codes, two are left. A line that starts with "\\r" replaces the open
line, and "\\x1b[red bold]" gives the classes of the text up to the line's end.
"""

import re
from itertools import groupby

COLOURS = "black red green yellow blue magenta cyan white".split()

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_TOKEN = re.compile(
    r"\x1b\[(?P<numbers>[0-?]*)[ -/]*(?P<command>[@-~])"
    r"|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"  # a title or a link
    r"|\x1b[ -/]*[0-~]"
    r"|(?P<text>[^\x00-\x08\x0a-\x1f]+)"
    r"|.",
    re.DOTALL,
)


class Terminal:
    """Keeps the open line and the colour, since both last from step to step."""

    def __init__(self) -> None:
        self._line: list[tuple[str, str]] = []  # each character, and its classes
        self._cursor = 0
        self._colour, self._bold = "", False

    def show(self, text: str) -> str:
        """What this text adds to the screen."""
        at_rest = (
            self._cursor == len(self._line) and not self._colour and not self._bold
        )
        if at_rest and not _CONTROL.search(text):
            _, newline, tail = text.rpartition("\n")
            if newline:
                self._line = []
            self._line += [(character, "") for character in tail]
            self._cursor = len(self._line)
            return text
        shown, drawn = [], list(self._line)
        for token in _TOKEN.finditer(text):
            if token[0] == "\n":
                shown += [self._news(drawn), "\n"]
                self._line, self._cursor, drawn = [], 0, []
            else:
                self._obey(token)
        return "".join([*shown, self._news(drawn)])

    def _obey(self, token: re.Match[str]) -> None:
        line, at = self._line, self._cursor
        if text := token["text"]:
            classes = f"{self._colour} {'bold' * self._bold}".strip()
            line += [(" ", "")] * (at - len(line))
            line[at : at + len(text)] = [(character, classes) for character in text]
            self._cursor += len(text)
        elif token[0] in ("\r", "\b"):
            self._cursor = 0 if token[0] == "\r" else max(0, at - 1)
        elif token["command"] == "K":
            del line[0 if token["numbers"] == "2" else at :]
        elif token["command"] == "m":
            self._restyle(token["numbers"].split(";"))

    def _restyle(self, codes: list[str]) -> None:
        for number in (int(code) if code.isdigit() else 0 for code in codes):
            if number in (38, 48):
                return  # the rest name one of many colours, which is left as it is
            if number in (0, 1, 22):
                self._bold = number == 1
            if number in (0, 39):
                self._colour = ""
            elif number // 10 in (3, 9) and number % 10 < len(COLOURS):
                self._colour = COLOURS[number % 10]

    def _news(self, drawn: list[tuple[str, str]]) -> str:
        added = self._line[: len(drawn)] == drawn
        cells = self._line[len(drawn) :] if added else self._line
        runs = (
            f"\x1b[{classes}]{''.join(character for character, _ in run)}"
            for classes, run in groupby(cells, key=lambda cell: cell[1])
        )
        return ("" if added else "\r") + "".join(runs).removeprefix("\x1b[]")
