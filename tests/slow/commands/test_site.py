"""Every page of the exported course, opened from disk with the network blocked."""

import gzip
import re
import sys
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from lab import LAPTOP, new_page
from lesson_code import LESSONS, ROOT, read_lesson
from playwright.sync_api import expect

from coro.commands.layout import HANDOUTS
from coro.course import lookup
from coro.course.catalog import lookup_task
from coro.course.notebooks import exercise_cells, names_in, stage_cells

PHONE = {"width": 360, "height": 740}
LESSON_PAGES = [f"{path.stem}.html" for path in LESSONS]
HANDOUT_PAGES = [f"docs/{name.replace('.md', '.html')}" for name in HANDOUTS]
PAGES = ["index.html", *LESSON_PAGES, *HANDOUT_PAGES]
CHINESE_PAGES = [f"zh/{name}" for name in PAGES]


@pytest.fixture(scope="module")
def site(exported):
    return exported


@pytest.fixture
def page(site, browser):
    """A page that fails its test if it logs an error or asks for anything but pages."""
    page = new_page(browser, LAPTOP, offline=True)
    faults = []
    pages = {site / name for name in PAGES + CHINESE_PAGES}
    page.on("request", lambda r: file_at(r.url) in pages or faults.append(r.url))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", faults.append)
    yield page
    page.context.close()
    assert faults == []


def file_at(url):
    return Path(url2pathname(urlsplit(url).path))


@cache
def ids_in(path):
    return {
        tag["id"] for tag in BeautifulSoup(path.read_bytes(), "html.parser")(id=True)
    }


def test_the_site_is_these_pages_and_names_no_folder_of_this_machine(site):
    found = [path for path in site.rglob("*") if path.is_file()]
    outside = {path for path in found if "live" not in path.relative_to(site).parts}
    wheel = f"coro_course-{version('coro-course')}-py3-none-any.whl"
    others = [".nojekyll", "zh/.nojekyll", "serve.py", wheel, f"zh/{wheel}"]
    assert outside == {site / name for name in PAGES + CHINESE_PAGES + others}
    for path in found:
        text = path.read_text("utf-8", "replace")
        marks = [f"{ROOT}/", f"{sys.prefix}/", f"{sys.base_prefix}/", "ipykernel_"]
        assert [mark for mark in marks if mark in text] == [], path.name


@pytest.mark.parametrize("name", PAGES + CHINESE_PAGES[::4])
def test_a_page_has_no_dead_link_or_picture_and_fits_a_phone(site, page, name):
    page.goto((site / name).as_uri())
    links = page.locator("a[href]").evaluate_all("links => links.map(a => a.href)")
    assert len(links) > len(LESSONS)
    for link in links:
        if not link.startswith("https://"):
            assert file_at(link).is_file(), link
            fragment = unquote(urlsplit(link).fragment)
            assert not fragment or fragment in ids_in(file_at(link)), link
    assert page.locator("img").evaluate_all("all => all.every(i => i.naturalWidth)")

    page.set_viewport_size(PHONE)
    page.locator("details").evaluate_all("all => all.forEach(d => d.open = true)")
    expect(page.locator("html")).to_have_js_property("scrollWidth", PHONE["width"])


def test_each_page_names_its_language_and_leads_to_the_other(site):
    for pair in zip(PAGES, CHINESE_PAGES, strict=True):
        for name, other, tag in (*pair, "en"), (*pair[::-1], "zh-CN"):
            html = (site / name).read_text("utf-8")
            assert f'<html lang="{tag}">' in html
            (address,) = re.findall(r'class="language"[^>]* href="(.*?)"', html)
            assert (site / name).parent.joinpath(address).samefile(site / other)
    assert "由模型翻译" in (site / "zh/index.html").read_text("utf-8")


def test_the_english_browser_edition_holds_no_translation(site):
    assert [*site.glob("live/api/translations/zh*")] == []
    course = gzip.decompress((site / "live/python/course.bin").read_bytes())
    names = ZipFile(BytesIO(course)).namelist()
    assert "coro/languages/texts.py" in names
    assert [name for name in names if name.endswith(".po")] == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("name", ["docs/sheet.html", "zh/docs/sheet.html"])
def test_the_sheet_prints_on_one_side(site, page, name, paper):
    page.goto((site / name).as_uri())
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_next_leads_through_the_course_and_previous_back(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Start the course").click()
    for way, names in [("next", LESSON_PAGES[1:]), ("prev", LESSON_PAGES[-2::-1])]:
        for name in names:
            page.locator(f"a[rel={way}]").click()
            page.wait_for_url(f"**/{name}")
        expect(page.locator(f"a[rel={way}]")).to_have_count(0)
    page.get_by_text("Contents", exact=True).click()
    page.get_by_role("link", name="Glossary", exact=True).click()
    expect(page.locator("h1")).to_have_text("Glossary")


@pytest.mark.parametrize("name", LESSON_PAGES)
def test_steppers_step_and_help_folds_open(site, page, name):
    lesson = read_lesson(name[:2])
    page.goto((site / name).as_uri())

    results = [
        o for cell in lesson.cells for o in cell.get("outputs", ()) if "data" in o
    ]
    recorded = [
        o
        for o in results
        if o.data["text/plain"].startswith(("Stepper:", "ManualStepper"))
    ]
    for fold in page.locator("details:has(.coro-stepper) > summary").all():
        fold.click()
    steppers = page.locator(".coro-stepper").all()
    assert len(steppers) >= len(recorded)
    for stepper in steppers:
        sentence = stepper.locator(".sentence")
        before = sentence.text_content()
        stepper.get_by_role("button", name="Step", exact=True).click()
        expect(sentence).not_to_have_text(before)
        stepper.get_by_role("button", name="Back", exact=True).click()
        expect(sentence).to_have_text(before)

    exercises = [lookup(name) for name, _ in exercise_cells(lesson)]
    # Of a project's stages, only the last shows the solution.
    exercises += [lookup_task(name) for name, _ in stage_cells(lesson)][-1:]
    helps = page.locator(".help", has=page.get_by_text("Solution", exact=True))
    for exercise, help in zip(exercises, helps.all(), strict=True):
        expect(help.locator("details")).to_have_count(len(exercise.hints) + 1)
        code = help.locator("details .highlight")
        expect(code).to_be_hidden()
        help.get_by_text("Solution", exact=True).click()
        assert code.inner_text().strip() == exercise.code.strip()

    for cell in lesson.cells:
        for quiz in names_in(cell, "quiz"):
            shown = page.locator(".cell", has_text=f'quiz("{quiz}"').locator(".shown")
            closed = shown.inner_text()
            shown.locator("summary").first.click()
            assert len(shown.inner_text()) > len(closed)


@pytest.mark.parametrize("name", LESSON_PAGES)
def test_no_page_asks_for_what_can_be_done_only_in_jupyter(site, name):
    page = BeautifulSoup((site / name).read_bytes(), "html.parser").article
    prose = " ".join(part.get_text() for part in page.select(":scope > .prose"))
    orders = r"\+Enter|▸|toolbar|hint\(|new cell|[Rr]un (?:the|this|that|both|its) cell"
    assert re.findall(orders, prose) == []
    printed = " ".join(part.get_text() for part in page.select(".printed"))
    assert re.findall(r"http://127\.0\.0\.1:\d+", printed) == []
