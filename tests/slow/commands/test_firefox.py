"""Lesson 00 and its stepper in Firefox, which Playwright cannot drive as installed."""

import os
import shutil
import subprocess
import sys

import pytest
from lab import PANEL, PATIENCE, Lab
from live import refuser
from marionette_driver import Wait
from marionette_driver.marionette import Marionette

LESSON = "00_start.ipynb"
# Firefox uses the proxy, which refuses everything, for every host but loopback.
PREFERENCES = """
user_pref("marionette.port", 0);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.http_port", PORT);
user_pref("network.proxy.ssl_port", PORT);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox on PATH.")
    profile = tmp_path_factory.mktemp("firefox")
    with refuser([]) as proxy:
        port = str(proxy.server_port)
        (profile / "user.js").write_text(PREFERENCES.replace("PORT", port))
        options = ["--headless", "--marionette", "--no-remote", "--profile", profile]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([program, *options], **quiet) as process:
            try:
                said = profile / "MarionetteActivePort"
                Wait(None, PATIENCE).until(lambda _: said.exists() and said.read_text())
                driver = Marionette(port=int(said.read_text()), socket_timeout=PATIENCE)
                driver.start_session()
                driver.set_window_rect(width=1366, height=768)
                yield driver
                driver.delete_session()
            finally:
                process.terminate()


@pytest.fixture
def installed(tmp_path):
    program = "import sys, coro.commands.cli as c; sys.exit(c.main())"
    with Lab(None, tmp_path, [sys.executable, "-c", program, "start", "."]) as lab:
        yield f"{lab.url}lab/tree/{LESSON}?token=t{lab.token}"


@pytest.fixture
def live(host):
    return f"{host.url}live/lab/index.html?path={LESSON}"


@pytest.mark.parametrize("edition", ["installed", "live"])
def test_a_lesson_runs_and_its_stepper_steps(edition, firefox, request):
    def value(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    def wait_for(expression):
        Wait(firefox, PATIENCE).until(lambda _: value(expression), message=expression)

    firefox.navigate(request.getfixturevalue(edition))
    wait_for(f"window.jupyterapp && !!{PANEL}?.sessionContext?.session?.kernel")
    wait_for(f"{PANEL}.sessionContext.session.kernel.status === 'idle'")
    run_all = "jupyterapp.commands.execute('notebook:run-all-cells')"
    value(f"void {run_all}.then(() => window.ran = true)")
    wait_for("window.ran")

    cells = value(f"{PANEL}.content.model.toJSON().cells")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    outputs = [output for cell in code for output in cell["outputs"]]
    assert [output for output in outputs if output["output_type"] == "error"] == []

    value(f"void {PANEL}.content.scrollToItem(1).catch(() => null)")
    stepper = "document.querySelector('.jp-OutputArea .coro-stepper')?.shadowRoot"
    sentence = f"{stepper}?.querySelector('.sentence')?.textContent"
    wait_for(sentence)
    wait_for("!document.getElementById('jupyterlab-splash')")

    def click(label):
        buttons = f"[...{stepper}.querySelectorAll('button')]"
        button = f"{buttons}.find(button => button.textContent === '{label}')"
        value(f"{button}.scrollIntoView({{block: 'center'}})")
        value(button).click()

    at_first = value(sentence)
    click("Step")
    Wait(firefox, PATIENCE).until(lambda _: value(sentence) != at_first)
    assert "rice" in value(sentence)
    click("Back")
    Wait(firefox, PATIENCE).until(lambda _: value(sentence) == at_first)
