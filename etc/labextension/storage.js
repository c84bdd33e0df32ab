// The learner's files in the browser edition. JupyterLite shows the site's own copy of
// a file until one is saved in the browser.
import { onEachDocument } from "./page.js";

const VIEW = "application/vnd.jupyter.widget-view+json";

export const inBrowserEdition = (app) => app.name === "JupyterLite";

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

// A file's name, time and so on, or null.
export const find = (contents, path) =>
  contents.get(path, { content: false }).catch(() => null);

async function withAddress(contents, path, use) {
  const address = await contents.getDownloadUrl(path);
  try {
    return await use(address);
  } finally {
    URL.revokeObjectURL(address);
  }
}

// Whether the browser has a copy of its own.
export const isStored = (contents, path) =>
  withAddress(contents, path, (address) => address.startsWith("blob:"));

// `contents.get` asks the site even for a stored file, and fails if the site is gone.
export const storedBytes = (contents, path) =>
  withAddress(contents, path, async (address) => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${path} gave ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  });

export const storedNotebook = async (contents, path) =>
  JSON.parse(new TextDecoder().decode(await storedBytes(contents, path)));

// "a.ipynb" gives "a (why).ipynb", then "a (why 2).ipynb".
export const otherName = (path, why, number) =>
  path.replace(/(\.[^./]*)?$/, ` (${why}${number > 1 ? ` ${number}` : ""})$1`);

// A widget dies with its kernel, and would come back as "model not found". What it
// displayed beside itself takes its place. coro/views/save_hook.py does so on a server.
export function withoutWidgets(notebook) {
  const lasting = (output) => {
    const hasState = notebook.metadata?.widgets && !output.metadata?.coro?.portable;
    if (!output.data?.[VIEW] || hasState) return output;
    const { [VIEW]: _, ...data } = output.data;
    return { ...output, data };
  };
  const cells = notebook.cells.map((cell) =>
    cell.outputs ? { ...cell, outputs: cell.outputs.map(lasting) } : cell,
  );
  return { ...notebook, cells };
}

// A notebook as text, without what merely opening it changes.
export function workIn({ cells, metadata: { kernelspec, language_info, ...rest } = {} }) {
  const essence = ({ source, metadata: { trusted, ...metadata } = {}, ...cell }) => ({
    ...cell,
    metadata,
    source: [source].flat().join(""),
    trusted: Boolean(trusted && cell.outputs?.length),
  });
  const inOrder = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify([cells.map(essence), rest], inOrder);
}

// JupyterLab cuts a notification at 140 characters.
export const notify = (app, message, { type = "info", ...options } = {}) =>
  app.commands.execute("apputils:notify", {
    message,
    type,
    options: { autoClose: false, ...options },
  });
