// The learner's files in the browser edition. JupyterLite shows the site's own copy of
// a file until one is saved in the browser.
import { VIEW, storedBytes, withAddress } from "../page.js";

// A file's name, time and so on, or null.
export const find = (contents, path) =>
  contents.get(path, { content: false }).catch(() => null);

// Each file and folder, with a folder before what it holds.
export async function* everythingIn(contents, folder) {
  for (const model of (await contents.get(folder, { content: true })).content) {
    yield model;
    if (model.type === "directory") yield* everythingIn(contents, model.path);
  }
}

export function base64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 0x8000) {
    text += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  }
  return btoa(text);
}

// Keep a notebook, or some bytes, or else a folder. The folders above it are made too.
export async function store(contents, path, content) {
  const above = path.replace(/\/?[^/]*$/, "");
  if (above && !(await find(contents, above))) await store(contents, above);
  if (!content) return contents.save(path, { type: "directory", format: "json" });
  if (content.cells) return contents.save(path, { type: "notebook", format: "json", content });
  return contents.save(path, { type: "file", format: "base64", content: base64(content) });
}

// The first of `pathFor(1)`, `pathFor(2)` and so on that no file has.
export async function firstFree(contents, pathFor) {
  let number = 1;
  while (await find(contents, pathFor(number))) number++;
  return pathFor(number);
}

// Whether the browser has a copy of its own.
export const isStored = (contents, path) =>
  withAddress(contents, path, (address) => address.startsWith("blob:"));

// What the site hands out under a path, even if the browser has a copy of its own.
export function sitesFile({ serverSettings }, path) {
  const parts = path.split("/").map(encodeURIComponent);
  return fetch(new URL(`files/${parts.join("/")}`, serverSettings.baseUrl), { cache: "no-cache" });
}

export const storedNotebook = async (contents, path) =>
  JSON.parse(new TextDecoder().decode(await storedBytes(contents, path)));

// "a.ipynb" gives "a (why).ipynb", then "a (why 2).ipynb".
export const otherName = (path, why, number) =>
  path.replace(/(\.[^./]*)?$/, ` (${why}${number > 1 ? ` ${number}` : ""})$1`);

// A widget dies with its kernel, and would come back as "model not found". What it
// displayed beside itself takes its place. coro/views/save_hook.py does so on a server,
// but only for portable widgets, since there a kernel outlives the page.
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
