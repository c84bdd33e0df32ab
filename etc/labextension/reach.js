// Puts all of an output within reach: of a keyboard, and in a narrow window.

import { addStyle, onEachNotebook } from "./page.js";

const MAY_SCROLL = `.jp-OutputArea-output, .jp-OutputArea-output pre,
  .jp-RenderedMarkdown, .jp-RenderedMarkdown pre`;

// A stepper's controls stick to the nearest box that scrolls. These three never do.
const STYLE = `
  .jp-CodeCell:not(.jp-mod-outputsScrolled) .jp-OutputArea:has(.coro-stepper),
  .jp-CodeCell :is(.jp-OutputArea-child, .jp-OutputArea-output):has(.coro-stepper) {
    min-width: 0;
    overflow: clip;
  }`;

// Only a region that has the focus can be scrolled with the arrow keys.
function offerFocus(cell) {
  for (const region of cell.querySelectorAll(MAY_SCROLL)) {
    if (region.scrollWidth > region.clientWidth + 1) region.tabIndex = 0;
    else region.removeAttribute("tabindex");
  }
}

export default function (app) {
  addStyle(STYLE);
  onEachNotebook(app, ({ content }) => {
    const observer = new ResizeObserver((cells) => {
      for (const { target } of cells) offerFocus(target);
    });
    const watch = () => content.widgets.forEach(({ node }) => observer.observe(node));
    content.modelContentChanged.connect(watch);
    watch();
    // An output can change while its cell keeps its size.
    content.node.addEventListener("focusin", ({ target }) => {
      if (target.matches(".jp-Cell")) offerFocus(target);
    });
  });
}
