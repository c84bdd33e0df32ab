"""What happened in a run, as data. Observing never changes the run."""

from typing import TYPE_CHECKING

from coro.observe.loading import on_demand
from coro.observe.on_scheduler.recorder import record
from coro.observe.sources import as_trace
from coro.observe.trace import Step, Trace
from coro.observe.watching.recorder import Recorder

if TYPE_CHECKING:
    from coro.observe.schedules.exploration import Exploration, explore
    from coro.observe.schedules.jobs import Job, ShortestJob, Simulation, simulate
    from coro.observe.schedules.playthrough import Playthrough, replay
else:
    __getattr__, __dir__ = on_demand(
        __name__,
        {
            ".schedules.exploration": ["Exploration", "explore"],
            ".schedules.jobs": ["Job", "ShortestJob", "Simulation", "simulate"],
            ".schedules.playthrough": ["Playthrough", "replay"],
        },
    )

__all__ = [
    "Exploration",
    "Job",
    "Playthrough",
    "Recorder",
    "ShortestJob",
    "Simulation",
    "Step",
    "Trace",
    "as_trace",
    "explore",
    "record",
    "replay",
    "simulate",
]
