"""The solutions of lessons 00 to 08, each with one ordinary slip."""

from answers import slip

slip("other_tasks", "!= task.id", "!= task", "The caller is in your answer")
slip("fork_join", "yield Wait", "yield from Wait", "`yield` in place of `yield from`")
slip("hand_over", "appendleft(chosen)", "appendleft(task)", "`task` is the caller")
slip("exec_call", "task.coroutine.close", "self.coroutine.close", "The old one is")

slip(
    "other_tasks",
    "sorted(id for id in scheduler.tasks if id != task.id)",
    "list(scheduler.tasks).remove(task.id)",
    "`remove` returns",
)
