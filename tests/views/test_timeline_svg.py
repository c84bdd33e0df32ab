"""Without matplotlib, a timeline shows the same lanes as SVG."""

import re
import sys
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter
from small_tasks import failer, idler, scheduler_with

from coro import fork, kill, sleep, wait
from coro.observe import record
from coro.views import side_by_side, timeline
from coro.views.timeline import picture, png


@pytest.fixture
def without_matplotlib(monkeypatch):
    def call(function, *arguments, **options):
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "matplotlib", None)
            return function(*arguments, **options)

    return call


def parent():
    child = yield fork(sleep(9), name="child")
    yield sleep(2)
    yield kill(child)


RUNS = {
    "family": lambda: scheduler_with(parent(), failer(KeyError("jam"))),
    "deadlock": lambda: scheduler_with(wait(2), wait(1)),
    "long": lambda: scheduler_with(idler(40), sleep(0.25), sleep(0.7)),
}


def words(drawing):
    return [
        each.text for each in ElementTree.fromstring(drawing.svg).iter() if each.text
    ]


def boxes(drawing, kind):
    """The left, right and top of each bar of that kind, in pixels."""
    paths = ElementTree.fromstring(drawing.svg).findall(f"*[@class='{kind}']")
    found = re.findall(r"M(\S+) (\S+?)H(\S+?)v", "".join(p.get("d") for p in paths))
    return sorted((float(left), float(right), float(top)) for left, top, right in found)


@pytest.mark.parametrize("x", ["steps", "time"])
@pytest.mark.parametrize("run", RUNS)
def test_it_says_what_the_figure_says(without_matplotlib, run, x):
    trace = record(RUNS[run]())
    figure, drawing = timeline(trace, x=x), without_matplotlib(timeline, trace, x=x)
    [ax], [legend] = figure.axes, figure.legends
    said = [t.get_text() for t in (*ax.get_yticklabels(), *ax.texts, *legend.texts)]
    said += [ax.get_xlabel(), *ax.get_title("left").splitlines()]
    assert sorted(
        w for w in words(drawing) if not re.fullmatch(r"[\d.]+", w)
    ) == sorted(said)
    assert repr(drawing) == repr(figure)


@pytest.mark.parametrize("kind", ["running", "ready", "blocked"])
def test_its_bars_are_where_the_figure_has_them(without_matplotlib, kind):
    trace = record(RUNS["family"]())
    [ax], drawing = timeline(trace).axes, without_matplotlib(timeline, trace)
    [bars] = [each for each in ax.collections if each.get_gid() == kind]
    want = sorted((b.x0, b.x1) for b in (p.get_extents() for p in bars.get_paths()))
    origin, second, _ = boxes(drawing, "running")[0]
    got = [
        0.5 + (edge - origin) / (second - origin)
        for box in boxes(drawing, kind)
        for edge in box[:2]
    ]
    assert got == pytest.approx([edge for bar in want for edge in bar], abs=0.02)


def test_ticks_on_the_clock_are_round(without_matplotlib):
    drawing = without_matplotlib(timeline, scheduler_with(sleep(0.3)), x="time")
    assert words(drawing)[:7] == "0.00 0.05 0.10 0.15 0.20 0.25 0.30".split()


def test_side_by_side_shares_one_scale(without_matplotlib):
    drawing = without_matplotlib(side_by_side, {"short": idler(1), "long": idler(9)})
    first, also_first, *_ = boxes(drawing, "running")
    assert first[:2] == also_first[:2] and first[2] < also_first[2]
    assert words(drawing).count("step") == 1


def test_names_stay_text(without_matplotlib):
    scheduler = scheduler_with()
    for name in ("</text><script>", '"&amp;', "打印机", "bell\a\ud800"):
        scheduler.spawn(idler(0), name=name)
    drawing = without_matplotlib(timeline, scheduler)
    assert [w for w in words(drawing) if w.endswith(")")] == [
        *("</text><script> (1)", '"&amp; (2)', "打印机 (3)", "bell\ufffd\ufffd (4)")
    ]


def test_it_shows_itself_as_an_image_and_refuses_to_be_a_png(without_matplotlib):
    drawing = without_matplotlib(timeline, idler(2))
    data, _ = DisplayFormatter().format(drawing)
    assert data["text/plain"] == "<Timeline finished: 3 steps, 1 task>"
    assert f'src="{picture(drawing).address}"' in data["text/html"]
    assert picture(drawing).address.startswith("data:image/svg+xml;base64,")
    with pytest.raises(TypeError, match="needs matplotlib"):
        png(drawing)
