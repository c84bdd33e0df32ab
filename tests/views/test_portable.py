import copy
import io
import logging
from base64 import b64decode
from types import SimpleNamespace

import ipywidgets
import numpy
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image
from programs import conveyor, countdown, ping_pong, stuck_dinner, trace_of

from coro import sleep
from coro.views import Stepper, timeline
from coro.views.portable import WIDGET_VIEW, PortableBox
from coro.views.save_hook import before_save
from coro.views.stepper.picture import picture
from coro.views.stepper.still import SKETCH
from coro.views.timeline import png

MANAGER = SimpleNamespace(log=logging.getLogger("server"))
FORM = {"text/plain": "a slider", "text/html": "<p>a slider</p>"}


def output_of(widget):
    data, metadata = DisplayFormatter().format(widget)
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def portable_slider():
    return PortableBox([ipywidgets.IntSlider()], static_form=lambda: FORM)


def test_a_portable_widget_displays_its_live_view_beside_its_static_form():
    box = portable_slider()
    data = output_of(box)["data"]
    assert data.pop(WIDGET_VIEW)["model_id"] == box.model_id
    assert data == FORM


def save(*outputs):
    cells = [{"cell_type": "markdown"}, {"outputs": list(outputs)}]
    model = {"type": "notebook", "content": {"cells": cells}}
    before_save(model=model, path="a.ipynb", contents_manager=MANAGER)


def test_saving_drops_our_live_views_and_leaves_other_widgets_alone():
    ours, theirs = output_of(portable_slider()), output_of(ipywidgets.IntSlider())
    printed = {"output_type": "stream", "name": "stdout", "text": "hello"}
    others = copy.deepcopy([theirs, printed])
    save(ours, theirs, printed)
    assert ours["data"] == FORM
    assert WIDGET_VIEW in theirs["data"]
    assert [theirs, printed] == others


def test_saving_any_other_file_changes_nothing():
    model = {"type": "file", "content": "cells"}
    before_save(model=model, path="notes.txt", contents_manager=MANAGER)
    assert model == {"type": "file", "content": "cells"}


@pytest.mark.parametrize(
    "make",
    [
        ping_pong,
        lambda: countdown(3),
        lambda: trace_of(sleep(numpy.float32(2)), sleep(1)),
    ],
)
def test_a_saved_stepper_has_a_picture_and_is_the_same_each_time(make):
    first, second = output_of(Stepper(make())), output_of(Stepper(make()))
    save(first)
    picture.cache_clear()
    save(second)
    assert first == second
    data = first["data"]
    assert set(data) == {"text/plain", "text/html", "image/png"}
    assert f'src="data:image/png;base64,{data["image/png"]}"' in data["text/html"]
    image = Image.open(io.BytesIO(b64decode(data["image/png"])))
    darkest, _ = image.convert("L").getextrema()
    assert darkest < 100


@pytest.mark.parametrize("make", [conveyor, stuck_dinner])
def test_the_picture_is_the_timeline_of_the_run(make):
    save(output := output_of(Stepper(make())))
    assert b64decode(output["data"]["image/png"]) == png(timeline(make()))


def test_saving_again_draws_nothing_again():
    live = output_of(Stepper(ping_pong()))
    save(saved := copy.deepcopy(live))
    drawn = picture.cache_info().misses
    save(live, again := copy.deepcopy(saved))
    assert picture.cache_info().misses == drawn
    assert live == again == saved


def test_a_picture_that_cannot_be_drawn_costs_only_itself(caplog):
    spoilt, sound = output_of(Stepper(ping_pong())), output_of(Stepper(ping_pong()))
    spoilt["data"][SKETCH] = "{}"
    save(spoilt, sound)
    assert set(spoilt["data"]) == {"text/plain", "text/html"}
    assert set(sound["data"]) == {"text/plain", "text/html", "image/png"}
    assert "saved without its picture" in caplog.text
