"""Lesson 07's menu and slider, clicked in JupyterLab."""

from lesson_code import read_lesson
from playwright.sync_api import expect

from coro.views.portable import WIDGET_VIEW

BROKEN = """
class Broken(Line):
    def pop(self):
        raise ValueError("<b>jammed</b>")

MENU["broken"] = lambda quantum: Broken()
"""


def test_the_controls_redraw_show_an_error_and_survive_saving(lab):
    code = [cell.source for cell in read_lesson("07").cells if cell.cell_type == "code"]
    end = code.index("controls(MENU, OFFICE)")
    lab.write("controls.ipynb", "\n\n".join([*code[:end], BROKEN]), code[end])
    notebook = lab.open("controls.ipynb")
    notebook.run_all()
    box = notebook.output(1)
    menu, slider = box.get_by_role("combobox"), box.get_by_role("slider")
    caption, picture = box.get_by_role("status"), box.get_by_alt_text("Timeline")
    expect(caption).to_have_text("Schedule: [1, 2, 3, 1, 2, 3, 1, 2, 1, 2, 1]")
    first = picture.get_attribute("src")

    track = box.locator(".noUi-base")
    size = track.bounding_box()
    track.click(position={"x": size["width"] * 2 / 5, "y": size["height"] / 2})
    expect(caption).to_have_text("Schedule: [1, 1, 1, 2, 2, 2, 3, 3, 1, 1, 2]")
    expect(picture).not_to_have_attribute("src", first)

    menu.select_option("priority")
    expect(caption).to_have_text("Schedule: [3, 3, 1, 2, 1, 2, 1, 2, 1, 2, 1]")
    expect(box.locator(".noUi-target[disabled]")).to_have_count(1)

    menu.select_option("broken")
    expect(caption).to_have_text("The policy failed with ValueError: <b>jammed</b>")
    expect(picture).to_have_count(0)

    menu.select_option("round robin")
    expect(slider).to_have_attribute("aria-valuenow", "3.0")
    expect(caption).to_have_text("Schedule: [1, 1, 1, 2, 2, 2, 3, 3, 1, 1, 2]")

    notebook.save()
    assert WIDGET_VIEW not in lab.read("controls.ipynb").cells[1].outputs[0].data
    assert notebook.errors == []
    notebook.close()
    reopened = lab.open("controls.ipynb").output(1)
    expect(reopened).to_contain_text("The controls need a running notebook")
    expect(reopened.get_by_alt_text("Timeline")).to_be_visible()
