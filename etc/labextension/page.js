// What several plugins need of the page.
import { say } from "./words.js";

export const MIME = "application/vnd.coro+json";
export const VIEW = "application/vnd.jupyter.widget-view+json";

// Call `attach(panel)` for each notebook that is opened, once its cells are there.
export function onEachNotebook(app, attach) {
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel, context) {
      context.ready.then(() => panel.isDisposed || attach(panel));
    },
  });
}

// Call `attach(context)` once for each notebook or text file that is opened.
export function onEachDocument(app, attach) {
  const seen = new WeakSet();
  function createNew(_, context) {
    if (!seen.has(context)) context.ready.then(() => context.isDisposed || attach(context));
    seen.add(context);
  }
  for (const kind of ["Notebook", "Editor"]) app.docRegistry.addWidgetExtension(kind, { createNew });
}

// A function that gives the context of each notebook or text file that is open.
export function openDocuments(app) {
  const contexts = new Set();
  onEachDocument(app, (context) => {
    contexts.add(context);
    context.disposed.connect(() => contexts.delete(context));
  });
  return () => [...contexts];
}

export const isNotebook = ({ model }) => Boolean(model.cells);

export function openNotebooks(app) {
  const open = openDocuments(app);
  return () => open().filter(isNotebook);
}

export async function withAddress(contents, path, use) {
  const address = await contents.getDownloadUrl(path);
  try {
    return await use(address);
  } finally {
    URL.revokeObjectURL(address);
  }
}

// In the browser edition, `contents.get` asks the site even for a stored file, and fails
// if the site is gone.
export const storedBytes = (contents, path) =>
  withAddress(contents, path, async (address) => {
    const response = await fetch(address);
    const { ok, status } = response;
    if (!ok) throw new Error(say("{path} gave error {status}.", { path, status }));
    return new Uint8Array(await response.arrayBuffer());
  });

// Call `forget()` whenever a notebook's kernel loses all that it had.
export function onFreshKernel({ sessionContext }, forget) {
  const restarts = ["starting", "restarting", "autorestarting"];
  sessionContext.kernelChanged.connect(forget);
  sessionContext.statusChanged.connect((_, status) => restarts.includes(status) && forget());
}

// Call `watch(cell)` for the model of each cell, now and as more are added.
export function onEachCell(model, watch) {
  const seen = new WeakSet();
  const look = () => {
    for (const cell of model.cells) {
      if (seen.has(cell)) continue;
      seen.add(cell);
      watch(cell);
    }
  };
  model.cells.changed.connect(look);
  look();
}

export const onEachCodeCell = (model, watch) =>
  onEachCell(model, (cell) => cell.type === "code" && watch(cell));

// Whether a notebook is a lesson, or a teacher's or learner's own that uses the course.
export const isLesson = ({ cells }) =>
  [...cells].some(
    ({ type, sharedModel }) => type === "code" && sharedModel.getSource().includes("coro.course"),
  );

export const outputsOf = (cell) =>
  Array.from({ length: cell.outputs.length }, (_, index) => cell.outputs.get(index));

// Strings among the children stay text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const addStyle = (rules) => document.head.append(element("style", {}, rules));

export const addStyleSheet = (name) =>
  document.head.append(element("link", { rel: "stylesheet", href: new URL(name, import.meta.url) }));

export function addToTopBar({ shell }, id, node, rank) {
  // A plugin cannot import Lumino's Widget, but the shell is one.
  const Widget = Object.getPrototypeOf(shell.constructor);
  shell.add(Object.assign(new Widget({ node }), { id }), "top", { rank });
}
