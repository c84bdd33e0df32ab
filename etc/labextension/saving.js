// Save a notebook soon after a verdict or a pick, since progress() and review() read files.
import { MIME, onEachCodeCell, onEachNotebook, outputsOf } from "./page.js";

const DELAY = 1000; // milliseconds

const turns = new WeakMap(); // by context: the latest action, for the next to wait on
const due = new WeakSet();

export function inTurn(context, action) {
  turns.set(context, Promise.resolve(turns.get(context)).then(action, action));
  return turns.get(context);
}

export async function save(context) {
  const open = !context.isDisposed && context.contentsModel?.writable;
  if (open && context.model.dirty) await context.save();
}

// Calls that come close together share one save.
export function saveSoon(app, context) {
  if (due.has(context)) return;
  due.add(context);
  setTimeout(() => {
    due.delete(context);
    if (!app.commands.isToggled("docmanager:toggle-autosave")) return;
    // JupyterLab tells the user of a failure itself.
    save(context).catch(() => {});
  }, DELAY);
}

export default function (app) {
  onEachNotebook(app, ({ context }) => {
    if (turns.has(context)) return;
    // If Ctrl+S came during our save, it would take that for somebody else's change.
    const saveNow = context.save.bind(context);
    context.save = () => inTurn(context, saveNow);
    turns.set(context, null);

    onEachCodeCell(context.model, (cell) => {
      const holdsRecord = () => outputsOf(cell).some(({ data }) => MIME in data);
      let held = holdsRecord();
      cell.outputs.changed.connect(() => {
        const holds = holdsRecord();
        if (held || holds) saveSoon(app, context);
        held = holds;
      });
    });
  });
}
