// JupyterLite's worker imports this in place of Pyodide's own module. It starts Pyodide
// with every package in place, so that nothing has to be looked up or installed.
import { loadPyodide as load } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const START = `
import importlib.util, sys, types

# JupyterLite sets options on its installer, which has nothing to install from here.
piplite = sys.modules["piplite"] = types.ModuleType("piplite")
piplite.piplite = sys.modules["piplite.piplite"] = piplite

import pyodide_kernel

pyodide_kernel.ipython_shell.Completer.use_jedi = False
if importlib.util.find_spec("coro.course.browser"):
    from coro.course.browser import start

    start()
`;

async function unpacked(name, type) {
  const response = await fetch(new URL(`${name}.bin`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  const body = response.body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

export async function loadPyodide({ packages, ...options }) {
  const wasm = unpacked("wasm", "application/wasm");
  const [library, ...archives] = ["library", "packages", "course"].map(async (name) =>
    (await unpacked(name, "application/zip")).blob(),
  );
  // Pyodide has no option for where its WebAssembly comes from.
  const plain = self.fetch;
  self.fetch = (url, ...rest) =>
    String(url).endsWith("/pyodide.asm.wasm") ? wasm : plain(url, ...rest);
  const pyodide = await load({
    ...options,
    createPyodideModule,
    stdLibURL: URL.createObjectURL(await library),
    lockFileContents: LOCK,
    packageBaseUrl: options.indexURL,
  });
  self.fetch = plain;
  for (const archive of archives) {
    pyodide.unpackArchive(await (await archive).arrayBuffer(), "zip", {
      extractDir: "/lib/python3.14/site-packages",
    });
  }
  await pyodide.runPythonAsync(START, { globals: pyodide.toPy({}) });
  return pyodide;
}

const LOCK = {
  info: { abi_version: "2026_0", arch: "wasm32", platform: "emscripten_5_0_3", python: "3.14.2" },
  packages: {},
};
