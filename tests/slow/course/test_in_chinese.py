"""A learner who reads no English, in an installed course and in the browser edition."""

import re

import pytest
from lab import PROJECTOR, Lab, Notebook
from playwright.sync_api import expect
from slides import faults, measure
from test_coming_back import LESSON, START, in_front, index_of, write

from coro.course import lookup

WRONG = lookup("round_robin").code.replace("popleft()", "pop()")
ENGLISH_WORDS = re.compile(r"[A-Za-z]+ [a-z]+")


def answer_wrongly(notebook):
    """No cell above has run, so catching up must set the kernel's language."""
    index = write(notebook, "round_robin", WRONG)
    notebook.run(index)
    notebook.run(index + 1)
    verdict = notebook.output(index + 1).locator(".coro-card")
    expect(verdict).to_contain_text("round_robin：还不对")
    expect(verdict).to_contain_text("pop() 取的是最后一个")
    expect(verdict).not_to_contain_text(ENGLISH_WORDS)
    expect(notebook.page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(notebook.page.get_by_role("menuitem", name="运行")).to_be_visible()


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    start = [*START, "--language", "zh"]
    with Lab(browser, tmp_path_factory.mktemp("lab"), start) as lab:
        yield lab


def test_installed_a_wrong_answer_and_the_review_are_in_chinese(lab):
    notebook = lab.open(LESSON)
    answer_wrongly(notebook)
    index = index_of(notebook, 'quiz("a_long_step")')
    notebook.run(index)
    notebook.output(index).locator("details", has_text="✗").first.click()
    notebook.page.get_by_role("button", name="进度").click()
    notebook.page.get_by_role("button", name="复习答错的题").click()
    in_front(notebook, "review.ipynb")
    expect(notebook.shown(".jp-OutputArea")).to_contain_text("06 · 调度器")
    assert notebook.errors == []


def test_the_slides_of_a_lesson_fit(lab):
    notebook = lab.open("00_start.ipynb", size=PROJECTOR)
    notebook.run_all()
    assert faults(measure(notebook, "zh")) == {}


def test_in_the_browser_work_changes_language_as_the_docs_say(visitor, host, tmp_path):
    english = visitor.open(LESSON)
    index = write(english, "round_robin", WRONG)
    with english.page.expect_download() as download:
        english.page.get_by_role("button", name="Download my work").click()
    download.value.save_as(work := tmp_path / "coro-work.zip")
    assert [path for path, _ in host.served if re.search(r"\bzh[/_]", path)] == []
    english.page.close()

    page = visitor.context.new_page()
    page.goto(f"{host.url}zh/06_scheduler.html")
    link = page.get_by_role("link", name="在线运行")
    notebook = Notebook(page, link.evaluate("link => link.href"))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="导入作业").click()
    chooser.value.set_files(work)
    expect(page.locator(".coro-note")).to_contain_text(LESSON)

    page.reload()
    page.get_by_role("button", name="更新", exact=True).click()
    page.locator(".coro-update").get_by_role("button").click()
    in_front(notebook, LESSON)
    cells = notebook.contents.cells
    assert cells[0].source.startswith("# 06 · 调度器") and cells[index].source == WRONG
    answer_wrongly(notebook)
