from answers import right, slip, wrong
from coro.course.lessons.lesson09.built import trampoline


@right("walk_folder")
def with_a_list_to_do(folder):
    to_do, files = [folder], 0
    while to_do:
        item = to_do.pop()
        if isinstance(item, str):
            files += 1
            yield item
        else:
            to_do += reversed(item)
    return files


@wrong("walk_folder", None)
def forgets_from(folder):
    for item in folder:
        yield forgets_from(item) if isinstance(item, list) else item
    return len(folder)


@wrong("walk_folder", "letter by letter")
def delegates_to_a_name(folder):
    for item in folder:
        yield from delegates_to_a_name(item) if isinstance(item, list) else item
    return len(folder)


@wrong("walk_folder", "does not keep it")
def counts_one_level(folder):
    files = 0
    for item in folder:
        if isinstance(item, list):
            yield from counts_one_level(item)
        else:
            files += 1
            yield item
    return files


@wrong("walk_folder", None)
def yields_the_count(folder):
    names = list(with_a_list_to_do(folder))
    yield from names
    yield len(names)


@right("second_try")
def recursive(attempt, tries):
    try:
        return (yield from attempt())
    except ConnectionError:
        if tries == 1:
            raise
    return (yield from recursive(attempt, tries - 1))


@wrong("second_try", "no `raise` ran")
def swallows_the_last_error(attempt, tries):
    for _ in range(tries):
        try:
            return (yield from attempt())
        except ConnectionError:
            pass


@wrong("second_try", "Each try needs a new one")
def renews_only_the_last(attempt, tries):
    call = attempt()
    for _ in range(tries - 1):
        try:
            return (yield from call)
        except ConnectionError:
            pass
    return (yield from attempt())


@wrong("second_try", "number of tries was")
def one_try_too_many(attempt, tries):
    return (yield from recursive(attempt, tries + 1))


@right("delegate")
def as_the_language_defines_it(inner, thrown=BaseException, close=True):
    try:
        value = next(inner)
        while True:
            try:
                sent = yield value
            except GeneratorExit:
                if close:
                    inner.close()
                raise
            except thrown as error:
                value = inner.throw(error)
            else:
                value = next(inner) if sent is None else inner.send(sent)
    except StopIteration as stop:
        return stop.value


@right("delegate")
def throws_the_close_in_too(inner):
    try:
        value = next(inner)
        while True:
            try:
                sent = yield value
            except BaseException as error:
                value = inner.throw(error)
            else:
                value = inner.send(sent)
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "no `return` with a value")
def a_for_loop(inner):
    for value in inner:  # noqa: UP028
        yield value


@wrong("delegate", "the value that was sent")
def only_next(inner):
    try:
        while True:
            yield next(inner)
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "No `try` around that line")
def first_step_outside_the_try(inner):
    value = next(inner)
    try:
        while True:
            value = inner.send((yield value))
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "did not reach `inner`")
def keeps_exceptions(inner):
    return as_the_language_defines_it(inner, thrown=())


@wrong("delegate", "did not reach `inner`")
def passes_on_exception_only(inner):
    return as_the_language_defines_it(inner, thrown=Exception)


@wrong("delegate", "`close()` went wrong")
def leaves_inner_open(inner):
    return as_the_language_defines_it(inner, close=False)


@wrong("delegate", None)
def drops_what_throw_gives(inner):
    sent = None
    try:
        while True:
            value = inner.send(sent)
            try:
                sent = yield value
            except Exception as error:
                inner.throw(error)
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "without `yield from`")
def cheats(inner):
    return (yield from inner)


@wrong("delegate", None)
def takes_any_error_for_the_end(inner):
    try:
        value = next(inner)
        while True:
            try:
                sent = yield value
            except BaseException as error:
                value = inner.throw(error)
                continue
            try:
                value = inner.send(sent)
            except Exception as stop:
                return getattr(stop, "value", None)
    except StopIteration as stop:
        return stop.value


@wrong("second_try", "also catches")
def retries_every_os_error(attempt, tries):
    for _ in range(tries - 1):
        try:
            return (yield from attempt())
        except OSError:
            pass
    return (yield from attempt())


@wrong("second_try", "not an earlier one")
def raises_an_error_of_its_own(attempt, tries):
    for _ in range(tries):
        try:
            return (yield from attempt())
        except ConnectionError:
            pass
    raise ConnectionError


@wrong("delegate", "is only a value")
def a_whole_trampoline(inner):
    return trampoline(inner)


slip(
    "walk_folder",
    "files += yield from walk(item)",
    "return files + (yield from walk(item))",
    None,
)
slip("walk_folder", "yield from walk(item)", "walk(item)", "nothing runs it")
slip("walk_folder", "files += 1", "pass", "1 for each file")
slip("walk_folder", "return files", "return len(folder)", "1 for each file")
slip("second_try", "pass", "break", "at the first error")
slip(
    "second_try",
    "return (yield from attempt())",
    "yield from attempt()",
    "does not keep it",
)
slip("delegate", "return stop.value", "return stop", "only holds the result")
slip("delegate", "resume, argument = inner.send, (", "argument = (", None)
slip("walk_folder", "isinstance(item, list)", "len(item) > 0", "without end")
slip("walk_folder", "yield item", "yield folder", None)
slip(
    "second_try",
    "return (yield from attempt())\n",
    "for request in attempt(): yield request\n",
    "got no answer",
)
slip("delegate", "(yield value)", "(yield argument)", None)
slip("delegate", "return stop.value", "return stop.value or None", None)
slip("second_try", "attempt())", "attempt)", "has no brackets after it")
slip("delegate", "            raise\n", "", "`close()` went wrong")

slip(
    "delegate",
    "except GeneratorExit:\n            inner.close()\n            raise\n        ",
    "",
    "BaseException",
    "Exception",
    "Catch `BaseException`",
)


@wrong("delegate", "the earlier exception again")
def never_clears_the_error(inner):
    value = error = None
    while True:
        try:
            out = inner.send(value) if error is None else inner.throw(error)
        except StopIteration as stop:
            return stop.value
        try:
            value = yield out
        except BaseException as thrown:
            error = thrown


@wrong("second_try", "Each try needs a new one")
def renews_all_but_the_last(attempt, tries):
    call = attempt()
    for _ in range(tries - 1):
        call = attempt()
        try:
            return (yield from call)
        except ConnectionError:
            pass
    return (yield from call)


slip(
    "walk_folder",
    "files += yield from walk(item)",
    "yield from walk(item)\n            files += len(item)",
    "does not keep it",
)
slip(
    "walk_folder",
    "def walk(folder):\n    files = 0",
    "def walk(folder, top=True):\n    global files\n    if top: files = 0",
    "files += yield from walk(item)",
    "yield from walk(item, False)",
    "share a variable",
)
slip(
    "second_try",
    "try:\n            return (yield from attempt())",
    "call = attempt()\n        try:\n            return (yield from call)",
    "yield from attempt()",
    "yield from call",
    "Each try needs a new one",
)
slip("delegate", "throw, error", "throw, BaseException", None)
slip("delegate", "throw, error", "throw, error\n        finally: inner.close()", None)
