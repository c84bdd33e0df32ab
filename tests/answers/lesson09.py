from types import GeneratorType

from answers import right, slip, wrong
from coro.course.lessons.lesson09.built import resume


class retval:
    """A class of its own, as the notebook's is."""

    def __init__(self, value):
        self.value = value


@right("first_mirror")
def recursive_with_retval(fetch, mirrors):
    if mirrors:
        try:
            yield retval((yield fetch(mirrors[0])))
        except ConnectionError:
            yield retval((yield recursive_with_retval(fetch, mirrors[1:])))


@wrong("first_mirror", "You returned a generator")
def plain_call(fetch, mirrors):
    for mirror in mirrors:
        try:
            yield retval(fetch(mirror))
        except ConnectionError:
            pass


@wrong("first_mirror", "Do not loop over it")
def loops_over_it(fetch, mirrors):
    for mirror in mirrors:
        for request in fetch(mirror):  # noqa: UP028
            yield request


@wrong("first_mirror", None)
def returns_the_box(fetch, mirrors):
    for mirror in mirrors:
        try:
            return retval((yield fetch(mirror)))
        except ConnectionError:
            pass


@wrong("first_mirror", "also catches")
def catches_everything(fetch, mirrors):
    for mirror in mirrors:
        try:
            return (yield fetch(mirror))
        except Exception:
            pass


@wrong("first_mirror", "An empty text")
def skips_an_empty_file(fetch, mirrors):
    for mirror in mirrors:
        try:
            if text := (yield fetch(mirror)):
                return text
        except ConnectionError:
            pass


@right("folder_size")
def with_a_helper(folder):
    def file_size(file):
        yield
        yield retval(file)

    sizes = []
    for item in folder:
        sizes.append((yield (file_size if type(item) is int else with_a_helper)(item)))
    yield retval(sum(sizes))


@wrong("folder_size", "To call it, yield it")
def adds_a_generator(folder):
    total = 0
    for item in folder:
        if isinstance(item, list):
            total += adds_a_generator(item)
        else:
            total += item
            yield
    return total


@wrong("folder_size", "Python's own call stack")
def runs_its_own_callee(folder):
    total = 0
    for item in folder:
        if isinstance(item, list):
            total += yield from runs_its_own_callee(item)
        else:
            total += item
            yield
    return total


@wrong("folder_size", "never for a folder")
def yields_for_folders_too(folder):
    total = 0
    for item in folder:
        total += (yield yields_for_folders_too(item)) if type(item) is list else item
        yield
    return total


@wrong("folder_size", "does not keep it")
def drops_the_result(folder):
    total = 0
    for item in folder:
        if isinstance(item, list):
            yield drops_the_result(item)
        else:
            total += item
            yield
    return total


def bouncing(generator, keeps_result, clears):
    stack, value = [generator], None
    while stack:
        try:
            yielded = stack[-1].send(value)
        except StopIteration as stop:
            stack.pop()
            value = stop.value if keeps_result or not stack else None
            continue
        if isinstance(yielded, GeneratorType):
            stack.append(yielded)
            value = None if clears else value
        else:
            value = yield yielded
    return value


@right("bounce")
def all_in_the_list(generator):
    return bouncing(generator, keeps_result=True, clears=True)


@wrong("bounce", "has not started")
def repairs_only_the_return(generator):
    return bouncing(generator, keeps_result=True, clears=False)


@wrong("bounce", "not sent its callee's result")
def clears_the_result_too(generator):
    return bouncing(generator, keeps_result=False, clears=True)


def guarded(generator, too_deep, refuse, catches=BaseException, drops=()):
    """A trampoline that calls `refuse()` in place of a callee that is too deep."""
    stack, value, error, calls = [generator], None, None, 0
    while stack:
        try:
            yielded = resume(stack[-1], value, error)
        except catches as raised:
            stack.pop()
            error = None if isinstance(raised, drops) else raised
            continue
        value = error = None
        if isinstance(yielded, GeneratorType):
            calls += 1
            stack.append(refuse() if too_deep(len(stack), calls) else yielded)
        elif type(yielded).__name__ == "retval":
            stack.pop()
            value = yielded.value
        else:
            try:
                value = yield yielded
            except BaseException as thrown:
                error = thrown
    if error is not None:
        raise error
    return value


def failing_callee():
    raise RecursionError
    yield


@right("limited_stack")
def calls_a_failure(generator, limit):
    return guarded(generator, lambda depth, calls: depth >= limit, failing_callee)


@wrong("limited_stack", "should have been refused")
def one_too_many(generator, limit):
    return guarded(generator, lambda depth, calls: depth > limit, failing_callee)


@wrong("limited_stack", "a call that fits")
def counts_calls(generator, limit):
    return guarded(generator, lambda depth, calls: calls >= limit, failing_callee)


@wrong("limited_stack", "must stay on the stack")
def raises_it_itself(generator, limit):
    def refuse():
        raise RecursionError

    return guarded(generator, lambda depth, calls: depth >= limit, refuse)


def at_the_limit(generator, limit, **slips):
    return guarded(generator, lambda depth, _: depth >= limit, failing_callee, **slips)


@wrong("limited_stack", None)
def drops_what_a_callee_raises(generator, limit):
    return at_the_limit(generator, limit, drops=LookupError)


@wrong("limited_stack", None)
def passes_on_only_the_refusal(generator, limit):
    return at_the_limit(generator, limit, catches=RecursionError)


@wrong("limited_stack", None)
def passes_on_exception_only(generator, limit):
    return at_the_limit(generator, limit, catches=Exception)


@wrong("limited_stack", "no `return` with a value")
def has_no_result(generator, limit):
    yield from at_the_limit(generator, limit)


@wrong("limited_stack", "An error came again")
def never_clears_the_error(generator, limit):
    stack, value, error = [generator], None, None
    while stack:
        yielded, value = resume(stack[-1], value, error), None
        if isinstance(yielded, GeneratorType) and len(stack) == limit:
            error = RecursionError()
        elif isinstance(yielded, GeneratorType):
            stack.append(yielded)
        elif type(yielded).__name__ == "retval":
            stack.pop()
            value = yielded.value
        else:
            value = yield yielded
    return value


@right("limited_stack")
def a_trampoline_for_each_level(generator, limit):
    value = error = None
    while type(yielded := resume(generator, value, error)).__name__ != "retval":
        value = error = None
        try:
            if not isinstance(yielded, GeneratorType):
                value = yield yielded
            elif limit == 1:
                raise RecursionError
            else:
                value = yield from a_trampoline_for_each_level(yielded, limit - 1)
        except BaseException as raised:
            error = raised
    return yielded.value


@wrong("limited_stack", "went out to the scheduler")
def knows_only_return(generator, limit):
    resume_with, argument = generator.send, None
    while True:
        try:
            yielded = resume_with(argument)
        except StopIteration as stop:
            return stop.value
        try:
            if not isinstance(yielded, GeneratorType):
                argument = yield yielded
            elif limit == 1:
                raise RecursionError
            else:
                argument = yield from knows_only_return(yielded, limit - 1)
            resume_with = generator.send
        except BaseException as raised:
            resume_with, argument = generator.throw, raised


@wrong("first_mirror", "also catches")
def catches_every_os_error(fetch, mirrors):
    for mirror in mirrors:
        try:
            return (yield fetch(mirror))
        except OSError:
            pass


@wrong("folder_size", None)
def yields_each_size(folder):
    total = 0
    for item in folder:
        if isinstance(item, list):
            total += yield yields_each_size(item)
        else:
            total += item
            yield item
    return total


slip(
    "first_mirror",
    "yield fetch(mirror)",
    "yield fetch(mirrors[0])",
    None,
)
slip("first_mirror", "return text", "yield text", "goes to the scheduler")
slip("first_mirror", "return text", "return mirror", None)
slip(
    "first_mirror", "except ConnectionError", "except TimeoutError", "no `except` that"
)
slip("folder_size", "total += item", "total = item", "replaces all")
slip("folder_size", "total = 0", "total = 1", None)
slip("folder_size", "folder_size(item)", "folder_size(folder)", "same folder again")
slip("folder_size", "(item, list)", "(item, int)", None)
slip("bounce", "\n            continue", "", None)
slip("bounce", "callers.pop()", "callers.pop(0)", "oldest generator")
slip("bounce", "value = yield yielded", "yield yielded", "it is not kept")
slip(
    "limited_stack",
    "error = RecursionError",
    "value = RecursionError",
    "passed on as a value",
)
slip("limited_stack", "stack[-1]", "stack[0]", None)
slip("limited_stack", "raise error", "pass", "never raises it")
slip("first_mirror", "fetch(mirror)", "fetch(mirrors)", "takes one mirror")
slip("first_mirror", "continue", "raise", None)
slip("first_mirror", "return text", "retval(text)", None)
slip("folder_size", "total += item", "total += 1", None)
slip("bounce", "value = stop.value", "value = stop", "only holds the result")
slip("bounce", "return stop.value", "return value", None)
slip("bounce", "yield yielded", "yield value", None)
slip("limited_stack", "stack.pop()\n            value", "value", None)
slip("limited_stack", "error = thrown", "raise", None)
slip("first_mirror", "return None", "return ''", None)
slip("bounce", "if not callers", "if callers", None)
slip(
    "folder_size",
    "        if isinstance",
    "        total = 0\n        if isinstance",
    "starts again",
)


slip(
    "limited_stack",
    "isinstance(yielded, retval)",
    "isinstance(yielded, StopIteration)",
    "went out to the scheduler",
)


@wrong("first_mirror", "worked, but your code tried another")
def keeps_the_last_text(fetch, mirrors):
    text = None
    for mirror in mirrors:
        try:
            text = yield fetch(mirror)
        except ConnectionError:
            continue
    return text


slip(
    "limited_stack",
    "error = Rec",
    "limit = max(1, limit - 1)\n            error = Rec",
    "a call that fits",
)
slip(
    "limited_stack",
    "resume(stack[-1], value, error)",
    "stack[-1].throw(error) if error else stack[-1].send(value)\n"
    "        except StopIteration as stop:\n            yielded = retval(stop.value)",
    "ends the callee",
)


@wrong("first_mirror", "You returned a generator")
def does_not_call_itself(fetch, mirrors):
    try:
        return (yield fetch(mirrors[0])) if mirrors else None
    except ConnectionError:
        return does_not_call_itself(fetch, mirrors[1:])


slip("first_mirror", "return None", "raise ConnectionError", None)
slip(
    "first_mirror",
    "        try:\n            text = yield fetch(mirror)",
    "        text = yield fetch(mirror)\n        try:\n            pass",
    "outside the `try`",
)
slip(
    "folder_size",
    "def folder_size(folder):\n    total = 0",
    "def folder_size(folder, top=True):\n    global total\n    if top: total = 0",
    "total += yield folder_size(item)",
    "yield folder_size(item, False)",
    "share a variable",
)
slip("limited_stack", "BaseException", "Exception", "down the whole stack")
slip("limited_stack", "len(stack) == limit", "stack >= limit", None)
slip(
    "limited_stack",
    "error = Rec",
    "stack.pop()\n            error = Rec",
    "must stay on the stack",
)
slip(
    "limited_stack",
    "error = RecursionError(",
    "stack[-1].throw(RecursionError(",
    'deep")',
    'deep"))',
    "does not keep it",
)
