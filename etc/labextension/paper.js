// Prints a notebook as the page shows it. JupyterLab's own File ▸ Print needs a server,
// and runs no script, so it has no steppers.

import { addStyleSheet, onEachNotebook } from "./page.js";

// `paper.css` prints what has this class, and the boxes that hold it.
const PRINTED = "coro-printed";
const DRAWING_MILLISECONDS = 300;

function prepare(panel) {
  if (!panel?.hasClass("jp-NotebookPanel")) return;
  panel.content.node.classList.add(PRINTED);
  addEventListener("afterprint", () => panel.content.node.classList.remove(PRINTED), {
    once: true,
  });
}

// JupyterLab draws the cells that are out of view only when it is idle, in this way.
async function printWhole({ content }) {
  for (const [index, cell] of content.widgets.entries()) {
    if (cell.node.isConnected) continue;
    cell.dataset.windowedListIndex = index;
    content.layout.insertWidget(index, cell);
    await cell.ready;
  }
  // Markdown and outputs follow their cells by a moment.
  await new Promise((resolve) => setTimeout(resolve, DRAWING_MILLISECONDS));
  print();
}

// JupyterLab prints a widget by a method whose key is a symbol that it keeps to itself.
function printingKey(widget) {
  const symbols = Object.getOwnPropertySymbols(widget);
  const key = symbols.find(({ description }) => description === "printable");
  return key ?? printingKey(Object.getPrototypeOf(widget));
}

export default function (app) {
  addStyleSheet("paper.css");
  // This listener is older than any stepper's, so it runs first.
  addEventListener("beforeprint", () => prepare(app.shell.currentWidget));
  onEachNotebook(app, (panel) => {
    panel[printingKey(panel)] = () => () => printWhole(panel);
  });
}
