"""Questions on policies, made from a seed and marked by `simulate`."""

import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import isclose
from statistics import fmean
from typing import Literal, NamedTuple

from coro import FirstCome, Policy, Priority, RoundRobin
from coro.observe import Job, ShortestJob, Simulation, simulate
from coro.observe.messages import say, together

Ask = Literal["order", "turnaround"]
NAMES = "ABC"


class Rule(NamedTuple):
    """A policy, and all that the learner must know to play it by hand."""

    policy: Callable[[], Policy]

    @property
    def name(self) -> str:
        return _words()[RULES.index(self)][0]

    @property
    def text(self) -> str:
        return _words()[RULES.index(self)][1]

    @property
    def has_priorities(self) -> bool:
        return self.policy is Priority


RULES = (
    Rule(FirstCome),
    Rule(partial(RoundRobin, 1)),
    Rule(partial(RoundRobin, 2)),
    Rule(Priority),
    Rule(ShortestJob),
    Rule(partial(ShortestJob, preemptive=True)),
)


def _words() -> list[tuple[str, str]]:
    """The name and the text of each of the rules."""
    tie = say("A job that arrives queues ahead of one whose turn ends at that moment.")
    one = say("A job runs for one unit, then goes to the back of the queue.")
    two = say("A job runs for up to two units, then goes to the back of the queue.")
    highest = say(
        "Before each unit, the job with the highest priority is picked from those "
        "that have arrived."
    )
    shortest = say("When a job ends, the shortest that has arrived runs to its end.")
    least = say(
        "Before each unit, the job with the least work left is picked from those that "
        "have arrived. In a tie the running job goes on, or else the one that has "
        "been in the queue longest."
    )
    return [
        (say("first come"), say("Jobs run to their end, in order of arrival.")),
        (say("round robin with a quantum of {n}", n=1), together(one, tie)),
        (say("round robin with a quantum of {n}", n=2), together(two, tie)),
        (say("priority"), highest),
        (say("shortest job first"), shortest),
        (say("pre-emptive shortest job"), least),
    ]


class Unreadable(ValueError):
    """A reply that is neither right nor wrong. The message says what to type."""


@dataclass(frozen=True)
class Drill:
    """Some jobs, a policy, and one thing to work out."""

    jobs: tuple[Job, ...]
    rule: Rule
    ask: Ask

    @cached_property
    def run(self) -> Simulation:
        return simulate(self.jobs, self.rule.policy())

    @property
    def order(self) -> str:
        """The name of the job that runs in each unit of time."""
        names = {task.id: task.name for task in self.run.trace.tasks}
        return "".join(names[id] for id in self.run.trace.order)

    @property
    def question(self) -> str:
        if self.ask == "order":
            return say(
                "Which job runs in each unit of time? Type one letter for each of the "
                "{n} units, in the form `AAB…`.",
                n=len(self.order),
            )
        return say(
            "A job's turnaround is the time from its arrival to its end. What is the "
            "mean turnaround, to one decimal place?"
        )

    @property
    def working(self) -> str:
        """The right answer, and how it comes about."""
        order = say("The order is `{order}`.", order=self.order)
        if self.ask == "order":
            return order
        terms = " + ".join(f"({self._end(j)} − {j.arrival})" for j in self.jobs)
        mean = round(self.run.mean_turnaround, 1)
        how = together(order, say("Take each end minus its arrival:"))
        return f"{how}\n\n({terms}) / 3 = {mean:g}"

    def mark(self, reply: str) -> str | None:
        """What is wrong with the reply, or None if it is right."""
        if self.ask == "order":
            return self._mark_order(re.sub(r"[\s,，>→-]", "", reply).upper())
        return self._mark_mean(_as_number(reply))

    def _end(self, job: Job) -> int:
        return self.order.rindex(job.name) + 1

    def _others(self) -> list["Drill"]:
        shown = [r for r in RULES if not r.has_priorities]
        return [Drill(self.jobs, r, self.ask) for r in shown if r is not self.rule]

    def _mark_order(self, reply: str) -> str | None:
        right = self.order
        if not reply or set(reply) - set(NAMES):
            raise Unreadable(say("Type only the letters `A`, `B` and `C`."))
        if reply == right:
            return None
        for job in self.jobs:
            if reply.count(job.name) != job.length:
                raise Unreadable(
                    say(
                        "`{job}` has length {length}, so your answer needs that many "
                        "of its letter. It has {n}.",
                        job=job.name,
                        length=job.length,
                        n=reply.count(job.name),
                    )
                )
        time = next(t for t, name in enumerate(reply) if name != right[t])
        found = say(
            "At time {time}, `{right}` runs, not `{yours}`.",
            time=time,
            right=right[time],
            yours=reply[time],
        )
        if (arrival := self.jobs[NAMES.index(reply[time])].arrival) > time:
            late = say(
                "`{job}` does not arrive until time {time}.",
                job=reply[time],
                time=arrival,
            )
            return together(found, late)
        for other in self._others():
            if other.order == reply:
                whose = say("Your order is the one for {rule}.", rule=other.rule.name)
                return together(found, whose)
        return found

    def _mark_mean(self, reply: float) -> str | None:
        mean = self.run.mean_turnaround
        if _stands_for(reply, mean):
            return None
        if _stands_for(reply, mean * len(self.jobs)):
            return say("That is the sum. Divide by the number of jobs.")
        if _stands_for(reply, fmean(map(self._end, self.jobs))):
            return say("That counts from time 0. Count from each job's own arrival.")
        if _stands_for(reply, self.run.mean_wait):
            return say("That is the mean wait. Add the time spent running.")
        if _stands_for(reply, self.run.mean_response):
            return say("That is the mean time to a job's first step. Count to its end.")
        for other in self._others():
            if _stands_for(reply, other.run.mean_turnaround):
                return say("That is the mean for {rule}.", rule=other.rule.name)
        if reply == int(mean * 10) / 10:
            return say(
                "Nearly. Round the last digit, instead of cutting the number off."
            )
        return say(
            "Write out the order first, then read off the time when each job ends."
        )


def _as_number(reply: str) -> float:
    text = re.sub(r"\s*/\s*", "/", reply.strip()).replace(",", ".")
    if re.fullmatch(r"[\d./]{1,20}", text):
        with suppress(ValueError, ZeroDivisionError):
            return float(Fraction(text))
    raise Unreadable(say("Type a number, such as `4.3` or `13/3`."))


def _stands_for(reply: float, value: float) -> bool:
    """Whether `reply` is `value` rounded to one place or more, or cut after two."""
    rounded = [round(value, places) for places in range(1, 10)]
    cut = [int(value * 10**places) / 10**places for places in range(2, 10)]
    return any(isclose(reply, each) for each in rounded + cut)


def drill(seed: int | str, number: int, ask: Ask | None = None) -> Drill:
    """Question `number`, from 1. Each run of six has every policy once."""
    cycle, place = divmod(number - 1, len(RULES))
    rules = list(RULES)
    if cycle:  # The first six go from the simplest policy to the hardest.
        random.Random(f"{seed} cycle {cycle}").shuffle(rules)
    rule, dice = rules[place], random.Random(f"{seed} question {number}")
    ask = ask or ("order", "turnaround")[(place + cycle) % 2]
    while True:
        lengths, priorities = dice.sample(range(1, 6), 3), dice.sample(range(1, 4), 3)
        arrivals = [0, *sorted(dice.sample(range(1, 5), 2))]
        if not rule.has_priorities:
            priorities = [0, 0, 0]
        jobs = tuple(map(Job, NAMES, lengths, arrivals, priorities))
        # With no idle time, a letter's place in the order is the time at which it runs.
        if arrivals[1] > lengths[0] or arrivals[2] > lengths[0] + lengths[1]:
            continue
        made = Drill(jobs, rule, ask)
        if rule is RULES[0] or made.order != Drill(jobs, RULES[0], ask).order:
            return made
