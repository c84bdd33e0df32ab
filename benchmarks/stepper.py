"""From click to paint in real JupyterLab: the stepper beside a matplotlib redraw.

python benchmarks/stepper.py
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Locator

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

from lab import Lab, chromium

PROGRAM = """\
import ipywidgets
from coro import Scheduler
from coro.observe import record
from coro.views import Stepper, timeline
from coro.views.timeline import png

def worker(number):
    for turn in range(99):
        print(number, turn)
        yield turn

scheduler = Scheduler()
for number in range(100):
    scheduler.spawn(worker(number))
trace = record(scheduler)
assert (len(trace.steps), len(trace.tasks)) == (10_000, 100)"""

REDRAW = """\
button, image = ipywidgets.Button(description="Redraw"), ipywidgets.Image()
steps = iter(range(5_000, 10_000))

def redraw(_):
    step = next(steps)
    image.value = png(timeline(trace, window=(step - 99, step)))

button.on_click(redraw)
ipywidgets.VBox([button, image])"""

# A click comes at the start of a frame, so that no time is spent in waiting for one.
# A message that is posted during a frame arrives once that frame has been painted.
MEASURE = """async (output, [action, times]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const painted = () => new Promise((done) => {
        const channel = new MessageChannel();
        channel.port1.onmessage = done;
        channel.port2.postMessage(null);
    });
    const shadow = output.querySelector(".coro-stepper")?.shadowRoot;
    const actions = {
        step: () => shadow.querySelector("button.primary").click(),
        jump(turn) {
            const slider = shadow.querySelector("input");
            slider.value = (turn * 3_571) % 10_000;
            slider.dispatchEvent(new Event("input"));
        },
        async redraw() {
            const image = output.querySelector("img");
            const loaded = new Promise((done) => (image.onload = done));
            output.querySelector("button").click();
            await loaded;
            await frame();
        },
    };
    const milliseconds = [];
    for (let turn = 1; turn <= times; turn++) {
        await new Promise((done) => setTimeout(done, 50));
        await frame();
        const start = performance.now();
        await actions[action](turn);
        await painted();
        milliseconds.push(performance.now() - start);
    }
    return milliseconds;
}"""


class Timing(NamedTuple):
    waits: list[float]  # from each click to its paint, in milliseconds
    work: float  # the page's own CPU time for each, which other programs hardly affect


def time_of(output: Locator, action: str, times: int) -> Timing:
    tools = output.page.context.new_cdp_session(output.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds_worked() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    before = seconds_worked()
    waits = output.evaluate(MEASURE, [action, times])
    return Timing(waits, 1000 * (seconds_worked() - before) / times)


def measure() -> dict[str, Timing]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        chromium() as browser,
        Lab(browser, Path(scratch)) as lab,
    ):
        lab.write("speed.ipynb", PROGRAM, "Stepper(trace, index=5_000)", REDRAW)
        notebook = lab.open("speed.ipynb")
        notebook.run_all()
        stepper = notebook.output(1)
        stepper.locator(".stepper").scroll_into_view_if_needed()
        times = {
            "Step": time_of(stepper, "step", 100),
            "A jump on the slider": time_of(stepper, "jump", 100),
        }
        plot = notebook.output(2)
        plot.get_by_role("button", name="Redraw").scroll_into_view_if_needed()
        return times | {"matplotlib redraw": time_of(plot, "redraw", 10)}


def main() -> None:
    times = measure()
    redraw = statistics.median(times["matplotlib redraw"].waits)
    print("| 10,000 steps, 100 tasks | Median | 95th percentile | Of a redraw | CPU |")
    print("|---|---|---|---|---|")
    for name, (each, work) in times.items():
        median = statistics.median(each)
        slow = statistics.quantiles(each, n=20, method="inclusive")[-1]
        figures = f"{median:.1f} ms | {slow:.1f} ms | {median / redraw:.3f}"
        print(f"| {name} | {figures} | {work:.1f} ms |")


if __name__ == "__main__":
    main()
