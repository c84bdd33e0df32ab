"""`stacked` is `yield from`: the same nests, driven the same way, behave the same."""

import random
import traceback

import pytest
from small_tasks import asker, idler, run, tidy

from coro import gather, getpid, kill, retval, sleep, stacked, timeout

CAUGHT = [KeyError, Exception, GeneratorExit, BaseException]


def random_block(rng, depth, indent):
    """Lines of source, in which CALL stands for `yield` or `yield from`."""
    lines = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choices(
            ["yield", "call", "try", "finally", "raise", "return"], [5, 5, 2, 2, 1, 1]
        )[0]
        mark = rng.randrange(1000)
        if kind == "call" and depth:
            callee = f"keep(level{depth - 1}_{rng.randrange(2)}())"
            lines.append(f"log(({mark}, (CALL {callee})))")
        elif kind in ("try", "finally") and indent < 2:
            lines += ["try:", *random_block(rng, depth, indent + 1)]
            if kind == "try":
                lines.append(f"except {rng.choice(CAUGHT).__name__} as error:")
                lines.append(f"    log(({mark}, repr(error)))")
            else:
                lines += ["finally:", f"    log({mark})"]
            if rng.random() < 0.6:
                lines += random_block(rng, depth, indent + 1)
        elif kind == "raise":
            lines.append(f"raise {rng.choice(['KeyError', 'StopIteration'])}({mark})")
        elif kind == "return":
            lines.append(f"return {mark}")
        else:
            lines.append(f"log(({mark}, (yield {mark})))")
    return ["    " + line for line in lines]


def random_nest(rng):
    lines = []
    for depth in range(4):
        for twin in range(2):
            body = random_block(rng, depth, 0)
            lines += [f"def level{depth}_{twin}():", *body, "    return 'end'; yield"]
    return "\n".join(lines)


def drive(source, call, wrap, moves):
    # Keeping every generator alive keeps the garbage collector out of the log.
    log, kept = [], []
    names = {"log": log.append, "keep": lambda each: kept.append(each) or each}
    exec(source.replace("CALL", call), names)
    outermost = wrap(names["keep"](names["level3_0"]()))
    for method, argument in moves:
        try:
            arguments = [argument()] if argument else []
            log.append(("gave", getattr(outermost, method)(*arguments)))
        except BaseException as error:
            log.append(("raised", repr(error)))
    story = list(log)
    for generator in (outermost, *kept):
        while generator.gi_frame is not None:
            with pytest.raises(BaseException):  # noqa: B017
                generator.throw(SystemExit)
                raise SystemExit
    return story


MOVES = [
    *[("send", lambda: "sent")] * 3,
    ("__next__", None),
    ("throw", lambda: KeyError("thrown")),
    ("throw", lambda: SystemExit("thrown")),
    ("throw", lambda: StopIteration("thrown")),
    ("throw", GeneratorExit),
    ("close", None),
]


@pytest.mark.parametrize("seed", range(4))
def test_random_nests_behave_as_with_yield_from(seed):
    rng = random.Random(seed)
    for _ in range(150):
        source = random_nest(rng)
        for _ in range(3):
            moves = [("__next__", None), *rng.choices(MOVES, k=6)]
            expected = drive(source, "yield from", lambda each: each, moves)
            assert drive(source, "yield", stacked, moves) == expected, (source, moves)


def test_retval_closes_the_callee_and_answers_the_caller():
    log = []

    def callee():
        try:
            yield retval((yield getpid()) + 10)
            log.append("went on")
        finally:
            log.append("closed")

    kept = callee()  # so that it is closed, and not just collected

    def caller():
        yield retval((yield kept) * 2)

    [task] = run(stacked(caller()))
    assert (task.name, task.result, log) == ("caller", 22, ["closed"])


def test_a_kill_reaches_the_innermost_first_and_clean_up_may_yield():
    log = []

    def outer():
        try:
            yield tidy(log, "inner", sleep(9))
        finally:
            yield idler(2)
            log.append("outer clean")

    run(stacked(outer()), kill(1))
    assert log == ["inner cancelled", "inner clean", "outer clean"]


def test_a_plain_yield_calls_coros_helpers_too():
    def caller():
        return (yield timeout(5, gather(idler(1, "a"))))

    async def native():
        return await stacked(caller())

    assert run(native())[0].result == ["a"]


@pytest.mark.parametrize("fails", [False, True])
def test_depth_is_not_bound_by_pythons_stack(fails):
    def descend(depth):
        if depth == 0:
            yield
            return 1 // (not fails)
        return (yield descend(depth - 1)) + 1

    def top():
        try:
            return (yield descend(100_000))
        except ZeroDivisionError:
            return "caught"

    assert run(stacked(top()))[0].result == ("caught" if fails else 100_001)


def test_endless_recursion_is_a_recursion_error_with_a_short_traceback(monkeypatch):
    def total(n):
        return n + (yield total(n - 1))

    monkeypatch.setattr("coro.trampoline.DEEPEST", 5_000)
    error = run(asker(stacked(total(-1))))[0].result
    assert repr(error) == "RecursionError('stacked() is more than 5,000 calls deep')"
    assert 5 < len(traceback.extract_tb(error.__traceback__)) < 30


def test_a_retval_whose_value_was_read_does_not_warn(recwarn):
    box = retval(7)
    assert (box.value, repr(box)) == (7, "retval(7)")
    del box
    assert not recwarn
