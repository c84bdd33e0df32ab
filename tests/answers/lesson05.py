from answers import right, slip, wrong
from coro.course import lookup
from coro.course.lessons.lesson05.built import Task


@right("finish")
def by_recursion(task):
    if task.done:
        return task.result
    task.step()
    return by_recursion(task)


@wrong("finish", None)
def until_none_is_yielded(task):
    while not task.done and task.step() is not None:
        pass
    return task.result


@wrong("finish", "Only `done`")
def until_there_is_a_result(task):
    while task.result is None:
        task.step()
    return task.result


@wrong("finish", "erases its result")
def steps_before_looking(task):
    while True:
        task.step()
        if task.done:
            return task.result


@wrong("finish", "is in `task.result`")
def returns_the_last_step(task):
    while not task.done:
        last = task.step()
    return last


@right("interview")
def asks_first(task, answers):
    question = task.step()
    while not task.done:
        if question in answers:
            task.send_value = answers[question]
        question = task.step()
    return task.result


@wrong("interview", "The rest get `None`")
def indexes(task, answers):
    question = task.step()
    while not task.done:
        task.send_value = answers[question]
        question = task.step()
    return task.result


@wrong("interview", None)
def answers_first(task, answers):
    for answer in answers.values():
        task.send_value = answer
        task.step()
    return task.result


@wrong("interview", "still an answer")
def drops_false_answers(task, answers):
    while not task.done:
        if answer := answers.get(task.step()):
            task.send_value = answer
    return task.result


@wrong("interview", None)
def keeps_the_last_answer(task, answers):
    answer = None
    while not task.done:
        answer = answers.get(task.step(), answer)
        task.send_value = answer
    return task.result


@wrong("interview", "needs its answer again")
def uses_answers_up(task, answers):
    while not task.done:
        task.send_value = answers.pop(task.step(), None)
    return task.result


@wrong("interview", "Leave the resuming")
def sends_directly(task, answers):
    question = task.step()
    while not task.done:
        question = task.coroutine.send(answers.get(question))
    return task.result


@right("flagged_task")
class BranchInsideTheTry(Task):
    started = False

    def step(self):
        try:
            if not self.started:
                self.started = True
                return next(self.coroutine)
            value, self.send_value = self.send_value, None
            return self.coroutine.send(value)
        except StopIteration as stop:
            self.done, self.result = True, stop.value


@wrong("flagged_task", "set `self.done`")
class HidesTheEnding(Task):
    started = False

    def step(self):
        if not self.started:
            self.started = True
            return next(self.coroutine, None)
        return super().step()


@wrong("flagged_task", "must run none of it")
class StartsWhenMade(Task):
    def __init__(self, id, coroutine):
        super().__init__(id, coroutine)
        self.step()


@wrong("flagged_task", "Catch only")
class CatchesEverything(Task):
    def step(self):
        try:
            return super().step()
        except Exception:
            self.done = True


@right("throwing_task")
class LeavesSendingToTask(Task):
    throw_error = None

    def step(self):
        if self.throw_error is None:
            return super().step()
        try:
            return self.coroutine.throw(self.throw_error)
        except StopIteration as stop:
            self.done, self.result = True, stop.value
        finally:
            self.throw_error = self.send_value = None


@wrong("throwing_task", "with `super()")
class SkipsTheSetUp(LeavesSendingToTask):
    def __init__(self, id, coroutine):
        self.throw_error = None


@wrong("throwing_task", "the wrong `yield`")
class NeverClears(Task):
    throw_error = None

    def step(self):
        if self.throw_error:
            return self.coroutine.throw(self.throw_error)
        return super().step()


@wrong("throwing_task", "No `try` around that line")
class ThrowsOutsideTheTry(Task):
    throw_error = None

    def step(self):
        error, self.throw_error = self.throw_error, None
        return self.coroutine.throw(error) if error else super().step()


@wrong("throwing_task", "inside the coroutine")
class Raises(Task):
    throw_error = None

    def step(self):
        error, self.throw_error = self.throw_error, None
        if error:
            raise error
        return super().step()


@wrong("throwing_task", "the wrong `yield`")
class KeepsTheValue(LeavesSendingToTask):
    def step(self):
        kept = self.send_value if self.throw_error else None
        yielded = super().step()
        self.send_value = kept
        return yielded


@wrong("finish", "no brackets after it")
def never_calls_step(task):
    while not task.done:
        task.step  # noqa: B018
    return task.result


@wrong("finish", "Leave out the brackets")
def calls_done(task):
    while not task.done():
        task.step()
    return task.result


@wrong("interview", "takes no argument")
def passes_the_answer_to_step(task, answers):
    question = task.step()
    while not task.done:
        question = task.step(answers.get(question))
    return task.result


@wrong("interview", "Leave the resuming")
def does_the_tasks_work_for_it(task, answers):
    try:
        question = next(task.coroutine)
        while True:
            question = task.coroutine.send(answers.get(question))
    except StopIteration as stop:
        task.done, task.result = True, stop.value
    return task.result


@wrong("finish", "Leave the resuming")
def ends_the_task_by_hand(task):
    if not task.done:
        try:
            while True:
                next(task.coroutine)
        except StopIteration as stop:
            task.done, task.result = True, stop.value
    return task.result


@right("finish")
def through_the_class(task):
    while not task.done:
        Task.step(task)
    return task.result


@wrong("throwing_task", None)
class AlwaysPrimesFirst(lookup("throwing_task").solution()):
    started = False

    def step(self):
        if not self.started:
            self.started, self.throw_error = True, None
        return super().step()


slip("finish", "not task.done", "task.done", "runs while the task is done")
slip("finish", "    return", "        return", "the loop's first round")
slip("interview", "task.send_value", "task.sendvalue", "Did you mean `send_value`")
slip("interview", "    task.send_value", "task.send_value", None)
slip("flagged_task", "self.done = True", "done = True", "Did you mean `self.done`")
slip("throwing_task", "return self.coroutine.t", "self.coroutine.t", "does not keep it")
slip("throwing_task", "super()", "super", "brackets of its own")
slip(
    "interview",
    "while",
    "last = None\n    while",
    "answers.get(question)",
    "question and (last := answers.get(question, last))",
    None,
)
slip("flagged_task", "send(value)", "send(value or None)", None)
slip("throwing_task", "throw(error)", "throw(type(error))", "the very exception")
slip("throwing_task", "__init__(id,", "__init__(0,", None)
slip("finish", "task.step()", "next(task)", None)
slip("finish", "task.step()", "pass", None)
slip(
    "finish",
    "while not task.done",
    "done = task.done\n    while not done",
    None,
)
slip("finish", "task.step()", "yield task.step()", "must be an ordinary function")
slip("interview", "return task.result", "return question", None)
slip(
    "interview",
    "task.send_value =",
    "if question is None:\n            break\n        task.send_value =",
    None,
)
slip(
    "interview",
    "question = task.step()",
    "task.step()",
    "while",
    "question = task.step()\n    while",
    "does not keep it",
)
slip("flagged_task", "stop.value", "stop", "must get the exception's")
slip(
    "flagged_task",
    "stop.value",
    "stop.value\n            return self.result",
    "The last step returns",
)
slip(
    "flagged_task",
    "value, self.send_value = self.send_value, None",
    "value = self.send_value",
    None,
)
slip(
    "flagged_task",
    "return self.coroutine.send(value)",
    "yielded = self.coroutine.send(value)\n            return value",
    None,
)
slip("throwing_task", "throw(error)", "throw(self.throw_error)", "the very exception")
slip(
    "throwing_task",
    "except StopIteration",
    "except TimeoutError:\n            self.done = True\n        except StopIteration",
    None,
)
slip("throwing_task", "send(value)", "send(self.send_value)", None)
slip("finish", "while", "if", "inside a `while` loop")


@wrong("flagged_task", "that has ended gives")
class FallsThrough(Task):
    started = False

    def step(self):
        if not self.started:
            self.started = True
            try:
                return next(self.coroutine)
            except StopIteration as stop:
                self.done, self.result = True, stop.value
        return super().step()


@wrong("interview", None)
def steps_again_for_the_question(task, answers):
    while not task.done:
        if task.step() in answers:
            task.send_value = answers[task.step()]
    return task.result


slip(
    "finish",
    "while not task.done:",
    "for _ in range(100):\n        if task.done:\n            break",
    None,
)


@wrong("finish", None)
def drops_what_the_recursion_gives(task):
    if task.done:
        return task.result
    task.step()
    drops_what_the_recursion_gives(task)


CLEARS_AFTER_SENDING = (
    "value, self.send_value = self.send_value, None",
    "value = self.send_value",
    "return self.coroutine.send(value)",
    "yielded = self.coroutine.send(value)\n"
    "            self.send_value = None\n            return yielded",
)
slip("flagged_task", *CLEARS_AFTER_SENDING, None)
slip(
    "throwing_task",
    *CLEARS_AFTER_SENDING,
    "is not None:",
    "is not None:\n                self.send_value = None",
    "the wrong `yield`",
)
slip("throwing_task", "send(value)", "send(value or None)", None)
slip("throwing_task", "error is not None", "isinstance(error, Exception)", None)


slip("finish", "task.step()", "task.send_value = task.step()", "was sent a value")
slip("interview", "task.send_value =", "task.answer =", "Nothing puts the answer")
slip(
    "interview",
    "while not task.done:\n        question = task.step()",
    "while (question := task.step()) is not None:",
    "may yield `None` and go on",
)
