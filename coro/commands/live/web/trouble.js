// The build puts this in the page itself, after words.js, so that it runs however badly
// the site is served.
const TYPES = { js: /(java|ecma)script/i, css: /^text\/css|^$/i };
const note = Object.assign(document.createElement("p"), { id: "coro-trouble", role: "alert" });
note.style.cssText = `position: fixed; z-index: 100000; inset: auto 1rem 2rem; margin: auto;
  max-width: 32rem; padding: 1rem; border: 2px solid #b3261e; border-radius: 8px;
  background: white; color: #1f2430; font: 16px/1.4 system-ui; overflow-wrap: anywhere`;
const tell = (words) => {
  note.textContent = words;
  document.documentElement.append(note);
};
// The first failure is the cause of the others.
window.coroFailed = (cause) =>
  note.isConnected ||
  tell(say("The course could not start ({cause}). Check the network, and reload this page.", { cause }));

// A browser refuses a script or a style of the wrong type, and tells the page no reason.
const checkType = async (address) => {
  const { origin, pathname } = new URL(address);
  const ending = pathname.split(".").pop();
  if (origin !== location.origin || !TYPES[ending]) return;
  const wrongType = async (cache) => {
    const response = await fetch(address, { cache });
    const type = response.headers.get("content-type") ?? "";
    await response.blob();
    return response.ok && !TYPES[ending].test(type) ? type || say("no type") : "";
  };
  if (!(await wrongType("force-cache"))) return;
  const type = await wrongType("reload");
  // The server has been put right, and only the browser's copy was wrong.
  if (!type) return location.reload();
  const wrong = say(
    "The course cannot work, because this server sends .{ending} files as {type}. If the site " +
      "is yours, correct that on the server, or run `python serve.py` in the site's folder.",
    { ending, type },
  );
  tell(wrong);
};
const checkTypes = (...addresses) => {
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  return Promise.allSettled([...new Set([...addresses, ...loaded])].map(checkType));
};

addEventListener("error", async ({ target }) => {
  if (!target.matches?.("script[src]") || window.jupyterapp) return;
  await checkTypes(target.src);
  coroFailed(say("{file} did not load", { file: new URL(target.src).pathname }));
}, true);
// Chromium says that a style has loaded even when it has refused it.
for (const event of ["load", "error"]) {
  const check = ({ target }) => target.rel === "stylesheet" && checkType(target.href);
  document.addEventListener(event, check, true);
}
addEventListener("unhandledrejection", () => window.jupyterapp || checkTypes());

if (location.protocol === "file:") {
  window.stop();
  tell(say("The live edition needs a web server: run `python serve.py` in the site's folder."));
}
