// What several plugins need of the page.

export const MIME = "application/vnd.coro+json";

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
