// A learner's place in a lesson: note when an answer is edited, and open where they stopped.
import { python } from "./home-standing.js";
import { isLesson, onEachCodeCell, onEachNotebook } from "./page.js";

const MOVES = ["keydown", "pointerdown", "wheel"];

function noteEdits(cell) {
  cell.sharedModel.changed.connect((_, { sourceChange }) => {
    if (!sourceChange || !cell.getMetadata("tags")?.includes("exercise")) return;
    cell.setMetadata("coro", { edited: new Date().toISOString() });
  });
}

export async function goTo({ content }, index, isWanted = () => true) {
  const cell = content.widgets[index];
  // JupyterLab draws a lesson's cells as it finds time, and cannot scroll to one before.
  await cell?.ready;
  if (!cell || cell.isDisposed || !isWanted()) return;
  content.activeCellIndex = content.widgets.indexOf(cell);
  content.deselectAll();
  // This fails if the learner scrolls elsewhere meanwhile.
  await content.scrollToItem(content.activeCellIndex, "center").catch(() => {});
  // The keyboard and a screen reader follow, unless they are busy outside the lesson.
  const { activeElement, body } = document;
  if (activeElement === body || content.node.contains(activeElement)) content.activate();
}

// A tab that was restored behind another has no size yet, and cannot scroll.
const inFront = (app, panel) =>
  new Promise((resolve) => {
    const look = () => {
      if (app.shell.currentWidget !== panel) return;
      app.shell.currentChanged.disconnect(look, panel);
      resolve();
    };
    app.shell.currentChanged.connect(look, panel);
    look();
  });

async function land(app, panel) {
  // A learner who has chosen a place, by a link to a section or by moving, stays there.
  let hasMoved = false;
  const moved = () => (hasMoved = true);
  const setFragment = panel.setFragment.bind(panel);
  panel.setFragment = (fragment) => {
    if (fragment) moved();
    setFragment(fragment);
  };
  for (const type of MOVES) {
    panel.node.addEventListener(type, moved, { capture: true, passive: true, once: true });
  }
  await Promise.all([panel.context.ready, app.restored]);
  if (!isLesson(panel.model)) return;
  await inFront(app, panel);
  const selected = panel.content.activeCellIndex;
  const isWanted = () =>
    !hasMoved && !panel.hasClass("jp-Deck") && panel.content.activeCellIndex === selected;
  await goTo(panel, await python.stopIn(app, panel), isWanted);
}

export default function (app) {
  onEachNotebook(app, ({ model }) => onEachCodeCell(model, noteEdits));
  app.docRegistry.addWidgetExtension("Notebook", {
    // If Python cannot be asked, the lesson stays at its top.
    createNew: (panel) => void land(app, panel).catch(console.warn),
  });
}
