"""Messages: whole sentences with named holes, so that each can be translated alone.

Code never joins, conjugates or compares words. It picks a message and fills its holes.
"""

from collections.abc import Iterable
from typing import Any

# By their English. It is empty until `coro.languages` fills it.
TRANSLATIONS: dict[str, str] = {}


class Message(str):
    """The text of a message, which remembers which one it is and what fills it."""

    template: str
    values: dict[str, Any]

    def join(self, items: Iterable[str], /) -> "Message":
        holes = {f"item{number}": item for number, item in enumerate(items)}
        template = "{between}".join(f"{{{hole}}}" for hole in holes)
        return say(template, between=self, **holes)


def say(template: str, /, **values: Any) -> Message:
    """Fill the holes of `template`, which must be written out in the call.

    A hole takes a name, a number, quoted code, or another whole message.
    """
    message = Message(TRANSLATIONS.get(template, template).format(**values))
    message.template, message.values = template, values
    return message


def counted(one: str, many: str, n: int, /, **values: Any) -> Message:
    """Say `one` or `many`, by the number that fills the hole `n`."""
    return say(one if n == 1 else many, n=n, **values)


def translated(text: str) -> str:
    """A constant, such as a hint, or a message that was made in another language."""
    if isinstance(text, Message):
        values = text.values.items()
        again = {k: translated(v) if isinstance(v, Message) else v for k, v in values}
        said = say(text.template, **again)
        return capital(said) if "is_capital" in vars(text) else said
    return TRANSLATIONS.get(text, text)


def english(text: Any) -> Any:
    """A message as it reads in English, whatever language it was said in."""
    if not isinstance(text, Message):
        return text
    plain = text.template.format(**{k: english(v) for k, v in text.values.items()})
    return plain[:1].upper() + plain[1:] if "is_capital" in vars(text) else plain


def capital(message: Message) -> Message:
    """For a sentence that starts with a hole, where the language has capitals."""
    sentence = Message(message[:1].upper() + message[1:])
    vars(sentence).update(vars(message), is_capital=True)
    return sentence


def together(*sentences: str | None) -> str:
    """Whole sentences as one paragraph. Empty ones are left out."""
    first, *rest = [*filter(None, sentences)] or [""]
    for second in rest:
        first = say("{first} {second}", first=first, second=second)
    return first


def listed(items: Iterable[str]) -> str:
    """Names or values, as "a", "a and b" or "a, b and c"."""
    *most, last = items
    if not most:
        return last
    return say("{most} and {last}", most=series(most), last=last)


def series(items: Iterable[str]) -> str:
    """Names or values in an order that matters, as "a, b, c"."""
    return say(", ").join(items)


def stored(text: Any) -> Any:
    """Which message this is, and its values, as JSON. A plain string stays as it is."""
    if isinstance(text, Message):
        values = {hole: stored(value) for hole, value in text.values.items()}
        return {"message": text.template, "values": values}
    return text if isinstance(text, str | int | float) else str(text)
