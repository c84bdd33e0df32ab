"""In the browser edition, work outlives the page, and can be carried to another."""

import io
import json
import shutil
import zipfile

from lab import PANEL
from learner import Learner
from live import Host, Visitor
from old_folders import older_course
from playwright.sync_api import expect
from workbench import View

from coro.commands.cli import main
from coro.commands.live.edition import listing
from coro.commands.live.trees import files_in
from coro.commands.material import read_course
from coro.course import lookup

LESSON = "02_iterators.ipynb"
CONTENTS = "jupyterapp.serviceManager.contents"
FULL = """() => {
    const put = IDBObjectStore.prototype.put;
    window.makeRoom = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
        throw new DOMException("No room", "QuotaExceededError");
    };
}"""

SAVE_LATE = f"""() => {{
    const address = {CONTENTS}.getDownloadUrl.bind({CONTENTS});
    jupyterapp.commands.isToggled = () => false;
    {CONTENTS}.getDownloadUrl = async path => {{
        if (path.startsWith("20_")) await {PANEL}.context.save();
        return address(path);
    }};
}}"""

BLOCKED = """{
    const refuse = () => { throw new DOMException("Denied", "SecurityError") };
    Object.defineProperty(window, "localStorage", {get: refuse});
    IDBFactory.prototype.open = refuse;
}"""


def show(visitor, name=LESSON):
    """Open a notebook without a kernel, which takes long to start."""
    page = visitor.context.new_page()
    page.goto(visitor.address("docs/glossary.md"))
    page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")
    bring_up(page, name)
    return page


def bring_up(page, name):
    page.evaluate(
        """async path => {
            await jupyterapp.restored;
            const kernelPreference = {shouldStart: false, canStart: false};
            const args = {path, kernelPreference};
            const panel = await jupyterapp.commands.execute("docmanager:open", args);
            await panel.context.ready;
        }""",
        name,
    )
    page.wait_for_function(f"name => {PANEL}?.context?.path === name", arg=name)


def first_cell(page):
    return page.evaluate(f"{PANEL}.model.cells.get(0).sharedModel.source")


def edit(page, text):
    page.evaluate(f"s => {PANEL}.model.cells.get(0).sharedModel.setSource(s)", text)


def settled(page):
    page.wait_for_function(f"!{PANEL}.model.dirty")


def stored(page, name):
    return page.evaluate(
        f"async name => (await fetch(await {CONTENTS}.getDownloadUrl(name))).json()",
        name,
    )


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download my work").click()
    return started.value.path().read_bytes()


def bring_in(page, **files):
    page.evaluate("document.querySelector('.coro-note')?.remove()")
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Bring work in").click()
    asked.value.set_files(
        [{"name": n, "mimeType": "", "buffer": data} for n, data in files.items()]
    )
    return page.locator(".coro-note")


def test_work_survives_a_reload_and_goes_on_in_an_installed_course(
    visitor, tmp_path, capsys, monkeypatch
):
    notebook = visitor.open(LESSON)
    page, sources = notebook.page, [cell.source for cell in notebook.contents.cells]
    settled(page)
    expect(page.get_by_text("Your work lives in this browser only.")).to_be_visible()
    with zipfile.ZipFile(io.BytesIO(download(page))) as only_opened:
        files = {name: only_opened.read(name) for name in only_opened.namelist()}
    assert read_course().contents().items() <= files.items()

    def at(text):
        return next(n for n, source in enumerate(sources) if text in source)

    asks, checks, extra = (
        at('quiz("second_loop")'),
        at('check("countdown"'),
        len(sources),
    )
    added = [
        "from coro.course import check, practice, quiz, review\npractice()",
        "from coro.views import Stepper\n"
        "def task():\n    print('stepped')\n    yield\nStepper(task())",
        "import ipywidgets\nipywidgets.IntSlider()",
        "review()",
    ]
    page.evaluate(
        f"""([added, index, answer]) => {{
            const {{cells, sharedModel}} = {PANEL}.model;
            for (const source of added) {{
                sharedModel.addCell({{cell_type: "code", source}});
            }}
            cells.get(index).sharedModel.setSource(answer);
        }}""",
        [added, checks - 1, lookup("countdown").code],
    )
    for index in (extra, extra + 1, extra + 2, asks, checks - 1, checks):
        notebook.run(index)
    note = page.locator(".coro-note")
    expect(note).to_contain_text("saved as you go, in this browser only")
    note.get_by_role("button").click()
    notebook.output(asks).get_by_text("A", exact=True).click()
    notebook.output(extra).get_by_role("button", name="Next").click()
    expect(notebook.output(extra)).to_contain_text("Practice 2")
    notebook.cell(checks - 1).locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("  # 好")
    settled(page)

    notebook = visitor.reload(notebook)
    expect(notebook.cell(checks - 1)).to_contain_text("# 好")
    expect(notebook.output(checks)).to_contain_text("✓")
    expect(notebook.output(asks)).to_contain_text("Your pick: A ✗")
    expect(notebook.cell(extra).get_by_text("You are at practice 2")).to_be_visible()
    expect(notebook.output(extra + 2)).to_have_text("IntSlider(value=0)")
    stepper = View(notebook.output(extra + 1).locator(".coro-stepper"))
    stepper.click("Step")
    stepper.is_at(1)
    notebook.run(extra)
    expect(notebook.output(extra)).to_contain_text("Practice 2")
    notebook.run(extra + 3)
    expect(notebook.output(extra + 3)).to_contain_text("From 02 · ")
    settled(page)
    expect(note).to_have_count(0)

    folder = tmp_path / "coro-work"
    zipfile.ZipFile(io.BytesIO(download(page))).extractall(folder)
    monkeypatch.chdir(folder)
    opened = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", opened.extend)
    assert main(["start"]) == 0
    assert opened[:2] == [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{LESSON}",
    ]
    assert "coro update" not in capsys.readouterr().out
    assert main(["status", str(folder), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    begun = [
        (r["exercise"], r["verdict"]) for r in rows if r["verdict"] != "not started"
    ]
    assert begun == [("countdown", "passed")]
    assert notebook.errors == []


def test_tabs_follow_each_other_and_a_clash_or_full_storage_loses_nothing(visitor):
    one, two = show(visitor), show(visitor)
    two.evaluate(f"{PANEL}.model.setMetadata('language_info', {{name: 'as at start'}})")
    edit(one, "from tab 1")
    two.wait_for_function(f"{PANEL}.model.toString().includes('from tab 1')")
    settled(two)

    # The second tab's change waits, as it does with autosave off.
    two.evaluate("() => { jupyterapp.commands.isToggled = () => false }")
    edit(two, "from tab 2")
    edit(one, "from tab 1 again")
    settled(one)
    two.evaluate(f"() => {{ {PANEL}.context.save() }}")
    two.get_by_role("button", name="Overwrite").click()
    settled(two)
    aside = stored(two, "02_iterators (other tab).ipynb")
    assert aside["cells"][0]["source"] == "from tab 1 again"
    one.wait_for_function(f"{PANEL}.model.toString().includes('from tab 2')")
    edit(two, "to be reverted")
    edit(one, "from tab 1, last")
    settled(one)
    two.evaluate(f"() => {{ {PANEL}.context.save() }}")
    two.get_by_role("button", name="Revert").click()
    two.wait_for_function(f"{PANEL}.model.toString().includes('from tab 1, last')")
    aside = stored(two, "02_iterators (other tab 2).ipynb")
    assert aside["cells"][0]["source"] == "to be reverted"

    # A key is pressed while this tab is reading the other's version.
    two.evaluate(f"""() => {{
        const [contents, get] = [{CONTENTS}, {CONTENTS}.get];
        contents.get = (path, options) => {{
            if (path === "{LESSON}" && options?.content) {{
                delete contents.get;
                {PANEL}.model.cells.get(0).sharedModel.setSource("typed meanwhile");
            }}
            return get.call(contents, path, options);
        }};
    }}""")
    edit(one, "from tab 1, once more")
    expect(two.get_by_text("02_iterators (other tab 3).ipynb").first).to_be_attached()
    aside = stored(two, "02_iterators (other tab 3).ipynb")
    assert aside["cells"][0]["source"] == "typed meanwhile"
    two.close()

    one.evaluate(FULL)
    edit(one, "no room for this")
    expect(one.locator(".jp-Dialog")).to_contain_text("would not keep your work")
    one.locator(".jp-Dialog-footer button").click()
    expect(one.locator(".coro-work")).to_contain_text("Not saved")
    visitor.context.set_offline(True)
    with zipfile.ZipFile(io.BytesIO(download(one))) as rescued:
        assert b"no room for this" in rescued.read(LESSON)
        assert b"from tab 1 again" in rescued.read("02_iterators (other tab).ipynb")
    one.evaluate(f"makeRoom(); {PANEL}.context.save()")
    expect(one.locator(".coro-work")).not_to_contain_text("Not saved")


def test_a_browser_that_stores_nothing_says_so_and_still_gives_the_work(visitor):
    visitor.context.add_init_script(BLOCKED)
    page = show(visitor)
    expect(page.locator(".coro-note")).to_contain_text("lost when you close")
    edit(page, "only in memory")
    settled(page)
    expect(page.locator(".coro-work")).to_contain_text("Not saved")
    assert b"only in memory" in zipfile.ZipFile(io.BytesIO(download(page))).read(LESSON)


def test_work_is_brought_in_beside_other_work_and_bad_files_are_named(
    browser, host, tmp_path
):
    learner = Learner("02")
    learner.cells[0]["source"] = "from home"
    learner.answer("countdown")[1]["metadata"]["trusted"] = True
    lesson = learner.save(tmp_path).read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"my-course/{LESSON}", b"\xef\xbb\xbf" + lesson)
        archive.writestr(
            "my-course/笔记/deep/a.png", bytes(range(256)), zipfile.ZIP_STORED
        )
        archive.writestr("my-course/cut.ipynb", lesson[:99])
        archive.writestr("__MACOSX/my-course/._cut.ipynb", b"")
    home = {"home.zip": packed.getvalue()}

    with Visitor(browser, host, secure=False) as visitor:
        page = show(visitor)
        note = bring_in(page, **home, **{"half.zip": packed.getvalue()[:999]})
        expect(note).to_contain_text(f"Brought in: {LESSON}, 笔记/deep/a.png.")
        expect(note).to_contain_text("cut.ipynb is damaged, or is not a notebook.")
        expect(note).to_contain_text("half.zip is damaged, or is not a zip file.")
        assert first_cell(page) == "from home"
        assert "trusted" not in json.dumps(stored(page, LESSON))

        edit(page, "from school")
        expect(bring_in(page, **home)).to_contain_text(
            "02_iterators (brought in).ipynb"
        )
        assert first_cell(page) == "from school"
        again = bring_in(page, **{LESSON: lesson})
        expect(again).to_contain_text("here already")
        everything = download(page)
        picture = zipfile.ZipFile(io.BytesIO(everything)).read("笔记/deep/a.png")
        assert picture == bytes(range(256))
        expect(bring_in(page, **{"a.zip": everything})).to_contain_text("here already")


def test_a_download_has_the_latest_edit_and_only_work_is_brought_in(visitor, tmp_path):
    page = show(visitor)
    untouched = download(page)
    edit(page, "earlier")
    settled(page)
    # The edit is saved after the lesson is read, and before the last file is.
    page.evaluate(SAVE_LATE)
    edit(page, "the latest")
    assert b"the latest" in zipfile.ZipFile(io.BytesIO(download(page))).read(LESSON)
    expect(bring_in(page, **{"a.zip": untouched})).to_contain_text("here already")

    # Lessons of other versions are blank too, if they are as their stamps say.
    older = older_course(tmp_path, LESSON).lesson_file(LESSON)
    expect(bring_in(page, **{LESSON: older})).to_contain_text("here already")
    edited = older.replace(b"A slpi.", b"A slip.")
    expect(bring_in(page, **{LESSON: edited})).to_contain_text("(brought in).ipynb")

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("docs/glossary.md", "My own words")
        archive.writestr(LESSON, older)
    note = bring_in(page, **{"b.zip": packed.getvalue()})
    expect(note).to_contain_text("as: docs/glossary (brought in).md.")


def test_a_newer_export_keeps_work_and_another_site_has_none_of_it(
    browser, exported, tmp_path
):
    for name in ("a", "b"):
        shutil.copytree(exported / "live", tmp_path / name / "live")
    read_only = "03_generators.ipynb"
    with Host(tmp_path) as host, Visitor(browser, host) as visitor:
        visitor.url = f"{host.url}a/"
        page = show(visitor)
        edit(page, "my own")
        settled(page)
        bring_up(page, read_only)
        page.evaluate(f"{PANEL}.context.save()")

        for name in (LESSON, read_only):
            path = tmp_path / "a/live/files" / name
            newer = json.loads(path.read_bytes())
            newer["cells"][0]["source"] = "newer"
            path.write_text(json.dumps(newer), encoding="utf-8")
        live = tmp_path / "a/live"
        (live / "export.json").write_bytes(listing(files_in(live)))
        # The page finds that files have changed, fetches them, and loads once more.
        page.add_init_script("sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1")
        page.reload()
        page.wait_for_function("sessionStorage.loads == 2 && window.jupyterapp")
        assert stored(page, read_only)["cells"][0]["source"] == "newer"
        assert stored(page, LESSON)["cells"][0]["source"] == "my own"
        page.close()

        visitor.url = f"{host.url}b/"
        assert first_cell(show(visitor)).startswith("# 02 · ")
