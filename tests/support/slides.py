"""Walk through a notebook's slides as a teacher does, and measure each."""

from typing import NamedTuple

# Widgets and editors draw themselves some frames after they come on screen, so this
# answers once every output has something in it and the slide's height has settled.
MEASURE = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const all = (selector) => [...document.querySelectorAll(selector)];
    const slide = document.querySelector(".jp-Deck .jp-WindowedPanel-outer");
    const drawn = (output) =>
        output.offsetHeight && !output.textContent.startsWith("Loading widget");
    const deadline = performance.now() + 30000;
    for (let calm = 0, height; calm < 3; height = slide.scrollHeight, await frame()) {
        const ready =
            all(".jp-deck-mod-onscreen .jp-OutputArea-output").every(drawn) &&
            all(".jp-deck-mod-onscreen img").every((image) => image.naturalWidth);
        calm = ready && height === slide.scrollHeight ? calm + 1 : 0;
        if (performance.now() > deadline) throw new Error("an output is not drawn");
    }
    const boxes = ".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown";
    const hidden = (box) => box.scrollWidth - box.clientWidth;
    return [
        all(".jp-deck-mod-onscreen").map((cell) => +cell.dataset.windowedListIndex),
        slide.scrollHeight - slide.clientHeight,
        Math.max(0, ...all(`.jp-deck-mod-onscreen :is(${boxes})`).map(hidden)),
    ];
}"""


class Slide(NamedTuple):
    cells: list[int]
    too_tall: int  # by so many pixels
    too_wide: int

    @property
    def overflows(self):
        return self.too_tall > 0 or self.too_wide > 0


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def walk(notebook):
    """Present, and press the right arrow to the end. Yields each slide once whole."""
    cells = notebook.contents.cells
    shown = [
        i for i, cell in enumerate(cells) if slide_type(cell) not in ("skip", "notes")
    ]
    notebook.select(shown[0])
    notebook.present()
    notebook.cell(shown[0]).focus()
    for following in shown[1:]:
        if slide_type(cells[following]) == "slide":
            yield Slide(*notebook.page.evaluate(MEASURE))
        notebook.page.keyboard.press("ArrowRight")
        notebook.page.wait_for_function(
            "index => jupyterapp.shell.currentWidget.content.activeCellIndex === index",
            arg=following,
            timeout=30_000,
        )
    yield Slide(*notebook.page.evaluate(MEASURE))
