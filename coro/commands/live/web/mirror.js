// JupyterLite shows the learner's files to a kernel through a service worker, which a
// page on plain http, or in a private window, may not have. There the kernel gets a
// copy of the files before each cell, and what it changed goes back after the cell.
import { say } from "./words.js";

const DRIVE = "/drive";
const FOLDER = "folder"; // in place of a version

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

// Give one side what has changed on the other. Each `knew` the versions of its paths when
// the two last agreed. Gives a line about each path that failed, and the next copy tries again.
async function copy(from, to) {
  const now = await from.versions();
  const problems = [];
  async function pass(path) {
    try {
      if (now.has(path)) {
        const bytes = now.get(path) === FOLDER ? null : await from.read(path);
        to.knew.set(path, await to.write(path, bytes));
        from.knew.set(path, now.get(path));
      } else {
        await to.remove(path);
        for (const side of [from, to]) side.knew.delete(path);
      }
    } catch (error) {
      problems.push(say("The browser could not keep {path}: {cause}", { path, cause: error.message }));
    }
  }
  const gone = [...from.knew.keys()].filter((path) => !now.has(path)).reverse();
  const changed = [...now.keys()].filter((path) => now.get(path) !== from.knew.get(path));
  const isFolder = (path) => now.get(path) === FOLDER;
  for (const path of [...gone, ...changed.filter(isFolder)]) await pass(path);
  await Promise.all(changed.filter((path) => !isFolder(path)).map(pass));
  return problems.join("\n");
}

function kernelsFiles(FS) {
  const at = (path) => `${DRIVE}/${path}`;
  function versionOf(path) {
    const { mode, mtime, size } = FS.lstat(at(path));
    return FS.isDir(mode) ? FOLDER : `${+mtime} ${size}`;
  }
  function* versionsIn(folder) {
    for (const name of FS.readdir(at(folder))) {
      if ([".", "..", "__pycache__"].includes(name)) continue;
      const version = versionOf(folder + name);
      yield [folder + name, version];
      if (version === FOLDER) yield* versionsIn(`${folder}${name}/`);
    }
  }
  return {
    knew: new Map(),
    versions: () => new Map(versionsIn("")),
    read: (path) => FS.readFile(at(path)),
    write(path, bytes) {
      if (bytes) FS.writeFile(at(path), bytes);
      else FS.mkdirTree(at(path));
      return versionOf(path);
    },
    remove: (path) => (versionOf(path) === FOLDER ? FS.rmdir : FS.unlink)(at(path)),
  };
}

export function mirror(pyodide, ask) {
  const { FS } = pyodide;
  const kernel = kernelsFiles(FS);
  const page = { knew: new Map() }; // plugins/files.js has its functions
  for (const name of ["versions", "read", "write", "remove"]) page[name] = ask.bind(null, name);
  let needed; // not known until JupyterLite has had its chance to mount the drive

  // Gives whether this kernel works on a copy.
  async function before(session) {
    if (needed === undefined && (needed = !FS.analyzePath(DRIVE).exists)) {
      const folder = `${DRIVE}/${await ask("folderOf", session)}`;
      FS.mkdirTree(folder);
      FS.chdir(folder);
    }
    await after(); // a widget's callback may have written something
    if (needed) await copy(page, kernel);
    return needed;
  }
  const after = async () => needed && copy(kernel, page);

  pyodide.runPython(AROUND_EACH_CELL, { globals: pyodide.toPy({ before, after }) });
}
