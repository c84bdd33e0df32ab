// Save a lesson soon after each change, and any file when the learner turns away from the
// page or shuts JupyterLab down. JupyterLab's own autosave waits for two minutes.
import { MIME, isLesson, onEachCell, onEachDocument, openDocuments, outputsOf } from "./page.js";

const DELAY = 1000; // milliseconds

const turns = new WeakMap(); // by context: the latest action, for the next to wait on
const due = new WeakSet();
// After a failure only JupyterLab's autosave tries again, or each key would open a dialog.
const failing = new WeakSet();
// These have edits that are not saved. The start of a kernel marks a notebook as changed
// too, but to save that would clash with another tab that has the same lesson.
const edited = new Set();

export function inTurn(context, action) {
  turns.set(context, Promise.resolve(turns.get(context)).then(action, action));
  return turns.get(context);
}

export async function save(context) {
  const open = !context.isDisposed && context.contentsModel?.writable;
  if (open && context.model.dirty) await context.save();
}

const autosaves = (app) => app.commands.isToggled("docmanager:toggle-autosave");

function saveUnasked(app, context) {
  // JupyterLab tells the user of a failure itself.
  if (autosaves(app) && !failing.has(context)) save(context).catch(() => {});
}

// Calls that come close together share one save.
export function saveSoon(app, context) {
  if (due.has(context)) return;
  due.add(context);
  setTimeout(() => {
    due.delete(context);
    saveUnasked(app, context);
  }, DELAY);
}

const holdsRecord = ({ cells }) =>
  [...cells].some((cell) => cell.outputs && outputsOf(cell).some(({ data }) => MIME in data));

function watch(app, context) {
  const { model } = context;
  // If Ctrl+S came during our save, it would take that for somebody else's change.
  const saveNow = context.save.bind(context);
  context.save = () =>
    inTurn(context, async () => {
      edited.delete(context);
      try {
        await saveNow();
      } catch (error) {
        edited.add(context);
        failing.add(context);
        throw error;
      }
      failing.delete(context);
      // Some versions of JupyterLab take an edit that came during the save for saved.
      if (edited.has(context)) model.dirty = true;
    });
  context.disposed.connect(() => edited.delete(context));

  if (!model.cells) return model.contentChanged.connect(() => edited.add(context));
  let isOurs = holdsRecord(model);
  function changed() {
    edited.add(context);
    if ((isOurs ||= isLesson(model) || holdsRecord(model))) saveSoon(app, context);
  }
  model.cells.changed.connect(changed);
  onEachCell(model, (cell) => cell.contentChanged.connect(changed));
}

export default function (app) {
  const open = openDocuments(app);
  onEachDocument(app, (context) => watch(app, context));

  // The learner may be on the way to the terminal, to press Ctrl+C.
  const leave = () => edited.forEach((context) => saveUnasked(app, context));
  window.addEventListener("blur", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());

  // File ▸ Shut Down waits for this, and then stops the server even if it has failed.
  const { sessions } = app.serviceManager;
  const shutdownAll = sessions.shutdownAll.bind(sessions);
  const never = () => new Promise(() => {});
  sessions.shutdownAll = async () => {
    await Promise.allSettled(open().map((context) => turns.get(context)));
    if (autosaves(app)) await Promise.all([...edited].map(save)).catch(never);
    return shutdownAll();
  };
}
