// JupyterLite shows the learner's files to a kernel through a service worker, which a
// page on plain http, or in a private window, may not have. There the kernel gets a
// copy of the files before each cell, and what it changed goes back after the cell.
import { say } from "./words.js";

const DRIVE = "/drive";

const AROUND_EACH_CELL = `
import sys
from pyodide_kernel import kernel_instance as kernel

plain = kernel.run

def no_input(prompt=""):
    raise RuntimeError(
        "input() cannot work on plain http, or in a private window. "
        "Put the value in your code instead."
    )

async def run(code):
    if await before(kernel.get_parent()["header"]["session"]):
        # This needs the service worker too, and would return None without it.
        kernel.interpreter.input = kernel.interpreter.getpass = no_input
    try:
        return await plain(code)
    finally:
        if problem := await after():
            print(problem, file=sys.stderr)

kernel.run = run
`;

export function mirror(pyodide, ask) {
  const { FS } = pyodide;
  let needed; // not known until JupyterLite has had its chance to mount the drive
  let theirs = new Map(); // path -> the page's version of it
  let ours = new Map(); // path -> its version here, when the two last agreed

  /** Every path here, folders first, with something that changes when it does. */
  function versions(folder = "", found = new Map()) {
    for (const name of FS.readdir(`${DRIVE}/${folder}`)) {
      if ([".", "..", "__pycache__"].includes(name)) continue;
      const { mode, mtime, size } = FS.lstat(`${DRIVE}/${folder}${name}`);
      if (FS.isFile(mode)) found.set(folder + name, `${+mtime} ${size}`);
      if (!FS.isDir(mode)) continue;
      found.set(folder + name, "folder");
      versions(`${folder}${name}/`, found);
    }
    return found;
  }

  /** Gives whether this kernel works on a copy. */
  async function before(session) {
    if (needed === undefined && (needed = !FS.analyzePath(DRIVE).exists)) {
      const folder = `${DRIVE}/${await ask("folderOf", session)}`;
      FS.mkdirTree(folder);
      FS.chdir(folder);
    }
    if (!needed) return false;
    await after(); // a widget's callback may have written something
    const { listing, changed } = await ask("read", theirs);
    for (const path of [...theirs.keys()].reverse()) {
      if (listing.has(path)) continue;
      try {
        (theirs.get(path) === "folder" ? FS.rmdir : FS.unlink)(`${DRIVE}/${path}`);
        ours.delete(path);
      } catch {
        // It has gone already, or it is a folder that is in use here.
      }
    }
    for (const [path, bytes] of changed) {
      if (bytes) FS.writeFile(`${DRIVE}/${path}`, bytes);
      else FS.mkdirTree(`${DRIVE}/${path}`);
    }
    const now = versions();
    for (const path of changed.keys()) if (now.has(path)) ours.set(path, now.get(path));
    theirs = listing;
    return true;
  }

  /** Gives a line about each file that could not be kept. */
  async function after() {
    if (!needed) return "";
    const now = versions();
    const changes = [...ours.keys()].filter((path) => !now.has(path)).reverse();
    changes.push(...[...now.keys()].filter((path) => now.get(path) !== ours.get(path)));
    const problems = [];
    for (const path of changes) {
      try {
        if (now.has(path)) {
          const bytes = now.get(path) === "folder" ? null : FS.readFile(`${DRIVE}/${path}`);
          theirs.set(path, await ask("write", path, bytes));
          ours.set(path, now.get(path));
        } else {
          await ask("remove", path);
          theirs.delete(path);
          ours.delete(path);
        }
      } catch (error) {
        problems.push(say("The browser could not keep {path}: {cause}", { path, cause: error.message }));
      }
    }
    return problems.join("\n");
  }

  pyodide.runPython(AROUND_EACH_CELL, { globals: pyodide.toPy({ before, after }) });
}
