import pytest
from small_tasks import idler

from coro import FirstCome, Priority, RoundRobin, Scheduler
from coro.observe import Job, ShortestJob, simulate


def jobs(*specs):
    return [Job(name, *spec) for name, spec in zip("abcd", specs, strict=False)]


@pytest.mark.parametrize(
    ("specs", "policy", "means"),
    [
        ([[100], [10], [10]], FirstCome(), {"turnaround": 110}),
        ([[100], [10], [10]], ShortestJob(), {"turnaround": 50}),
        ([[100], [10, 10], [10, 10]], ShortestJob(), {"turnaround": 310 / 3}),
        (
            [[100], [10, 10], [10, 10]],
            ShortestJob(preemptive=True),
            {"turnaround": 50, "response": 10 / 3},
        ),
        ([[5], [5], [5]], RoundRobin(), {"turnaround": 14, "response": 1}),
        ([[24], [3], [3]], RoundRobin(4), {"wait": 17 / 3}),
        ([[2, 50], [2, 5]], FirstCome(), {"turnaround": 2, "wait": 0}),
    ],
)
def test_textbook_results(specs, policy, means):
    result = simulate(jobs(*specs), policy)
    assert {name: getattr(result, f"mean_{name}") for name in means} == means


@pytest.mark.parametrize(
    ("specs", "policy", "order"),
    [
        ([[2], [1, 1]], RoundRobin(), [1, 2, 1]),
        ([[3], [2, 1]], ShortestJob(preemptive=True), [1, 1, 1, 2, 2]),
        ([[4], [1, 2], [2, 2]], ShortestJob(preemptive=True), [1, 1, 2, 3, 3, 1, 1]),
        ([[2], [2, 1, 5]], Priority(), [1, 2, 2, 1]),
    ],
)
def test_what_happens_at_an_arrival(specs, policy, order):
    trace = simulate(jobs(*specs), policy).trace
    assert trace.order == order
    assert [task.parent for task in trace.tasks] == [None] * len(specs)


def test_bad_jobs_are_refused():
    with pytest.raises(ValueError, match="length"):
        Job("a", 0)
    with pytest.raises(TypeError, match="arrival"):
        Job("a", 1, 0.5)
    with pytest.raises(TypeError, match="one or more"):
        simulate([], FirstCome())
    with pytest.raises(ValueError, match="the limit is 100,000"):
        simulate(jobs([10**9]), FirstCome())
    with pytest.raises(TypeError, match="cannot know how long"):
        Scheduler(ShortestJob()).spawn(idler(1))
