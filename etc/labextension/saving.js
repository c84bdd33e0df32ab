// Save a notebook soon after a verdict or a pick, since progress() and review() read files.
import { MIME, onEachCodeCell, onEachNotebook, outputsOf } from "./page.js";

const DELAY = 1000; // milliseconds

const saves = new WeakMap(); // by context: the latest, for the next to wait on
const due = new WeakSet();

// Two saves at once would each take the other for a change by somebody else.
export function save(context) {
  const next = () => {
    const open = !context.isDisposed && context.contentsModel?.writable;
    return open && context.model.dirty ? context.save() : null;
  };
  saves.set(context, Promise.resolve(saves.get(context)).then(next, next));
  return saves.get(context);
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
