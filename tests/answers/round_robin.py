from collections import deque
from itertools import zip_longest

from answers import right, wrong


@right("round_robin")
def by_rounds(generators):
    ended = object()
    while generators:
        generators = [g for g in generators if next(g, ended) is not ended]


@right("round_robin")
def by_zipping(generators):
    for _ in zip_longest(*generators):
        pass


@right("round_robin")
def with_a_bare_except(generators):
    while generators:
        generator = generators.pop(0)
        try:
            generator.send(None)
            generators.append(generator)
        except:  # noqa: E722
            print("one ended")


@wrong("round_robin", "back at the front")
def back_at_the_front(generators):
    ready = deque(generators)
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
        except StopIteration:
            continue
        ready.appendleft(generator)


@wrong("round_robin", "while you loop over it")
def removes_while_looping(generators):
    while generators:
        for generator in generators:
            try:
                next(generator)
            except StopIteration:
                generators.remove(generator)


@wrong("round_robin", "stopped them all")
def stops_with_the_shortest(generators):
    for _ in zip(*generators, strict=False):
        pass


@wrong("round_robin", "Catch it")
def does_not_catch_the_end(generators):
    while generators:
        for generator in generators:
            next(generator)


@wrong("round_robin", "ever leave your list")
def never_drops_one(generators):
    while generators:
        for generator in generators:
            next(generator, None)


@wrong("round_robin", "whatever the value")
def takes_none_for_the_end(generators):
    while generators:
        generators = [g for g in generators if next(g, None) is not None]


@wrong("round_robin", "makes it a generator")
def yields_itself(generators):
    yield from zip_longest(*generators)


@wrong("round_robin", "generators, not tasks")
def takes_them_for_tasks(generators):
    while generators:
        for generator in generators:
            generator.step()
        generators = [generator for generator in generators if not generator.done]
