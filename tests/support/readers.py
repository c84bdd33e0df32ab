"""Look at a page as axe-core, a keyboard and a printer do."""

import shutil
import subprocess
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

AXE = "axe-core@4.14.1"
# In pixels, inside the margins: the width of A4, and the height of US Letter.
PAPER = {"width": 680, "height": 942}
SETTLED = """async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
}"""

_SERIOUS = """async ([context, options]) => {
    options.resultTypes = ["violations"];
    const {violations} = await axe.run(context, options);
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html.slice(0, 99)}`));
}"""
# The parts of a box, those in its steppers too, of which paper would lose something.
_CUT_OFF = """box => {
    const shadows = [...box.querySelectorAll(".coro-stepper")].map(h => h.shadowRoot);
    const parts = [box, ...shadows].flatMap(root => [...root.querySelectorAll("*")]);
    return parts.filter(part => {
        if (!part.checkVisibility() || part.closest(".plot, .chip")) return false;
        if (part.getBoundingClientRect().right > innerWidth + 1) return true;
        return getComputedStyle(part).overflow !== "visible" && Math.max(
            part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight
        ) > 2;
    }).map(part => `${part.className}: ${part.textContent.slice(0, 60)}`);
}"""


@cache
def _axe():
    with TemporaryDirectory() as folder:
        npm = [shutil.which("npm") or "npm", "pack", AXE, "--ignore-scripts"]
        subprocess.run(npm, cwd=folder, check=True, capture_output=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            return package.extractfile("package/axe.min.js").read().decode()


def serious(page, within="html", **options):
    """What axe-core finds serious or critical. `options` are those of `axe.run`."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe())
    page.evaluate(SETTLED)
    return page.evaluate(_SERIOUS, [within, options])


def tab_to(target, most=40):
    """Press Tab until `target` has the focus."""
    for _ in range(most):
        target.page.keyboard.press("Tab")
        if target.evaluate("target => target.matches(':focus')"):
            return
    raise AssertionError(f"{most} presses of Tab did not reach {target}.")


def put_on_paper(page):
    """Lay a page out as for printing, and leave it so."""
    page.set_viewport_size(PAPER)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")


def cut_off(box):
    return box.evaluate(_CUT_OFF)
