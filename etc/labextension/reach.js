// Puts all of an output within reach of a keyboard.

import { onEachNotebook } from "./page.js";

const MAY_SCROLL = `.jp-OutputArea-output, .jp-OutputArea-output pre,
  .jp-RenderedMarkdown, .jp-RenderedMarkdown pre`;

// Only a region that has the focus can be scrolled with the arrow keys.
function offerFocus(cell) {
  for (const region of cell.querySelectorAll(MAY_SCROLL)) {
    if (region.scrollWidth > region.clientWidth + 1) region.tabIndex = 0;
    else region.removeAttribute("tabindex");
  }
}

// JupyterLab would take Enter on a fold to mean "edit this cell".
function onKey(event) {
  const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
  const fold = event.target.matches("summary");
  if (plain && fold && event.key === "Enter") event.stopPropagation();
}

export default function (app) {
  onEachNotebook(app, ({ content }) => {
    const observer = new ResizeObserver((cells) => {
      for (const { target } of cells) offerFocus(target);
    });
    const watch = () => content.widgets.forEach(({ node }) => observer.observe(node));
    content.modelContentChanged.connect(watch);
    watch();
    content.node.addEventListener("keydown", onKey);
  });
}
