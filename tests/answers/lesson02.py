from copy import copy
from itertools import islice

from answers import right, slip, wrong


@right("countdown")
class OnARange:
    def __init__(self, start):
        self.numbers = iter(range(start, 0, -1))

    def __iter__(self):
        return self

    def __next__(self):
        return next(self.numbers)


@right("countdown")
class SubtractsFirst:
    def __init__(self, n):
        print("made")
        self.n = n + 1

    def __iter__(self):
        return self

    def __next__(self):
        self.n -= 1
        if self.n < 1:
            raise StopIteration("lift-off")
        return self.n


@wrong("countdown", "subtract before")
class LosesTheFirst(SubtractsFirst):
    def __init__(self, n):
        self.n = n


@wrong("countdown", "gives `4`, `3`, `2`, `1`, `0`.")
class ReachesZero(OnARange):
    def __init__(self, start):
        self.numbers = iter(range(start, -1, -1))


@wrong("countdown", "gives `1`, `2`, `3`, `4`.")
class CountsUp(OnARange):
    def __init__(self, start):
        self.numbers = iter(range(1, start + 1))


@wrong("countdown", "one more value")
class ReturnsNone(OnARange):
    def __next__(self):
        return next(self.numbers, None)


@wrong("countdown", "has to be raised")
class ReturnsTheException(OnARange):
    def __next__(self):
        return next(self.numbers, StopIteration)


@wrong("countdown", "not `yield`")
class YieldsInNext(OnARange):
    def __next__(self):
        yield next(self.numbers)


@wrong("countdown", None)
class TestsForEquality(SubtractsFirst):
    def __next__(self):
        self.n -= 1
        if self.n == 0:
            raise StopIteration
        return self.n


@wrong("countdown", None)
class Rewinds(OnARange):
    def __init__(self, start):
        self.start = start
        iter(self)

    def __iter__(self):
        super().__init__(self.start)
        return self


@wrong("countdown", "share one count")
class SharesItsCount(OnARange):
    def __init__(self, start):
        SharesItsCount.numbers = iter(range(start, 0, -1))


@wrong("countdown", None)
class ForgetsIter:
    __init__, __next__ = OnARange.__init__, OnARange.__next__


@wrong("countdown", "`__init__` does not")
class SetsUpInIter(OnARange):
    def __init__(self, start):
        self.start = start

    def __iter__(self):
        self.numbers = iter(range(self.start, 0, -1))
        return self


@right("first_few")
class OnIslice:
    def __init__(self, items, limit):
        self.values = islice(items, limit)

    def __iter__(self):
        return self

    def __next__(self):
        return next(self.values)


@wrong("first_few", "only an iterable")
class NeverCallsIter(OnIslice):
    def __init__(self, items, limit):
        self.values = items


@wrong("first_few", "reads ahead")
class CopiesFirst(OnIslice):
    def __init__(self, items, limit):
        self.values = iter(list(items)[:limit])


@wrong("first_few", "length or indexes")
class Slices(OnIslice):
    def __init__(self, items, limit):
        self.values = iter(items[:limit])


@wrong("first_few", "`'c'`, `'d'`.")
class OneTooMany(OnIslice):
    def __init__(self, items, limit):
        self.values = islice(items, limit + 1)


@wrong("first_few", "does not return in that call")
class TestsTooLate(OnIslice):
    def __init__(self, items, limit):
        self.values, self.left = iter(items), limit

    def __next__(self):
        value = next(self.values)
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return value


@wrong("first_few", "never moves on")
class CallsIterEachTime(OnIslice):
    def __init__(self, items, limit):
        self.items, self.turns = items, iter(range(limit))

    def __next__(self):
        next(self.turns)
        return next(iter(self.items))


@wrong("first_few", "`__init__` does not")
class WrapsInIter(OnIslice):
    def __init__(self, items, limit):
        self.items, self.limit = items, limit

    def __iter__(self):
        self.values = islice(self.items, self.limit)
        return self


@wrong("first_few", "are values too")
class TakesNoneForTheEnd(OnIslice):
    def __next__(self):
        value = next(self.values, None)
        if value is None:
            raise StopIteration
        return value


@wrong("first_few", "gives `'a'`, `'b'`.")
class OneTooFew(OnIslice):
    def __init__(self, items, limit):
        self.values = islice(items, max(limit - 1, 0))


@wrong("first_few", "has to be raised")
class ReturnsStopIteration(OnIslice):
    def __next__(self):
        return next(self.values, StopIteration)


@right("vote_shares")
def totals_as_it_goes(votes):
    seen, total = [], 0
    for count in votes:
        seen.append(count)
        total += count
    return [count / total * 100 for count in seen]


@wrong("vote_shares", "first pass exhausts")
def makes_an_iterator_first(votes):
    votes = iter(votes)
    total = sum(votes)
    return [100 * count / total for count in votes]


@wrong("vote_shares", "The total is 0")
def sums_the_original(votes):
    counts = list(votes)
    total = sum(votes)
    return [100 * count / total for count in counts]


@wrong("vote_shares", None)
def copies_by_slicing(votes):
    total = sum(votes[:])
    return [100 * count / total for count in votes]


@wrong("vote_shares", "first pass exhausts")
def copies_the_iterator(votes):
    total = sum(copy(votes))
    return [100 * count / total for count in votes]


@right("from_php")
class MovesOnLater:
    def __init__(self, cursor):
        self.cursor, self.move = cursor, cursor.rewind

    def __iter__(self):
        return self

    def __next__(self):
        self.move()
        self.move = self.cursor.next
        if self.cursor.valid():
            return self.cursor.key(), self.cursor.current()
        raise StopIteration


@wrong("from_php", "before `rewind`")
class NeverRewinds(MovesOnLater):
    def __init__(self, cursor):
        self.cursor, self.move = cursor, lambda: None


@wrong("from_php", "a second time")
class RewindsForEachLoop(MovesOnLater):
    def __iter__(self):
        self.cursor.rewind()
        return self


@wrong("from_php", "had not been read")
class MovesFirst(MovesOnLater):
    def __init__(self, cursor):
        cursor.rewind()
        self.cursor, self.move = cursor, cursor.next


@wrong("from_php", "comes again")
class NeverMoves(MovesOnLater):
    def __init__(self, cursor):
        super().__init__(cursor)
        cursor.next = lambda: None


@wrong("from_php", None)
class LeavesOutTheKey(MovesOnLater):
    def __next__(self):
        return super().__next__()[1]


@wrong("from_php", "`return`, not `yield`")
class YieldsFromNext(MovesOnLater):
    def __next__(self):
        yield super().__next__()


@wrong("first_few", "length or indexes")
class IndexesAllButIterators:
    def __init__(self, items, limit):
        self.items, self.limit, self.taken = items, limit, 0

    def __iter__(self):
        return self

    def __next__(self):
        if self.taken == self.limit:
            raise StopIteration
        self.taken += 1
        if hasattr(self.items, "__next__"):
            return next(self.items)
        if self.taken > len(self.items):
            raise StopIteration
        return self.items[self.taken - 1]


@wrong("from_php", "a second time")
class RewindsTwice(MovesOnLater):
    def __init__(self, cursor):
        super().__init__(cursor)
        cursor.rewind()


@wrong("from_php", None)
class EndsAtAKeyOfNone(MovesOnLater):
    def __next__(self):
        key, value = super().__next__()
        if key is None:
            raise StopIteration
        return key, value


slip("countdown", "-= 1", "=- 1", "Write `-=`")
slip("countdown", "-= 1", "- 1", "does not store it")
slip("countdown", "self.remaining -=", "remaining -=", "write `self.remaining`")
slip("countdown", "self.remaining = start", "remaining = start", "a local variable")
slip("countdown", "__init__", "__int__", "must be `__init__`.")
slip("countdown", "__next__(self)", "__next__()", "its first parameter")
slip("countdown", "raise StopIteration", "StopIteration", "does nothing by itself")
slip(
    "countdown",
    "value = self.remaining",
    "value = start",
    "is a variable of `__init__` alone",
)
slip("countdown", "<= 0", ">= 0", "gives nothing.")
slip("first_few", "__next__", "next", "must be `__next__`, with two underscores")
slip("first_few", "items, limit", "limit, items", "in the wrong order")
slip("first_few", "self.remaining -=", "    self.remaining -=", "never runs")
slip("first_few", "self.remaining -= 1", "self.remaning = 0", "Nothing reads")
slip("first_few", "return next", "next", "no `return` with a value")
slip("vote_shares", "in counts]", "in votes]", "first pass exhausts")
slip("from_php", ".valid()", ".valid", "no brackets after it")
slip("from_php", "not self", "self", None)
slip(
    "first_few",
    "class",
    "iterator = iter([])\nclass",
    "next(self.iterator)",
    "next(iterator)",
    "from outside your class",
)
slip(
    "countdown",
    "= start",
    "= self.start = start",
    "return self\n",
    "self.remaining = self.remaining and self.start\n        return self\n",
    "Does `__iter__` reset the position?",
)
slip(
    "first_few",
    "raise",
    "getattr(self.iterator, 'close', int)()\n            raise",
    None,
)
slip(
    "first_few",
    "self.remaining = limit",
    "self.remaining = self.limit = limit",
    "raise",
    "self.limit or next(self.iterator)\n            raise",
    "does not return in that call",
)
slip(
    "vote_shares",
    "list(votes)",
    "votes if type(votes) is list else [*iter(lambda: next(votes), 0)]",
    "there was an error",
)
slip("countdown", "<= 0", "<= 1", "gives `4`, `3`, `2`.")
slip(
    "countdown",
    "self.remaining -= 1",
    "pass",
    "gives `4`, `4`, `4`, `4`, `4`, `4`, `4`, `4`, and so on. Each call",
)
slip("countdown", "raise StopIteration", "raise ValueError", None)
slip("countdown", "return self\n", "return self.remaining\n", "its own iterator")
slip("countdown", "= start", "= start or 1", None)
slip("first_few", "next(self.iterator)", "next(self)", "gives nothing.")
slip("first_few", "next(self.iterator)", "self.iterator.next()", None)
slip("first_few", "-= 1", "+= 1", "`'h'`, and so on.")
slip("first_few", "<= 0", ">= 0", "gives nothing.")
slip("first_few", "next(self.iterator)", "self.remaining", "gives `2`, `1`, `0`.")
slip(
    "first_few",
    "if self.remaining <= 0",
    "self.remaining -= 1\n        if self.remaining == -1",
    "self.remaining -= 1\n        return",
    "return",
    None,
)
slip(
    "vote_shares",
    "[100 * count / total for count in counts]",
    "(100 * count / total for count in counts)",
    None,
)
slip("vote_shares", "100 * ", "", None)
slip("from_php", "self.cursor.next()", "next(self.cursor)", "cannot move a cursor")
slip(
    "from_php",
    "not self.cursor.valid()",
    "self.cursor.key() is None",
    "while `valid()` was false",
)


@wrong("countdown", None)
def as_a_function(start):
    return list(range(start, 0, -1))


slip(
    "vote_shares",
    "/ total for count in counts",
    "/ sum(votes) for count in votes",
    "list(votes)",
    "[]",
    "first pass exhausts",
)

slip("first_few", "next(self.iterator)", "self.iterator", "iterator>`.")


slip(
    "countdown",
    "value = self.remaining\n        self.remaining -= 1\n",
    "for value in range(self.remaining, 0, -1):\n    ",
    "gives `4`, `4`, `4`, `4`, `4`, `4`, `4`, `4`, and so on. Each call",
)


slip(
    "from_php",
    "self.cursor.current()\n        self.cursor.next()",
    "self.cursor.next()",
    "only moves it",
)


@wrong("vote_shares", "Is the total complete")
def divides_by_the_total_so_far(votes):
    total, result = 0, []
    for count in votes:
        total += count
        result.append(100 * count / total)
    return result


@wrong("countdown", "Does `__iter__` reset the position?")
class RewoundByEachLoop:
    def __init__(self, start):
        self.start, self.given = start, 0

    def __iter__(self):
        self.given = 0
        return self

    def __next__(self):
        if self.given >= self.start:
            raise StopIteration
        self.given += 1
        return self.start - self.given + 1


slip("vote_shares", "100 * count / total", 'f"{100 * count / total}%"', None)
slip(
    "first_few",
    "self.remaining = limit",
    "self.remaining, self.items = limit, items",
    "return self\n",
    "self.iterator = iter(self.items)\n        return self\n",
    "It started again",
)


slip("first_few", *["self.remaining", "FirstFew.remaining"] * 3, None)
slip("from_php", *["self.cursor", "FromPhp.cursor"] * 5, None)
slip(
    "from_php",
    "cursor.rewind()",
    "self.rewound = False",
    "return self",
    "if not self.rewound:\n            self.cursor.rewind()\n"
    "        self.rewound = True\n        return self",
    "before `rewind`",
)
slip("first_few", "next(self.iterator)", "next(self.iterator, None)", "one more value")
