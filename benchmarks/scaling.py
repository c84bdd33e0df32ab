"""Work whose cost for each task must not grow with the number of tasks.

Each function prepares a run of `tasks` tasks, and returns the part to be timed.
"""

from coro import Lock, Priority, Scheduler, TickClock, sleep, wait
from coro.observe import Job, simulate


def blocked(generators):
    scheduler = Scheduler(clock=TickClock(0))
    tasks = [scheduler.spawn(each) for each in generators]
    scheduler.run(max_steps=len(tasks))
    return scheduler, tasks


def kills(tasks):
    scheduler, sleepers = blocked(sleep(n + 1) for n in range(tasks))

    def timed():
        for task in sleepers[::2] + sleepers[1::2]:
            scheduler.kill(task)
        scheduler.run()

    return timed


def waits(tasks):
    scheduler, _ = blocked([sleep(1), *(wait(id) for id in range(1, tasks))])
    return scheduler.run


def hand_offs(tasks):
    def user():
        yield from lock.acquire()
        yield sleep(0)
        lock.release()

    lock = Lock()
    scheduler, _ = blocked(user() for _ in range(tasks))
    return scheduler.run


def simulated_jobs(tasks):
    jobs = [Job("job", 1, arrival=1, priority=n % 10) for n in range(tasks)]
    return lambda: simulate(jobs, Priority())


WORK = {
    "Kill": kills,
    "Wait": waits,
    "Lock hand-off": hand_offs,
    "`simulate` under `Priority`": simulated_jobs,
}
