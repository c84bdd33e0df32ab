// Taking all of a learner's work out of the browser, and bringing it back in.
import { storedBytes } from "../page.js";
import { inTurn } from "../saving.js";
import { say } from "../words.js";
import { isEdited } from "./keeping.js";
import { isBlank } from "./stamps.js";
import { find, isStored, otherName, sitesFile, withoutWidgets, workIn } from "./storage.js";
import { MAX_BYTES, Unfit, unzip, zip } from "./zip.js";

const isNotebook = (path) => /\.ipynb$/i.test(path);
const bytesOf = ({ model }) =>
  new TextEncoder().encode(
    model.cells ? JSON.stringify(withoutWidgets(model.toJSON())) : model.toString(),
  );

async function* filesIn(contents, folder) {
  for (const file of (await contents.get(folder, { content: true })).content) {
    if (file.type === "directory") yield* filesIn(contents, file.path);
    else yield file;
  }
}

// The whole folder as a zip, and the paths that could not be had. `open` has the
// contexts of the open files, whose latest changes may not be stored.
export async function pack(contents, open) {
  // These come first: a file that is saved while the folder is read may be missed there.
  const unsaved = open.filter(isEdited).map((context) => [context, bytesOf(context)]);
  const [files, missing] = [new Map(), []];
  for await (const { path, last_modified } of filesIn(contents, "")) {
    try {
      const bytes = await storedBytes(contents, path);
      files.set(path, { path, bytes, modified: new Date(last_modified) });
    } catch (error) {
      // A zip that lacks the learner's own file must not pass for all of their work.
      if (await isStored(contents, path)) throw error;
      missing.push(path);
    }
  }
  for (const [context, bytes] of unsaved) {
    // If another tab has saved since, the zip has both versions.
    const clash = await inTurn(context, async () => {
      const stored = await find(contents, context.path);
      return stored && stored.last_modified !== context.contentsModel.last_modified;
    });
    const path = clash ? otherName(context.path, "not saved", 1) : context.path;
    files.set(path, { path, bytes, modified: new Date() });
  }
  const archive = await zip([...files.values()]);
  return { archive, missing: missing.filter((path) => !files.has(path)) };
}

// Add the zips and notebooks that a learner chose. No work that is here is replaced.
// Gives the paths that were `added`, those put `beside` other work, and the `faults`.
export async function bringIn(contents, chosen) {
  const outcome = { added: [], beside: [], faults: [] };
  const attempt = (file, action) =>
    action().catch((error) => {
      const cause = error.message;
      const unread = say("{file} cannot be read ({cause}).", { file, cause });
      outcome.faults.push(error instanceof Unfit ? cause : unread);
    });
  for (const file of chosen) {
    await attempt(file.name, async () => {
      for (const { path, read } of await opened(file)) {
        await attempt(path, async () => {
          const placed = await place(contents, path, await read());
          if (placed) outcome[placed === path ? "added" : "beside"].push(placed);
        });
      }
    });
  }
  return outcome;
}

const isWork = (path) =>
  !path.split("/").some((part) => /^(\.|__MACOSX$|__pycache__$|$)/.test(part));

async function opened(file) {
  const holes = { file: file.name, size: MAX_BYTES / 1e6 };
  if (file.size > MAX_BYTES) throw new Unfit(say("{file} is larger than {size} MB.", holes));
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!/\.zip$/i.test(file.name)) return [{ path: file.name, read: () => bytes }];
  const files = unzip(file.name, bytes, (path) => isWork(path.replace(/^\.\//, "")));
  if (!files.length) throw new Unfit(say("{file} holds no files.", holes));
  // A zip of a course's folder has that folder's name before each path.
  let top = files[0].path.replace(/[^/]*$/, "");
  while (!files.every(({ path }) => path.startsWith(top))) top = top.replace(/[^/]*\/$/, "");
  return files.map(({ path, read }) => ({ path: path.slice(top.length), read }));
}

// A notebook from elsewhere cannot vouch for itself, so its scripts do not run.
function parse(file, bytes) {
  if (!bytes.length) throw new Unfit(say("{file} is empty.", { file }));
  try {
    const wide = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]];
    const notebook = JSON.parse(new TextDecoder(wide, { fatal: true }).decode(bytes));
    notebook.metadata ??= {};
    for (const cell of notebook.cells) delete cell.metadata?.trusted;
    return withoutWidgets(notebook);
  } catch {
    throw new Unfit(say("{file} is damaged, or is not a notebook.", { file }));
  }
}

function base64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 0x8000) {
    text += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  }
  return btoa(text);
}

async function sitesOwn(contents, path) {
  const response = await sitesFile(contents, path);
  if (!response.ok) throw new Error(response.statusText);
  return new Uint8Array(await response.arrayBuffer());
}

// The path at which the file was put, or null if it holds no work that is new here.
async function place(contents, path, bytes) {
  const essence = (data) => (isNotebook(path) ? workIn(parse(path, data)) : base64(data));
  const brought = essence(bytes);
  if (await find(contents, path)) {
    if (isNotebook(path) && isBlank(parse(path, bytes))) return null;
    if (brought === (await sitesOwn(contents, path).then(essence).catch(() => null))) return null;
  }
  let target = path;
  for (let number = 1; await find(contents, target); number++) {
    const here = await storedBytes(contents, target).then(essence).catch(() => null);
    if (here === brought) return null;
    // A lesson is offered its update. A picture or a page would hide the site's for ever.
    if (isNotebook(path) && !(await isStored(contents, target))) break;
    target = otherName(path, "brought in", number);
  }
  try {
    const folders = target.split("/").slice(0, -1);
    for (let depth = 1; depth <= folders.length; depth++) {
      const folder = folders.slice(0, depth).join("/");
      if (await find(contents, folder)) continue;
      await contents.save(folder, { type: "directory", format: "json" });
    }
    const model = isNotebook(path)
      ? { type: "notebook", format: "json", content: parse(path, bytes) }
      : { type: "file", format: "base64", content: brought };
    await contents.save(target, model);
  } catch (error) {
    const { message, name } = error.cause ?? error;
    const cause = message || name;
    throw new Unfit(say("{path} could not be stored ({cause}).", { path, cause }));
  }
  return target;
}
