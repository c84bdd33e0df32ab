import dataclasses
import warnings

import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from small_tasks import failer, idler, scheduler_with

from coro import fork, kill, sleep, wait
from coro.observe import record
from coro.views import side_by_side, timeline
from coro.views.timeline import png
from coro.views.timeline.chart import chart_of
from coro.views.timeline.figure import as_typed
from coro.views.timeline.layout import lay_out


def family():
    def parent():
        child = yield fork(sleep(9), name="child")
        yield
        yield kill(child)

    return record(scheduler_with(parent(), failer(KeyError("jam"))))


def texts(artists):
    return [each.get_text() for each in artists]


def test_each_step_is_a_span_and_the_rest_of_a_life_is_ready_or_blocked():
    layout = lay_out(family(), "steps")
    child = {k: [s[1:] for s in v if s[0] == 3] for k, v in layout.spans.items()}
    assert child == {
        "ready": [(1.5, 2.5)],
        "running": [(2.5, 3.5), (5.5, 6.5)],
        "blocked": [(3.5, 5.5)],
    }
    assert layout.arrows == {"fork": [(1, 3, 1.5)], "kill": [(1, 3, 5.5)]}
    assert layout.marks["killed"] == [(3, 6.5, "")]


def test_on_the_clock_overlapping_waits_overlap():
    layout = lay_out(record(scheduler_with(sleep(10), sleep(4))), "time")
    assert sorted(layout.spans["blocked"]) == [(1, 0, 10), (2, 0, 4)]


def test_lanes_are_labelled_the_legend_fits_and_a_failure_comes_first():
    figure = timeline(family())
    [ax], [legend] = figure.axes, figure.legends
    assert texts(ax.get_yticklabels()) == ["parent (1)", "failer (2)", "child (3)"]
    assert texts(legend.texts) == [
        *("running", "ready", "blocked", "system call"),
        *("done", "killed", "failed", "fork", "kill"),
    ]
    assert ax.get_title("left") == "Failed: failer (task 2) raised KeyError: 'jam'"
    figure.draw_without_rendering()
    assert legend.get_window_extent().width < figure.bbox.width


def test_a_deadlock_says_who_waits_and_shows_the_waits():
    [ax] = timeline(scheduler_with(wait(2), wait(1))).axes
    assert "(task 2) waits for wait (task 1)" in ax.get_title("left")
    [blocked] = [each for each in ax.collections if each.get_gid() == "blocked"]
    assert len(blocked.get_paths()) == 2


def test_it_shows_itself_as_one_picture_and_repeatable_text():
    data, _ = DisplayFormatter().format(timeline(idler(2)))
    assert data["text/plain"] == "<Timeline finished: 3 steps, 1 task>"
    assert data["image/png"] == png(timeline(idler(2)))


def test_names_show_as_typed():
    names = [r"a$\b$", "<b>x</b>", "_private", "😀"]
    if len(as_typed()["family"]) > 1:
        names.append("打印机")
    scheduler = scheduler_with()
    for name in names:
        scheduler.spawn(failer(ValueError(name)), name=name)
    figure = timeline(scheduler)
    with warnings.catch_warnings(action="error"):
        figure.draw_without_rendering()
    labels = texts(figure.axes[0].get_yticklabels())
    assert labels == [f"{name} ({id})" for id, name in enumerate(names, start=1)]


def test_it_draws_on_the_axes_that_it_is_given():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert timeline(idler(1), right) is figure
    assert (len(left.collections), len(right.collections)) == (0, 1)


def test_side_by_side_shares_one_scale():
    runs = {"short": idler(1), "$long$": idler(9)}
    short, long = side_by_side(runs).axes
    assert short.get_xlim() == long.get_xlim()
    assert long.get_title("left") == "$long$"


def test_a_window_shows_part_of_a_long_run():
    trace = record(scheduler_with(idler(999), idler(999)))
    assert "window=" in timeline(trace).axes[0].get_xlabel()
    [ax] = timeline(trace, window=(101, 104)).axes
    assert list(ax.get_xticks()) == [101, 102, 103, 104]


def test_arrows_that_are_too_many_are_left_out_and_the_axis_says_so():
    layout = lay_out(family(), "steps")
    chart = chart_of(layout._replace(arrows={"kill": layout.arrows["kill"] * 301}))
    assert (chart.arrows, chart.axis) == ({}, "step (too many arrows to draw)")


def test_limits_are_stated():
    [ax] = timeline(scheduler_with(*(idler(0) for _ in range(150)))).axes
    assert "the first 100 of 150 tasks" in ax.get_xlabel()
    trace = family()
    with pytest.raises(ValueError, match="can show 100,000 steps"):
        timeline(dataclasses.replace(trace, steps=trace.steps[:1] * 100_001))


@pytest.mark.parametrize(
    "options",
    [{"x": "clock"}, {"window": 5}, {"window": (3, 1)}, {"window": (3, float("inf"))}],
)
def test_a_bad_option_is_refused_before_the_source_is_used_up(options):
    generator = idler(1)
    with pytest.raises(ValueError, match=next(iter(options))):
        timeline(generator, **options)
    assert list(generator) == [None]
