"""The solutions of lessons 00 to 08, each with one ordinary slip."""

from answers import slip

slip("take_turns", "count + 1", "count", "from 1 to `count`")
slip("take_turns", "yield", "yeild", "Did you mean `yield`")

slip("countdown", "-= 1", "=- 1", "Write `-=`")
slip("countdown", "-= 1", "- 1", "does not store it")
slip("countdown", "self.remaining -=", "remaining -=", "write `self.remaining`")
slip("countdown", "self.remaining = start", "remaining = start", "a local variable")
slip("countdown", "__init__", "__int__", "must be `__init__`.")
slip("countdown", "__next__(self)", "__next__()", "its first parameter")
slip("countdown", "raise StopIteration", "StopIteration", "does nothing by itself")
slip("countdown", "value = self.remaining", "value = start", "of another method")
slip("countdown", "<= 0", ">= 0", "ends at once")
slip("first_few", "__next__", "next", "must be `__next__`, with two underscores")
slip("first_few", "items, limit", "limit, items", "in the wrong order")
slip("first_few", "self.remaining -=", "    self.remaining -=", "never runs")
slip("first_few", "self.remaining -= 1", "self.remaning = 0", "Nothing reads")
slip("first_few", "return next", "next", "no `return` with a value")
slip("vote_shares", "in counts]", "in votes]", "use only the list")
slip("from_php", ".valid()", ".valid", "no brackets after it")
slip("from_php", "not self", "self", "raises while `valid()` is true")

slip("changes", "!=", "==", "yields the repeats")
slip("changes", "    first, previous = F", "first, previous = F", "be inside the loop")
slip("batches", "if batch:\n        yield", "if batch:\n        return", "never sees")
slip("batches", "== size", "> size", "wrong by one")
slip("batches", "    batch = []\n    if", "    batch == []\n    if", "only compares")
slip("batches", "batch.append", "batch = batch.append", "puts `None` in `batch`")
slip("batches", "if batch:", "raise StopIteration\n    if batch:", "must not raise")
slip("late_complaint", "return rendered", "rendered", "no `return` at its end")
slip("late_complaint", "render(number)", "render(first)", "the wrong page")

slip("high_score", "max(", "min(", "never wins")
slip("fill_in", "question = form.send", "form.send", "`send` returns the next")
slip("fill_in", "answers[question]", "answers(question)", "square brackets")
slip("lost_records", "if batch:", "if len(batch) > 1:", "the test before `save`")

slip("finish", "not task.done", "task.done", "runs while the task is done")
slip("finish", "    return", "        return", "the loop's first round")
slip("interview", "task.send_value", "task.sendvalue", "Did you mean `send_value`")
slip("interview", "    task.send_value", "task.send_value", "in each round")
slip("flagged_task", "self.done = True", "done = True", "Did you mean `self.done`")
slip("throwing_task", "return self.coroutine.t", "self.coroutine.t", "drops what it")
slip("throwing_task", "super()", "super", "brackets of its own")

slip("round_robin", "deque(generators)", "list(generators)", "only a `deque`")
slip("round_robin", "popleft()", "pop()", "takes the last")
slip(
    "round_robin",
    "while ready:\n",
    "while True:\n        if len(ready) == 0:\n            continue\n",
    "Nothing ends your `while True`",
)
slip("run_until", "while", "if", "need a `while` loop")
slip("polite_total", "yield total", "yield added", "not the values")
slip("run_limited", "    scheduler.step()", "scheduler.step()", "outside the loop")

slip("express_lane", "> 0", ">= 0", "0 counts as express")
slip("express_lane", "task.priority", "self.priority", "belongs to `task`")
slip("fewest_steps", "return task", "return steps", "is not a task")
slip("fewest_steps", "heappop(self.heap)", "self.heap.pop()", "use both")
slip("ageing", "steps - task", "steps + task", "A low priority wins")
slip("weighted", "used < task", "used <= task", "one step too many")

slip("other_tasks", "!= task.id", "!= task", "The caller is in your answer")
slip("fork_join", "yield Wait", "yield from Wait", "a plain `yield`")
slip("hand_over", "appendleft(chosen)", "appendleft(task)", "is the caller")
slip("exec_call", "task.coroutine.close", "self.coroutine.close", "The old one is")

slip("lost_records", "\n                batch = []", "", "saved again")
slip(
    "express_lane",
    "return lane.popleft()",
    "if self.express:\n            return lane.popleft()",
    "returned `None`",
)
slip(
    "other_tasks",
    "sorted(id for id in scheduler.tasks if id != task.id)",
    "list(scheduler.tasks).remove(task.id)",
    "`remove` returns",
)
