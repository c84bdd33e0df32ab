"""What a class leaves out of its repr is left out of a trace."""

import asyncio
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from enum import Enum
from types import SimpleNamespace
from typing import NamedTuple

import attrs
import pytest

from coro import State, SysCall, aio
from coro.observe import as_trace
from coro.observe.frames.tracebacks import error_line
from coro.observe.values.reprs import show
from coro.views import save_html

SECRET = "hunter2"


class Login:
    def __init__(self, user, token):
        self.user, self.token = user, token


@dataclass
class Data:
    user: str
    token: str = field(repr=False)


@dataclass(slots=True, frozen=True)
class Slots:
    user: str
    token: str = field(repr=False)


class Heir(Data):
    pass


@dataclass
class Public:
    user: str


@dataclass(repr=False)
class QuietHeir(Public):
    token: str


@dataclass
class Overridden:
    user: str
    token: str

    def __repr__(self):
        return f"Overridden({self.user!r})"


@attrs.define
class Attrs:
    user: str
    token: str = attrs.field(repr=False)


@attrs.define
class AttrsMasked:
    user: str
    token: str = attrs.field(repr=lambda token: "***")


class Cut(Login):
    def __repr__(self):
        return f"{self.user:>9} {self.token[:2]} {self.token:.2} {len(self.token)}"


class Sometimes(Login):
    def __repr__(self):
        if not self.user:
            return f"{self.user} {self.token}"
        return "<" + self.user + ("***" if self.user else self.token)


class Percent(Login):
    def __repr__(self):
        return "%s" % (self.user,) + "%.2s" % self.token  # noqa: UP031


class Format(Login):
    def __repr__(self):
        return "{!r}".format(self.user, self.token)  # noqa: F523, UP032


class OnlyStr(Login):
    def __str__(self):
        return str(self.user)


class Property(Login):
    token = property(lambda self: "***", lambda self, new: vars(self).update(token=new))

    def __repr__(self):
        return f"{self.user} {self.token}"


class Call(SysCall):
    def __init__(self, user, token):
        self.user, self.token = user, token

    def __repr__(self):
        return f"Call({self.user})"


class Refused(Exception):
    def __init__(self, user, token):
        super().__init__(user, token)
        self.user, self.token = user, token

    def __str__(self):
        return f"{self.user} may not"


SHOW_THE_USER = [
    *(Data, Slots, Heir, QuietHeir, Overridden, Attrs, AttrsMasked),
    *(Cut, Sometimes, Percent, Format, OnlyStr, Property, Call, Refused),
]


@dataclass(repr=False)
class Quiet:
    user: str
    token: str


class Replaced(Login):
    def __repr__(self):
        return f"{self.user} {self.token}".replace(self.token, "***")


def masked(method):
    return lambda self: method(self).replace(SECRET, "***")


class Decorated(Login):
    @masked
    def __repr__(self):
        return f"{self.user} {self.token}"


class Private:
    def __init__(self, user, token):
        self._token = token

    def __repr__(self):
        return "***"


class Row(NamedTuple):
    user: str
    token: str

    def __repr__(self):
        return "***"


def stars(base):
    return type("Stars", (base,), {"__repr__": lambda self: "***"})


class Key(str, Enum):  # noqa: UP042
    MAIN = SECRET

    def __repr__(self):
        return "***"


@pytest.mark.parametrize("kind", SHOW_THE_USER)
@pytest.mark.filterwarnings("ignore:.*never reached a scheduler")
def test_what_the_repr_shows_is_shown_and_the_rest_is_not(kind):
    value = kind("ada", SECRET)
    for text in show(value), show([value]), show({"key": Public(value)}):
        assert "ada" in text and SECRET not in text


@pytest.mark.parametrize(
    "value",
    [
        *(kind("ada", SECRET) for kind in (Quiet, Replaced, Decorated, Private, Row)),
        *(stars(base)(SECRET) for base in (str, Exception)),
        *(stars(base)({SECRET: SECRET}) for base in (dict, list, set)),
        stars(bytes)(SECRET, "ascii"),
        Key.MAIN,
    ],
    ids=lambda value: type(value).__mro__[1].__name__,
)
def test_when_in_doubt_it_is_left_out(value):
    assert SECRET not in repr(value)
    assert SECRET not in show(value) + show([value])


def test_pydantics_hidden_fields_and_secrets_are_left_out():
    pydantic = pytest.importorskip("pydantic")

    class Model(pydantic.BaseModel):
        user: str
        token: str = pydantic.Field(repr=False)
        key: pydantic.SecretStr

    class Own(Model):
        def __repr_args__(self):
            return []

    @pydantic.dataclasses.dataclass
    class Checked:
        user: str
        token: str = pydantic.Field(repr=False)

    given = {"user": "ada", "token": SECRET, "key": SECRET}
    assert show(Model(**given)) == "<Model user='ada' key=<SecretStr>>"
    assert show(Own(**given)) == "<Own>"
    assert show(Checked("ada", SECRET)) == "Checked(user='ada')"


def test_classes_that_hide_nothing_are_shown_whole():
    values = SimpleNamespace(a=1), Counter("a"), namedtuple("Pair", "a")(1), Login(1, 2)
    assert [*map(show, values)] == [
        "<SimpleNamespace a=1>",
        "Counter({'a': 1})",
        "Pair(a=1)",
        "<Login user=1 token=2>",
    ]
    assert show(State.READY) == repr(State.READY)


def test_an_errors_line_has_only_what_its_own_words_have():
    assert error_line(Refused("ada", SECRET)) == "Refused: user='ada'"


def test_no_part_of_a_page_has_the_secret(tmp_path):
    @dataclass
    class Server:
        sessions: dict = field(repr=False)

    async def main(server, login):
        jobs = asyncio.Queue()
        await jobs.put(login)
        await next(iter(server.sessions.values())).wait()

    def task(login):
        yield Call(login.user, login.token)
        raise Refused(login.user, login.token)

    login = Data("ada", SECRET)
    stuck = aio.record(main(Server({SECRET: asyncio.Event()}), login))
    assert "`server.sessions[…]`" in stuck.problem
    for trace in stuck, as_trace(task(login)):
        save_html(trace, page := tmp_path / "run.html")
        text = page.read_text("utf-8")
        assert "'ada'" in text and SECRET not in text
