"""Pictures of a trace: timelines, and steppers that go through it both ways."""

from coro.views.stepper.manual import ManualStepper
from coro.views.stepper.recorded import Stepper, save_html
from coro.views.timeline import side_by_side, timeline

__all__ = ["ManualStepper", "Stepper", "save_html", "side_by_side", "timeline"]
