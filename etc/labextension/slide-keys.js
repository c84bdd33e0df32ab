// The keys of a presenter. JupyterLab's shortcuts and the deck's own wait for one
// element to have the focus, and any click takes it away. These listen to the page.

const TURNS = { PageDown: "forward", PageUp: "back" };
// An editor, a text box or a stepper that has the focus keeps these for itself.
const SHARED = {
  ArrowRight: "forward",
  ArrowDown: "forward",
  " ": "forward",
  ArrowLeft: "back",
  ArrowUp: "back",
};
const KEEPS_KEYS = `textarea, [contenteditable=true], .stepper,
  input:not([type=checkbox], [type=radio], [type=range], [type=button])`;
const POP_UPS = ".jp-Dialog, .lm-Menu, .jp-ModalCommandPalette, .jp-Completer";

export default function (app) {
  const { commands } = app;

  function takeKeys(notebook) {
    notebook.mode = "command";
    notebook.activeCell?.node.focus({ preventScroll: true });
  }

  async function turn(notebook, direction) {
    // A Markdown cell that was being edited would stay on its slide as source.
    if (notebook.activeCell?.model.type === "markdown") notebook.activeCell.rendered = true;
    notebook.mode = "command";
    await commands.execute(`deck:${direction}`);
    takeKeys(notebook);
  }

  function run(notebook, andGoOn) {
    commands.execute("notebook:run-cell");
    andGoOn ? turn(notebook, "forward") : takeKeys(notebook);
  }

  function actionFor(event, notebook) {
    const { key, shiftKey: shift } = event;
    const command = event.ctrlKey || event.metaKey;
    if (event.altKey || event.isComposing) return null;
    if (key === "Enter") return command !== shift && (() => run(notebook, shift));
    if (command || (shift && key !== " ")) return null;
    if (key === "Escape") return () => takeKeys(notebook);
    const kept = event.composedPath().some((node) => node.matches?.(KEEPS_KEYS));
    const direction = TURNS[key] ?? (!kept && SHARED[key]);
    return direction && (() => turn(notebook, shift ? "back" : direction));
  }

  function onKey(event) {
    const panel = app.shell.currentWidget;
    if (!panel?.hasClass("jp-Deck") || !panel.hasClass("jp-NotebookPanel")) return;
    const popUps = [...document.querySelectorAll(POP_UPS)];
    if (popUps.some((node) => node.offsetHeight)) return;
    const action = actionFor(event, panel.content);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  window.addEventListener("keydown", onKey, { capture: true });
}
