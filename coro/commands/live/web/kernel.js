// JupyterLite's worker imports this in place of Pyodide's own module. It starts Pyodide
// with every package in place, so that nothing has to be looked up or installed.
import { mirror } from "./mirror.js";
import { loadPyodide as load } from "./pyodide.js";

const KERNEL = `
import site, sys, types

sys.path.append(f"{site.getsitepackages()[0]}/packages.zip")

# JupyterLite sets options on its installer, which has nothing to install from here.
async def for_pip_magic(words):
    return "raise RuntimeError('The browser edition cannot install packages.')"

piplite = types.ModuleType("piplite")
piplite.piplite = piplite.cli = piplite
piplite.get_transformed_code = for_pip_magic
sys.modules |= dict.fromkeys(["piplite", "piplite.piplite", "piplite.cli"], piplite)

import pyodide_kernel

pyodide_kernel.ipython_shell.Completer.use_jedi = False
`;
const INSTALL_PAGE = new URL("../../docs/install.html", import.meta.url).href;
const COURSE = "from coro.commands.live.kernel import start; start()";

/** Call one of the functions that page.js offers to a kernel. */
function ask(name, ...values) {
  const { port1, port2 } = new MessageChannel();
  self.postMessage({ coroAsks: name, values }, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.value);
    };
  });
}

async function start(options) {
  const parts = await ask("parts");
  const address = (blob, type) => URL.createObjectURL(blob.slice(0, blob.size, type));
  const script = await import(address(parts.script, "text/javascript"));

  // Pyodide has no option for where its WebAssembly comes from.
  const plain = self.fetch;
  const wasm = address(parts.wasm, "application/wasm");
  self.fetch = (url, ...rest) =>
    plain(String(url).endsWith("/pyodide.asm.wasm") ? wasm : url, ...rest);
  const pyodide = await load({
    ...options,
    packages: [],
    env: { ...options.env, CORO_INSTALL_PAGE: INSTALL_PAGE },
    createPyodideModule: script.default,
    stdLibURL: address(parts.library),
    lockFileContents: await parts.lock.text(),
    packageBaseUrl: options.indexURL,
  });
  self.fetch = plain;

  ask("reached", "packages");
  const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
  const packages = new Uint8Array(await parts.packages.arrayBuffer());
  pyodide.FS.writeFile(`${extractDir}/packages.zip`, packages, { canOwn: true });
  pyodide.unpackArchive(await parts.course.arrayBuffer(), "zip", { extractDir });
  const globals = pyodide.toPy({});
  pyodide.runPython(KERNEL, { globals });

  ask("reached", "course");
  await pyodide.runPythonAsync(COURSE, { globals });
  mirror(pyodide, ask);
  return pyodide;
}

export async function loadPyodide(options) {
  try {
    const pyodide = await start(options);
    ask("reached", "ready");
    return pyodide;
  } catch (error) {
    ask("failed", error.message);
    throw error;
  }
}
