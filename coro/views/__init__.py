"""Pictures of a trace: timelines, and steppers that go through it both ways."""

from typing import TYPE_CHECKING

from coro.observe.loading import on_demand
from coro.views.stepper.recorded import Stepper, save_html
from coro.views.timeline import side_by_side, timeline

if TYPE_CHECKING:
    from coro.views.stepper.manual import ManualStepper
else:
    __getattr__, __dir__ = on_demand(__name__, {".stepper.manual": ["ManualStepper"]})

__all__ = ["ManualStepper", "Stepper", "save_html", "side_by_side", "timeline"]
