"""An example for the room, with every word taken out that could be somebody's name.

A name cannot be told by its looks, and a file's name need not hold it. So a word stays
only if it is known from elsewhere: from Python, from the course or from the exercise.
"""

import asyncio
import builtins
import collections
import heapq
import itertools
import keyword
import re
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from pydoc_data.topics import topics

import coro
from coro import course
from coro.commands.report.commonest import Mistake
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.authoring import Exercise

# An escape such as \n, a number as long as an id, or a word, which a capital starts.
_WORD = re.compile(r"\\[nrt]|\d{4,}|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
# The course's examples have these people, and so may a class.
_CAST = {"ada", "bo", "cy"}


def nameless(
    syllabus: Syllabus, names: frozenset[str], key: Key, mistake: Mistake
) -> Mistake:
    """`names` are the words in the class's names."""
    exercise, own = syllabus.exercise(key), syllabus.own.get(key[0])
    task = [exercise.code, own.path.read_text("utf-8", errors="replace") if own else ""]
    if isinstance(exercise, Exercise):
        task += [exercise.stub, *exercise.given]
        task += [label for cases in exercise.stages.values() for label in cases]
    asked = {*_WORD.findall(" ".join(task))}
    hidden: dict[str, str] = {}

    def shown(found: re.Match[str], is_code: bool) -> str:
        word, folded = found[0], found[0].casefold()
        is_letter = word.isascii() and (len(word) == 1 or word.startswith("\\"))
        if is_code:
            is_plain = word.islower() and word in _vocabulary() and word not in names
        else:
            # The checker's own "will" stays, even if the class has a Will.
            is_name = word in hidden or (folded in names and not word.islower())
            is_plain = folded in _vocabulary() and not is_name
        if is_letter or is_plain or word in asked or word in _pythons():
            return word
        return hidden.setdefault(word, f"word{len(hidden) + 1}")

    code = _WORD.sub(partial(shown, is_code=True), mistake.code)
    texts = (mistake.case, mistake.finding, mistake.diagnosis)
    told = [_WORD.sub(partial(shown, is_code=False), text) for text in texts]
    return Mistake(mistake.students, code, *told)


def words_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word.casefold() for text in texts for word in _WORD.findall(text))


@cache
def _pythons() -> set[str]:
    """Spelt as they are here, these are no name, even for a student called Max."""
    kinds = (builtins, list, dict, set, collections, collections.deque, asyncio, coro)
    names = [*keyword.kwlist, *(name for kind in kinds for name in dir(kind))]
    return {*_WORD.findall(" ".join(names))}


@cache
def _vocabulary() -> frozenset[str]:
    """The words that the course's code or Python's manual has in small letters."""
    files = Path(course.__file__).parent.rglob("*.py")
    texts = [*(file.read_text("utf-8") for file in files), *topics.values()]
    texts += [" ".join(dir(each)) for each in (heapq, itertools)]
    return words_in(filter(str.islower, _WORD.findall(" ".join(texts)))) - _CAST
