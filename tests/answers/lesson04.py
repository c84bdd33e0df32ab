from answers import right, slip, wrong


@right("high_score")
def keeps_every_score():
    scores = []
    while True:
        scores.append((yield max(scores, default=None)))


@wrong("high_score", "one and the same")
def yields_twice():
    scores = []
    while True:
        scores.append((yield))
        yield max(scores)


@wrong("high_score", "however far below 0")
def starts_from_zero():
    best = max(0, (yield))
    while True:
        best = max(best, (yield best))


@wrong("high_score", "No score has come")
def primes_with_zero():
    best = 0
    while True:
        best = max(best, (yield best))


@wrong("high_score", "taken for no score")
def tests_for_truth():
    best = None
    while True:
        score = yield best
        if not best or score > best:
            best = score


@wrong("high_score", "for ever")
def has_no_loop():
    best = yield
    yield best


@right("fill_in")
def resumes_in_one_place(form, answers):
    resume, argument = form.send, None
    while True:
        try:
            question = resume(argument)
        except StopIteration as stop:
            return stop.value
        try:
            resume, argument = form.send, answers[question]
        except KeyError as error:
            resume, argument = form.throw, error


def reply(form, answers, question):
    if question in answers:
        return form.send(answers[question])
    return form.throw(KeyError(question))


@wrong("fill_in", "No `try` around that line")
def primes_outside_the_try(form, answers):
    question = next(form)
    try:
        while True:
            question = reply(form, answers, question)
    except StopIteration as stop:
        return stop.value


@wrong("fill_in", "`next` after the first")
def asks_with_next(form, answers):
    try:
        while True:
            reply(form, answers, next(form))
    except StopIteration as stop:
        return stop.value


@wrong("fill_in", "must be told")
def never_throws(form, answers):
    try:
        question = next(form)
        while True:
            question = form.send(answers[question])
    except StopIteration as stop:
        return stop.value


@wrong("fill_in", "does not keep it")
def drops_what_throw_returns(form, answers):
    try:
        question = next(form)
        while True:
            if question in answers:
                question = form.send(answers[question])
            else:
                form.throw(KeyError(question))
    except StopIteration as stop:
        return stop.value


@wrong("fill_in", "may be `0` or `None`")
def takes_falsy_for_missing(form, answers):
    given = {question: value for question, value in answers.items() if value}
    return resumes_in_one_place(form, given)


@wrong("fill_in", "no `return` with a value")
def forgets_the_result(form, answers):
    resumes_in_one_place(form, answers)


@wrong("fill_in", "drops the form's result")
def loops_with_for(form, answers):
    try:
        for question in form:
            reply(form, answers, question)
    except StopIteration as stop:
        return stop.value


@wrong("fill_in", "the form's own errors")
def takes_any_key_error_for_a_missing_answer(form, answers):
    try:
        question = next(form)
        while True:
            try:
                question = form.send(answers[question])
            except KeyError:
                question = form.throw(KeyError(question))
    except StopIteration as stop:
        return stop.value


def collect(batch, save, size):
    while True:
        batch.append((yield))
        if len(batch) == size:
            save(batch[:])
            batch.clear()


@right("lost_records")
def catches_everything(save, size):
    batch = []
    try:
        yield from collect(batch, save, size)
    except BaseException:
        if batch:
            save(batch)
        raise


@wrong("lost_records", "but `throw` does not")
def catches_only_the_close(save, size):
    batch = []
    try:
        yield from collect(batch, save, size)
    except GeneratorExit:
        if batch:
            save(batch)


@wrong("lost_records", "does not come out")
def forgets_to_raise(save, size):
    batch = []
    try:
        yield from collect(batch, save, size)
    except BaseException:
        if batch:
            save(batch)


@wrong("lost_records", None)
def always_saves(save, size):
    batch = []
    try:
        yield from collect(batch, save, size)
    finally:
        save(batch)


@wrong("lost_records", None)
def catches_inside_the_loop(save, size):
    while True:
        batch = []
        try:
            yield from collect(batch, save, size)
        except GeneratorExit:
            save(batch)


@wrong("lost_records", "no clause of yours")
def saves_after_the_loop(save, size):
    batch = []
    yield from collect(batch, save, size)
    save(batch)


@wrong("high_score", "however far below 0")
def starts_from_a_low_score():
    best = max(-999, (yield))
    while True:
        best = max(best, (yield best))


@wrong("fill_in", None)
def uses_each_answer_once(form, answers):
    try:
        question = next(form)
        while True:
            if question in answers:
                question = form.send(answers.pop(question))
            else:
                question = form.throw(KeyError(question))
    except StopIteration as stop:
        return stop.value


def clearing_writer(save, size, copy=list, wanted=lambda record: True):
    batch = []
    try:
        while True:
            if wanted(record := (yield)):
                batch.append(record)
            if len(batch) == size:
                save(copy(batch))
                batch.clear()
    finally:
        if batch:
            save(copy(batch))


right("lost_records")(clearing_writer)


@wrong("lost_records", "changed after it was saved")
def clears_the_saved_list(save, size):
    return clearing_writer(save, size, copy=lambda batch: batch)


@wrong("lost_records", "should be given a list")
def saves_tuples(save, size):
    return clearing_writer(save, size, copy=tuple)


@wrong("lost_records", None)
def always_in_twos(save, size):
    return clearing_writer(save, 2)


@wrong("lost_records", None)
def skips_false_records(save, size):
    return clearing_writer(save, size, wanted=bool)


@wrong("lost_records", None)
def names_two_endings(save, size):
    batch = []
    try:
        yield from collect(batch, save, size)
    except (Exception, GeneratorExit):
        if batch:
            save(batch)
        raise


slip("high_score", "max(", "min(", None)
slip("fill_in", "question = form.send", "form.send", "does not keep it")
slip("fill_in", "answers[question]", "answers(question)", "square brackets")
slip("lost_records", "if batch:", "if len(batch) > 1:", None)
slip("lost_records", "\n                batch = []", "", None)
slip("lost_records", "== size", "== max(size, 2)", None)
slip("high_score", "max(best, score)", "max(best, score or best)", "taken for no score")
slip(
    "fill_in",
    "form.throw(KeyError(question))",
    "form.send(answers[form.throw(KeyError(question))])",
    None,
)
slip(
    "lost_records",
    "if batch:\n            save(batch)",
    "if batch:\n            save([record])",
    None,
)
slip(
    "high_score",
    "score = yield best",
    "yield best",
    "best = yield",
    "best = score = 0\n    yield",
    "does not keep the score",
)
slip("high_score", "best = yield", "best = None", "uses `None` as a score")
slip("high_score", "max(best, score)", "score", None)
slip("high_score", "max(best, score)", "best + score", None)
slip("fill_in", "next(form)", "form.send(answers)", None)
slip("fill_in", "answers[question]", "question", None)
slip("fill_in", "while True", "if question", None)
slip("fill_in", "stop.value", "stop", "is the `.value`")
slip("fill_in", "StopIteration", "Exception", "the form's own errors")
slip("fill_in", "KeyError(question)", "KeyError", None)


@wrong("lost_records", "runs in each round")
def tries_inside_the_loop(save, size):
    while True:
        batch = []
        try:
            batch.append((yield))
        finally:
            if batch:
                save(batch)


slip("fill_in", "question = form.throw(KeyError(question))", "continue", None)
slip("lost_records", "while True", "for _ in range(size)", None)
slip("fill_in", "question = next(form)", "question = None", None)


slip(
    "lost_records",
    "    finally:",
    "    except Exception:\n        save(batch)\n        raise\n    finally:",
    "saved twice",
)


slip(
    "lost_records",
    "finally:\n        if batch:\n            save(batch)",
    "except Exception or GeneratorExit:\n        save(batch)\n        raise",
    "write a tuple",
)


@wrong("high_score", None)
def higher_of_the_last_two():
    previous = score = yield
    while True:
        previous, score = score, (yield max(previous, score))


slip("high_score", "best = yield", "global best\n    best = yield", None)


slip("fill_in", "while True", "for _ in range(len(answers) + 2)", None)
slip("fill_in", "stop.value", "stop.args[0]", None)
slip("fill_in", "KeyError(question)", "KeyError('no answer')", None)
slip("high_score", "score = yield best", "score = yield", "with no value")


@wrong("high_score", "started already")
def primes_itself():
    board = keeps_every_score()
    next(board)
    return board
