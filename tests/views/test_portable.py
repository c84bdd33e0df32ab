import copy

import ipywidgets
from IPython.core.formatters import DisplayFormatter

from coro.views.portable import WIDGET_VIEW, PortableBox
from coro.views.save_hook import before_save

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


def test_saving_drops_our_live_views_and_leaves_other_widgets_alone():
    ours, theirs = output_of(portable_slider()), output_of(ipywidgets.IntSlider())
    printed = {"output_type": "stream", "name": "stdout", "text": "hello"}
    others = copy.deepcopy([theirs, printed])
    cells = [{"cell_type": "markdown"}, {"outputs": [ours, theirs, printed]}]
    before_save(model={"type": "notebook", "content": {"cells": cells}}, path="a.ipynb")
    assert ours["data"] == FORM
    assert WIDGET_VIEW in theirs["data"]
    assert [theirs, printed] == others


def test_saving_any_other_file_changes_nothing():
    model = {"type": "file", "content": "cells"}
    before_save(model=model, path="notes.txt")
    assert model == {"type": "file", "content": "cells"}
