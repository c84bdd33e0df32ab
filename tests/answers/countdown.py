from answers import right, wrong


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


@wrong("countdown", "let 0 by")
class ReachesZero(OnARange):
    def __init__(self, start):
        self.numbers = iter(range(start, -1, -1))


@wrong("countdown", "You count up")
class CountsUp(OnARange):
    def __init__(self, start):
        self.numbers = iter(range(1, start + 1))


@wrong("countdown", "Raise to end")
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


@wrong("countdown", "stays used up")
class TestsForEquality(SubtractsFirst):
    def __next__(self):
        self.n -= 1
        if self.n == 0:
            raise StopIteration
        return self.n


@wrong("countdown", "starts the count again")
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


@wrong("countdown", "also needs `__iter__`")
class ForgetsIter:
    __init__, __next__ = OnARange.__init__, OnARange.__next__


@wrong("countdown", "`next` may come before `iter`")
class SetsUpInIter(OnARange):
    def __init__(self, start):
        self.start = start

    def __iter__(self):
        self.numbers = iter(range(self.start, 0, -1))
        return self
