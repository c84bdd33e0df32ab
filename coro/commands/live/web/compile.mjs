// Usage: node compile.mjs PYODIDE FOLDER
//
// Compiling what a kernel imports takes most of its start, so it is done here, once, by
// the Python that will load it. FOLDER has packages.zip, and gets compiled.zip.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

// Node would quote the line that threw, which is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [home, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
const pyodide = await loadPyodide();
const packages = `${pyodide.runPython("import site; site.getsitepackages()[0]")}/packages.zip`;
pyodide.FS.writeFile(packages, readFileSync(join(folder, "packages.zip")));
pyodide.runPython(`
import sys
sys.path.append("${packages}")

import pyodide_kernel
import anywidget, ipywidgets
import difflib, fractions, html, importlib.resources, statistics
pyodide_kernel.ipython_shell.run_cell("1 / 0", silent=True)
specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]

import importlib.util, marshal, zipfile, zipimport
with zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for spec in {spec.origin: spec for spec in specs if spec}.values():
        if isinstance(spec.loader, zipimport.zipimporter):
            part = "packages" if spec.loader.archive == "${packages}" else "library"
            name = spec.origin.removeprefix(spec.loader.archive)
            # Flag 1 says that no source file is to be compared with it (PEP 552).
            header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
            code = marshal.dumps(spec.loader.get_code(spec.name))
            compiled.writestr(f"{part}{name}c", header + code)
`);
writeFileSync(join(folder, "compiled.zip"), pyodide.FS.readFile("/compiled.zip"));
