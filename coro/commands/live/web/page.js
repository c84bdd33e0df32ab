// Downloads Python while JupyterLab starts, says how far it is, and serves each kernel.
import { say } from "./words.js";

const box = document.getElementById("coro-loading");
const [words, bar] = box.children;
const { parts: sizes, first } = JSON.parse(box.dataset.edition);

// The share of the bar that is full when a stage begins, and what the stage is.
const DOWNLOAD = 0.55;
const STAGES = {
  page: [DOWNLOAD, say("Opening the lesson")],
  python: [0.65, say("Starting Python")],
  packages: [0.8, say("Starting Python: the notebook's tools")],
  course: [0.92, say("Starting Python: the course")],
};
const starting = new Map([[window, "page"]]); // who is being waited for -> the stage
const total = Object.values(sizes).reduce((a, b) => a + b);
let received = 0;

function show() {
  const [stage] = [...starting.values()].reverse();
  const mb = (bytes) => (bytes / 1e6).toFixed(1);
  const part = say("Downloading Python: {part} of {all} MB", { part: mb(received), all: mb(total) });
  const [share, text] =
    received < total ? [(DOWNLOAD * received) / total, part] : (STAGES[stage] ?? [1, ""]);
  box.hidden = !stage;
  bar.value = share;
  words.textContent = text;
}

// This is from trouble.js. The last line of a traceback names the error.
const fail = (cause) => window.coroFailed(cause.trim().split("\n").pop());

async function download(name) {
  // The host is asked each time, so that the parts are all of one export.
  const response = await fetch(new URL(`../python/${name}.bin`, import.meta.url), {
    cache: "no-cache",
  });
  const { ok, status } = response;
  if (!ok) throw new Error(say("{name}.bin gave error {status}", { name, status }));
  const counter = new TransformStream({
    transform(chunk, next) {
      received += chunk.length;
      show();
      next.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return [name, await new Response(body).blob()];
}

const parts = Promise.all(Object.keys(sizes).map(download)).then(Object.fromEntries);
parts.then(
  () => {
    received = total;
    show();
  },
  (error) => fail(error.message),
);

// JupyterLite keeps its workers to itself, so this is the only place to meet them.
window.Worker = class extends Worker {
  constructor(...details) {
    super(...details);
    const offered = {
      ...window.coroFiles, // from plugins/files.js
      parts: () => (this.#reached("python"), parts),
      reached: (stage) => this.#reached(stage),
      failed: fail,
    };
    this.addEventListener("error", ({ message }) => message || fail(say("a worker did not load")));
    this.addEventListener("message", async ({ data, ports: [port] }) => {
      if (!data?.coroAsks) return;
      try {
        port.postMessage({ value: await offered[data.coroAsks](...data.values) });
      } catch (error) {
        port.postMessage({ error: error.message });
      }
    });
  }

  #reached(stage) {
    starting.delete(window);
    if (stage === "ready") starting.delete(this);
    else starting.set(this, stage);
    show();
  }

  terminate() {
    this.#reached("ready");
    super.terminate();
  }
};

// JupyterLite adds to the history as it opens a lesson, and then ignores the browser's
// Back button. With one entry, Back returns to the page that the learner came from.
history.pushState = history.replaceState;

// Only the site's page of this handout has the site's address in its commands.
addEventListener(
  "click",
  (event) => {
    if (!event.target.closest?.('a[href$="/files/docs/install.md"]')) return;
    event.preventDefault();
    event.stopPropagation();
    open(new URL("../../docs/install.html", import.meta.url));
  },
  { capture: true },
);

// JupyterLite sets this as it starts.
const app = await new Promise((resolve) => {
  if (window.jupyterapp) return resolve(window.jupyterapp);
  Object.defineProperty(window, "jupyterapp", {
    configurable: true,
    set(value) {
      Object.defineProperty(window, "jupyterapp", { value, writable: true });
      resolve(value);
    },
  });
});

// Each open lesson costs a Python of its own, so a reload opens only the one in front.
// The address names it, and the browser remembers it for an address that names none.
const LAST = `coro-last ${new URL("..", import.meta.url).pathname}`;
const asked = new URLSearchParams(location.search).has("path");

let memory = null;
try {
  memory = localStorage;
} catch {
  // The browser lets this site store nothing. The top bar says so.
}

function follow() {
  const path = app.shell.currentWidget?.context?.path;
  if (!path) return;
  history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
  memory?.setItem(LAST, path);
}

// The list of files would take half of a narrow window, and nearly all of a phone's.
const makeRoom = () => innerWidth <= 760 && app.shell.collapseLeft();

// JupyterLite opens that list again, to show the file that the address names.
app.commands.commandExecuted.connect(function once(_, { id, result }) {
  if (id !== "docmanager:show-in-file-browser") return;
  app.commands.commandExecuted.disconnect(once);
  if (asked) result.then(makeRoom);
});

await app.restored;
// JupyterLite goes on without an extension that it cannot load, and this one keeps the work.
if (!app.hasPlugin("coro-course:saving")) fail(say("the part that saves your work did not load"));
if (!asked) {
  const open = (path) => app.commands.execute("docmanager:open", { path });
  await open(memory?.getItem(LAST) ?? first).catch(() => open(first));
}
makeRoom();
app.shell.currentPathChanged.connect(follow);
follow();
// A handout starts no kernel, and a name that is wrong opens nothing.
if (!app.shell.currentWidget?.sessionContext) {
  starting.delete(window);
  show();
}
