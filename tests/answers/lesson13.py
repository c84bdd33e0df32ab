from itertools import combinations, permutations

import coro
from answers import changed, right, slip, wrong


@wrong("safe_transfer", "only after the approval")
def refuses_before_the_approval(source, target, amount, approve):
    if amount > source.balance:
        return False
    return (yield from moves_in_one_line(source, target, amount, approve))


@right("safe_transfer")
def moves_in_one_line(source, target, amount, approve):
    yield from approve()
    if enough := amount <= source.balance:
        target.balance, source.balance = (
            target.balance + amount,
            source.balance - amount,
        )
    return enough


@wrong("safe_transfer", "may be false after it")
def tests_before_the_wait(source, target, amount, approve):
    if source.balance < amount:
        return False
    yield from approve()
    source.balance -= amount
    target.balance += amount
    return True


@wrong("safe_transfer", "in neither account")
def waits_with_the_money_in_hand(source, target, amount, approve):
    if source.balance < amount:
        return False
    source.balance -= amount
    yield from approve()
    target.balance += amount
    return True


@wrong("safe_transfer", "An update was lost")
def writes_what_it_read_earlier(source, target, amount, approve):
    left = source.balance - amount
    yield from approve()
    if left >= 0:
        source.balance = left
        target.balance += amount
    return left >= 0


@wrong("safe_transfer", None)
def skips_the_approval(source, target, amount, approve):
    yield
    if source.balance < amount:
        return False
    source.balance -= amount
    target.balance += amount
    return True


@wrong("safe_transfer", None)
def asks_afterwards(source, target, amount, approve):
    if source.balance < amount:
        return False
    source.balance -= amount
    target.balance += amount
    yield from approve()
    return True


@right("book_seat")
def holds_the_seat(seats, name, pay):
    for seat, holder in enumerate(seats):
        if holder is None:
            seats[seat], owner = "held", None
            try:
                yield from pay()
                owner = name
            finally:
                seats[seat] = owner
            return seat


@wrong("book_seat", "claim it in one step")
def pays_first(seats, name, pay):
    if None in seats:
        yield from pay()
    if None not in seats:
        return None
    seat = seats.index(None)
    seats[seat] = name
    return seat


@wrong("book_seat", "Give it back")
def never_gives_it_back(seats, name, pay):
    if None not in seats:
        return None
    seat = seats.index(None)
    seats[seat] = name
    yield from pay()
    return seat


@wrong("book_seat", "did not reach the caller")
def hides_the_error(seats, name, pay):
    try:
        return (yield from holds_the_seat(seats, name, pay))
    except Exception:
        return None


@right("update_balance")
def by_recursion(account, compute):
    before = account.balance
    after = yield from compute(before)
    if before != account.balance:
        yield from by_recursion(account, compute)
    else:
        account.balance = after


@wrong("update_balance", "One update is missing")
def in_one_line(account, compute):
    account.balance = yield from compute(account.balance)


@wrong("update_balance", "Only a new answer is safe")
def adds_the_difference(account, compute):
    old = account.balance
    new = yield from compute(old)
    account.balance += new - old


@wrong("update_balance", "during the second try too")
def tries_twice(account, compute):
    old = account.balance
    new = yield from compute(old)
    if account.balance != old:
        new = yield from compute(account.balance)
    account.balance = new


@right("interleavings")
def by_choosing_places(steps):
    schedules = [[]]
    for task, number in steps.items():
        longer = []
        for schedule in schedules:
            places = range(len(schedule) + number)
            for chosen in combinations(places, number):
                rest = iter(schedule)
                longer.append([task if i in chosen else next(rest) for i in places])
        schedules = longer
    yield from schedules


@wrong("interleavings", "came 2 times")
def with_repeats(steps):
    if not any(steps.values()):
        yield []
    for task in [each for each in steps for _ in range(steps[each])]:
        for rest in with_repeats({**steps, task: steps[task] - 1}):
            yield [task, *rest]


@wrong("interleavings", "the empty one")
def without_a_base_case(steps):
    for task, left in steps.items():
        for rest in without_a_base_case({**steps, task: left - 1}) if left else ():
            yield [task, *rest]


@wrong("interleavings", None)
def whole_tasks_only(steps):
    for order in {tuple(steps), tuple(reversed(steps))}:
        yield [task for task in order for _ in range(steps[task])]


@wrong("interleavings", "without `permutations`")
def sifts_permutations(steps):
    yield from set(permutations(task for task in steps for _ in range(steps[task])))


@wrong("interleavings", "Yield a copy")
def reuses_one_list(steps):
    schedule = []

    def extend():
        if len(schedule) == sum(steps.values()):
            yield schedule
        for task in steps:
            if schedule.count(task) < steps[task]:
                schedule.append(task)
                yield from extend()
                schedule.pop()

    yield from extend()


@wrong("book_seat", None)
def charges_twice(seats, name, pay):
    def pay_twice():
        yield from pay()
        yield from pay()

    return (yield from holds_the_seat(seats, name, pay_twice))


@wrong("update_balance", "Only a new answer is safe")
def applies_the_ratio(account, compute):
    old = account.balance
    new = yield from compute(old)
    account.balance = account.balance * new / old


@wrong("update_balance", "knows nothing of any lock")
def keeps_a_lock_on_the_account(account, compute):
    lock = vars(account).setdefault("lock", coro.Lock())
    yield from lock.acquire()
    account.balance = yield from compute(account.balance)
    lock.release()


@wrong("interleavings", "needs a `yield`")
def returns_them_all_at_once(steps):
    return list(by_choosing_places(steps))


@wrong("interleavings", "should be a list")
def yields_tuples(steps):
    yield from map(tuple, by_choosing_places(steps))


@wrong("interleavings", "without `permutations`")
def permutes_in_a_helper(steps):
    def orders(ids):
        return set(permutations(ids))

    yield from map(list, orders([id for id, n in steps.items() for _ in range(n)]))


@wrong("update_balance", "wait for another task")
def waits_at_a_busy_sign(account, compute):
    while getattr(account, "busy", False):
        yield
    account.busy = True
    account.balance = yield from compute(account.balance)
    account.busy = False


slip("safe_transfer", "< amount", "<= amount", "exactly `amount` is enough")
slip("safe_transfer", "target.balance +=", "target.balance =", "An update was lost")
slip("safe_transfer", "source.balance <", "target.balance <", None)
slip(
    "book_seat",
    "except BaseException:\n        seats[seat] = None\n        raise",
    "finally:\n        seats[seat] = None",
    "A line in `finally`",
)
slip("book_seat", "BaseException", "ValueError", "no `except` that catches")
slip("update_balance", "            return", "            pass", "the first try should")
slip("update_balance", "== old", "== new", "the first try should")
slip("update_balance", "balance = new", "balance += new", "With only one task")
slip("interleavings", "yield []", "return []", "the empty one")
slip("interleavings", "[task, *rest]", "[task, rest]", "once for each of its steps")

# Asking changes nothing, so the balance stays the very same object.
right("update_balance")(changed("update_balance", "== old", "is old"))
slip("safe_transfer", "return False", "pass", None)
slip("safe_transfer", "balance -=", "balance +=", None)
slip("safe_transfer", "return False", "return None", "if the money moved")
slip(
    "safe_transfer",
    "yield from approve()",
    "if not (yield from approve()): return False",
    "the transfer is approved",
)
slip("safe_transfer", "-= amount", "-= amount\n    yield from approve()", None)
slip("book_seat", "return None", "pass", None)
slip("book_seat", "return None", "return (yield from pay())", None)
slip("book_seat", "yield from pay()", "if seat: yield from pay()", None)
slip("update_balance", "compute(old)", "compute(account)", None)
slip("interleavings", "steps.items()", "steps", None)
slip("interleavings", "[task, *rest]", "rest.append(task)", None)
slip("interleavings", "[task, *rest]", "rest", "once for each of its steps")
slip("interleavings", "left - 1", "left", None)
slip("book_seat", "seats[seat] = None", "seats[seat] = ''", None)
slip("book_seat", "seats[seat] = None", "seats[seats.index(name)] = None", None)
slip("book_seat", "raise", "raise Exception('failed')", "did not reach the caller")


slip("update_balance", "== old", "in (old, new)", "One update is missing")
slip(
    "update_balance",
    "while True:",
    "old = 0\n    while old != account.balance:",
    "One update is missing",
)
slip("book_seat", "seats[seat] = None", "seats.remove(name)", "makes the list shorter")
slip("book_seat", "seats[seat] = name", "seats = [name]", None)
slip(
    "book_seat", "None not in seats", "None not in seats or not seats.index(None)", None
)
slip(
    "safe_transfer",
    "yield from",
    "old = source.balance\n    yield from",
    "< amount",
    "< amount or source.balance != old",
    None,
)
slip(
    "update_balance",
    "compute(old)",
    "ask",
    "while",
    "ask = compute(account.balance)\n    while",
    None,
)
slip(
    "interleavings",
    "for rest in interleavings",
    "interleavings",
    "}):\n                yield [task, *rest]",
    "})",
    "nothing runs it",
)


@wrong("interleavings", "Some are missing")
def never_takes_a_step_back(steps):
    path = []

    def extend():
        if len(path) == sum(steps.values()):
            yield path.copy()
        for task in steps:
            if path.count(task) < steps[task]:
                path.append(task)
                yield from extend()

    yield from extend()
