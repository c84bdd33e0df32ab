"""The exported site with a screen reader, with a keyboard alone, and on paper."""

import re

import pytest
from lesson_code import LESSONS, read_lesson
from playwright.sync_api import expect
from readers import PAPER, cut_off, put_on_paper, serious, tab_to
from workbench import View

UNFOLD = "all => all.forEach(fold => { fold.name = ''; fold.open = true })"


def test_axe_finds_nothing_serious_on_any_page(exported, page):
    patterns = ["*.html", "docs/*.html", "zh/index.html", "zh/06_*.html"]
    paths = [path for pattern in patterns for path in exported.glob(pattern)]
    assert len(paths) > len(LESSONS)
    laptop, found = page.viewport_size, {}
    for path in paths:
        page.set_viewport_size(laptop)
        page.goto(path.as_uri())
        page.locator("details").evaluate_all(UNFOLD)
        for stepper in page.locator(".stepper").all():
            stepper.press("End")
            stepper.press("ArrowLeft")
        found[path] = serious(page)
        page.set_viewport_size({"width": 360, "height": 740})
        found[path] += serious(page, runOnly=["scrollable-region-focusable"])
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_each_timeline_of_a_lesson_has_words_of_its_own(exported, page):
    page.goto((exported / "07_policies.html").as_uri())
    words = page.locator(".plot > img").evaluate_all("all => all.map(i => i.alt)")
    assert len(set(words)) == len(words) > 3
    assert all(" runs in step" in each for each in words)


def test_a_lesson_is_done_by_keyboard(exported, page):
    page.goto((exported / "13_races.html").as_uri())
    press = page.keyboard.press

    choice = page.locator(".coro-choices details").first
    tab_to(choice.locator("summary"), most=60)
    press("Enter")
    expect(choice.locator(".coro-card")).to_be_visible()

    tab_to(page.locator(".coro-manual summary"))
    press("Enter")
    view = View(page.locator(".coro-manual .coro-stepper"))
    tab_to(view.button("Step"))
    press("Enter")
    press("ArrowRight")
    view.is_at(2)

    for name in "Hint 1", "Solution":
        fold = page.locator(".help details", has_text=name).first
        tab_to(fold.locator("summary"))
        press("Space")
        expect(fold).to_have_attribute("open", "")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_on_paper_each_stepper_is_whole_and_at_its_step(exported, page, path):
    page.goto((exported / f"{path.stem}.html").as_uri())
    put_on_paper(page)
    assert cut_off(page.locator("article")) == []
    expect(page.get_by_role("button")).to_have_count(0)

    cells = read_lesson(path.stem[:2]).cells
    stated = re.findall(r"print-step-(\d+)", str([cell.metadata for cell in cells]))
    counters = page.locator("[data-coro-tags*=print-step] .counter").all_inner_texts()
    assert [counter.split()[1] for counter in counters] == stated
    for stepper in page.locator(".stepper").all():
        assert 100 < stepper.bounding_box()["height"] <= PAPER["height"]
        expect(stepper.locator(".counter")).not_to_contain_text("Step 0")
