from answers import right, wrong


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


@wrong("delegate", "`StopIteration.value`")
def a_for_loop(inner):
    for value in inner:  # noqa: UP028
        yield value


@wrong("delegate", "drops what was sent")
def only_next(inner):
    try:
        while True:
            yield next(inner)
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "can end in any step")
def first_step_outside_the_try(inner):
    value = next(inner)
    try:
        while True:
            value = inner.send((yield value))
    except StopIteration as stop:
        return stop.value


@wrong("delegate", "Hand it on")
def keeps_exceptions(inner):
    return as_the_language_defines_it(inner, thrown=())


@wrong("delegate", "Catch `BaseException`")
def passes_on_exception_only(inner):
    return as_the_language_defines_it(inner, thrown=Exception)


@wrong("delegate", "`inner.close()`")
def leaves_inner_open(inner):
    return as_the_language_defines_it(inner, close=False)


@wrong("delegate", "is a step too")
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


@wrong("delegate", "Do without it")
def cheats(inner):
    return (yield from inner)


@wrong("delegate", "Only `StopIteration` is a result")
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
