// Asking Python for a learner's standing: coro/course/place/home.py has the answer's form.
import { MIME, storedBytes } from "./page.js";

// Python reads only the records in an output, and pictures are most of a file.
const lean = (notebook) =>
  JSON.stringify(notebook, (key, value) => (key === "data" ? { [MIME]: value?.[MIME] } : value));

export const folderOf = (path) => path.replace(/[^/]*$/, "");
export const nameOf = (path) => path.split("/").pop();
export const textOf = (context) => lean(context.model.toJSON());

// A Python file may be the answer to a project.
const isScript = ({ type, name }) => type === "file" && name.endsWith(".py");

export async function workFilesIn({ serviceManager: { contents } }, folder) {
  const { content } = await contents.get(folder, { content: true });
  const shown = content.filter(({ name }) => !name.startsWith("."));
  return shown.filter((file) => file.type === "notebook" || isScript(file));
}

const known = new Map(); // by path: the file's time, and its text

export async function savedText({ serviceManager: { contents } }, { path, last_modified }) {
  if (known.get(path)?.last_modified !== last_modified) {
    const bytes = await storedBytes(contents, path).catch(() => null);
    if (!bytes) return null;
    const text = new TextDecoder().decode(bytes);
    try {
      known.set(path, { last_modified, text: path.endsWith(".py") ? text : lean(JSON.parse(text)) });
    } catch {
      return text; // Python says what is wrong with it.
    }
  }
  return known.get(path).text;
}

// The text of each file by its name. Of the `open` contexts, unsaved changes count.
export async function textsOf(app, files, open = []) {
  const entry = async (file) => {
    const changed = open.find(({ path, model }) => path === file.path && model.dirty);
    return [file.name, changed ? textOf(changed) : await savedText(app, file)];
  };
  return Object.fromEntries(await Promise.all(files.map(entry)));
}

async function askServer({ serviceManager: { serverSettings } }, texts) {
  const response = await fetch(`${serverSettings.baseUrl}coro/home`, {
    method: "POST",
    body: JSON.stringify(texts),
    headers: {
      "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "",
      ...(serverSettings.token && { Authorization: `token ${serverSettings.token}` }),
    },
  });
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
  return response.json();
}

// The browser edition has no server, and puts its own ways in their place.
export const python = {
  ask: askServer,
  async stopIn(app, { context }) {
    const name = nameOf(context.path);
    return (await askServer(app, { [name]: textOf(context) })).stops[name];
  },
};
