// Taking all of a learner's work out of the browser, and bringing it back in.
import { storedBytes } from "../page.js";
import { inTurn } from "../saving.js";
import { say } from "../words.js";
import { isEdited } from "./keeping.js";
import { askAnyKernel } from "./kernels.js";
import { mayBeBlank } from "./stamps.js";
import { base64, everythingIn, find, isStored, otherName, sitesFile, store } from "./storage.js";
import { withoutWidgets, workIn } from "./storage.js";
import { MAX_BYTES, Unfit, unzip, zip } from "./zip.js";

const bytesOf = ({ model }) =>
  new TextEncoder().encode(
    model.cells ? JSON.stringify(withoutWidgets(model.toJSON())) : model.toString(),
  );

// The whole folder as a zip, and the paths that could not be had. `open` has the
// contexts of the open files, whose latest changes may not be stored.
export async function pack(contents, open) {
  // These come first: a file that is saved while the folder is read may be missed there.
  const unsaved = open.filter(isEdited).map((context) => [context, bytesOf(context)]);
  const [files, missing] = [new Map(), []];
  for await (const { path, type, last_modified } of everythingIn(contents, "")) {
    if (type === "directory") continue;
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
export async function bringIn(app, chosen) {
  const { contents } = app.serviceManager;
  const outcome = { added: [], beside: [], faults: [] };
  const attempt = (file, action) =>
    action().catch((error) => {
      const cause = error.message;
      const unread = say("{file} cannot be read ({cause}).", { file, cause });
      outcome.faults.push(error instanceof Unfit ? cause : unread);
    });
  const brought = [];
  for (const file of chosen) {
    await attempt(file.name, async () => {
      for (const { path, read } of await opened(file)) {
        await attempt(path, async () => {
          const content = contentOf(path, await read());
          if (!(await isSitesOwn(contents, path, content))) brought.push({ path, content });
        });
      }
    });
  }
  const blank = await blankAmong(app, brought).catch(() => []); // then all count as work
  for (const { path, content } of brought) {
    await attempt(path, async () => {
      if (blank.includes(content) && (await find(contents, path))) return;
      const placed = await place(contents, path, content);
      if (placed) outcome[placed === path ? "added" : "beside"].push(placed);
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

// A notebook, or else the bytes. One from elsewhere cannot vouch for itself, so its
// scripts do not run.
function contentOf(file, bytes) {
  if (!/\.ipynb$/i.test(file)) return bytes;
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

const essence = (content) => (content.cells ? workIn(content) : base64(content));

// Whether the file at `path` holds the same work. `bytes` is a promise of that file.
const isSame = (content, path, bytes) =>
  bytes.then((had) => essence(contentOf(path, had)) === essence(content)).catch(() => false);

async function isSitesOwn(contents, path, content) {
  if (!(await find(contents, path))) return false;
  const download = sitesFile(contents, path).then((response) => response.arrayBuffer());
  return isSame(content, path, download.then((buffer) => new Uint8Array(buffer)));
}

// The lessons that are just as another version, or another language, handed them out.
async function blankAmong(app, files) {
  const lessons = files.map(({ content }) => content).filter(mayBeBlank);
  if (!lessons.length) return [];
  const { blank } = await askAnyKernel(app, "blank", lessons.map((each) => JSON.stringify(each)));
  return lessons.filter((_, index) => blank[index]);
}

// The path at which the file was put, or null if it is here already.
async function place(contents, path, content) {
  let target = path;
  for (let number = 1; await find(contents, target); number++) {
    if (await isSame(content, path, storedBytes(contents, target))) return null;
    // A lesson is offered its update. A picture or a page would hide the site's for ever.
    if (content.cells && !(await isStored(contents, target))) break;
    target = otherName(path, "brought in", number);
  }
  try {
    await store(contents, target, content);
  } catch (error) {
    const { message, name } = error.cause ?? error;
    throw new Unfit(say("{path} could not be stored ({cause}).", { path, cause: message || name }));
  }
  return target;
}
