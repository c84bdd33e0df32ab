from itertools import groupby, islice

from answers import right, slip, wrong


@right("changes")
def grouped(readings):
    return (reading for reading, _ in groupby(readings))


@wrong("changes", "first reading always counts")
def starts_from_none(readings):
    previous = None
    for reading in readings:
        if reading != previous:
            yield reading
        previous = reading


@wrong("changes", "may come back")
def remembers_everything(readings):
    seen = []
    for reading in readings:
        if reading not in seen:
            seen.append(reading)
            yield reading


@wrong("changes", "readings are equal")
def compares_identity(readings):
    previous = object()
    for reading in readings:
        if reading is not previous:
            yield reading
        previous = reading


@wrong("changes", "found the input empty")
def takes_the_first_unguarded(readings):
    readings = iter(readings)
    previous = next(readings)
    yield previous
    for reading in readings:
        if reading != previous:
            yield reading
        previous = reading


@wrong("changes", "reads ahead")
def reads_everything_first(readings):
    yield from grouped(list(readings))


@wrong("changes", "needs a `yield`")
def returns_a_list(readings):
    return list(grouped(readings))


@right("batches")
def sliced(items, size):
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


@wrong("batches", "after you yield it")
def reuses_its_list(items, size):
    batch = []
    for fresh in sliced(items, size):
        batch.clear()
        batch.extend(fresh)
        yield batch


@wrong("batches", "last item is lost")
def drops_the_rest(items, size):
    return (batch for batch in sliced(items, size) if len(batch) == size)


@wrong("batches", "No batch may be empty")
def always_yields_the_rest(items, size):
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    yield batch


@wrong("batches", "reads ahead")
def tests_before_it_appends(items, size):
    batch = []
    for item in items:
        if len(batch) == size:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


@wrong("batches", "no length and no indexes")
def indexes(items, size):
    for start in range(0, len(items), size):
        yield list(items[start : start + size])


@wrong("batches", "after the first batch")
def slices_the_iterable(items, size):
    while batch := list(islice(items, size)):
        yield batch


@right("late_complaint")
def mapped(first, last, render):
    if last < first:
        raise ValueError
    return map(render, range(first, last + 1))


@wrong("late_complaint", "no longer lazy")
def renders_at_once(first, last, render):
    return iter(list(mapped(first, last, render)))


@wrong("late_complaint", "Nothing raises")
def drops_the_test(first, last, render):
    for number in range(first, last + 1):
        yield render(number)


@wrong("late_complaint", "and return the result")
def returns_the_inner_function(first, last, render):
    def rendered():
        yield from mapped(first, last, render)

    return rendered


@wrong("late_complaint", None)
def leaves_out_the_last(first, last, render):
    return islice(mapped(first, last, render), last - first)


@wrong("late_complaint", None)
def refuses_a_single_page(first, last, render):
    if first >= last:
        raise ValueError
    return mapped(first, last, render)


@wrong("changes", "first reading always counts")
def starts_from_an_empty_text(readings, previous=""):
    for reading in readings:
        if reading != previous:
            yield reading
        previous = reading


@wrong("changes", "first reading always counts")
def starts_from_minus_one(readings):
    return starts_from_an_empty_text(readings, -1)


slip("changes", "!=", "==", "gives `5`, `5`, `7`.")
slip(
    "changes", "    first, previous = F", "first, previous = F", "is outside that block"
)
slip("batches", "if batch:\n        yield", "if batch:\n        return", "never sees")
slip("batches", "== size", "> size", "gives `['a', 'b', 'c', 'd']`")
slip("batches", "    batch = []\n    if", "    batch == []\n    if", "only compares")
slip("batches", "batch.append", "batch = batch.append", "puts `None` in `batch`")
slip("batches", "if batch:", "raise StopIteration\n    if batch:", "must not raise")
slip("late_complaint", "return rendered", "rendered", "and return the result")
slip("late_complaint", "render(number)", "render(first)", None)
slip(
    "changes",
    "reading != previous",
    "str(reading) != str(previous)",
    "readings are equal",
)
slip("batches", "if batch:", "if any(batch):", None)
slip("batches", "== size", "is size", None)
slip(
    "changes", "first, previous = False, reading", "previous = reading", "gets through"
)
slip("changes", "False, reading", "False, readings[0]", "with the first")
slip("changes", "first or", "not first and", "gives `7`, `5`, `3`.")
slip("changes", "if first or", "previous = reading\n        if first or", "gives `5`.")
slip("changes", "yield reading", "yield previous", "gives `None`, `5`, `7`, `5`.")
slip("changes", "first or", "previous is None or", None)
slip("changes", "True, None", "True, readings[0]", None)
slip("changes", "True, None", "True, next(readings)", "only an iterable")
slip("batches", "yield batch", "yield from batch", "gives `'a'`, `'b'`")
slip("batches", "\n            batch = []", "", "after the first batch")
slip(
    "batches",
    "len(batch) == size",
    "batch == size",
    "gives `['a', 'b', 'c', 'd', 'e', 'f', 'g']`.",
)
slip(
    "batches",
    "== size",
    "<= size",
    "gives `['a']`, `['b']`, `['c']`, `['d']`, `['e']`, `['f']`, ",
)
slip("batches", "batch.append(item)", "batch = [item]", "gives `['g']`.")
slip(
    "batches",
    "batch.append(item)\n        if len(batch) == size:",
    "if len(batch) < size:\n            batch.append(item)\n        else:",
    "after a full batch",
)
slip("late_complaint", "return rendered()", "yield from rendered()", "can have no")


slip("late_complaint", "return rendered()", "yield rendered()", "Return it instead")
slip(
    "batches",
    "    if batch:\n        yield",
    "        if batch:\n            yield",
    "before it is full",
)


slip("late_complaint", "return rendered()", "rendered()", "and return the result")


@wrong("late_complaint", "and return the result")
def drops_its_helpers_generator(first, last, render):
    if first > last:
        raise ValueError
    each_page(first, last, render)


def each_page(first, last, render):
    for number in range(first, last + 1):
        yield render(number)


slip("changes", "True, None", "False, []", "first reading always counts")
slip("batches", "batch.append(item)", "batch += item", "use `append`")
slip("batches", "== size", "== 2", "gives `['a', 'b']`, `['c', 'd']`")
slip(
    "batches",
    "if batch:\n        yield batch",
    "if batch:\n        yield batch + [None] * (size - len(batch))",
    "`['g', None, None]`.",
)
slip("late_complaint", "last + 1", "last", "with both of them")
