"""What happened in a run, as data. Observing never changes the run."""

from coro.observe.exploring import Exploration, explore
from coro.observe.jobs import Job, ShortestJob, Simulation, simulate
from coro.observe.playthrough import Playthrough, replay
from coro.observe.recorder import Recorder
from coro.observe.recording import record
from coro.observe.sources import as_trace
from coro.observe.trace import Step, Trace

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
