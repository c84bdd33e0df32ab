// In the browser edition a stored lesson hides the site's, so offer the site's newer one.
// Python does the merge, as it does for `coro update`. The files are handled here.
import { element } from "./page.js";
import { save } from "./saving.js";
import { find, inBrowserEdition, isStored, notify, storedNotebook } from "./storage.js";

const BACKUPS = "before-update";
const COMMAND = "coro-course:update";
const ANSWER_TIME = 700; // milliseconds, for another tab to say that it is open

export default function (app) {
  if (!inBrowserEdition(app)) return;
  const channel = new BroadcastChannel(`coro-updates ${siteUrl(app, "")}`);
  channel.onmessage = ({ data }) => data === "anyone?" && channel.postMessage("here");
  app.commands.addCommand(COMMAND, { execute: () => updateInDialog(app, channel) });
  // Not returned, since the page would wait for it.
  app.restored.then(() => offer(app));
}

const siteUrl = (app, path) => new URL(path, app.serviceManager.serverSettings.baseUrl);

async function sitesLesson(app, name) {
  const address = siteUrl(app, `files/${encodeURIComponent(name)}`);
  const response = await fetch(address, { cache: "no-cache" });
  // A site that is in trouble says nothing about whether the lesson is up to date.
  if (response.status >= 500) throw new Error(`The site gave error ${response.status}.`);
  return response.ok ? response.json().catch(() => null) : null;
}

// Each stored notebook that is behind the site, by its path, with the site's lesson.
async function findBehind(app) {
  const { contents } = app.serviceManager;
  const behind = new Map();
  for (const { path, type } of (await contents.get("")).content) {
    if (type !== "notebook" || !(await isStored(contents, path))) continue;
    const stored = await storedNotebook(contents, path).catch(() => null);
    const stamp = stored?.metadata?.coro;
    const name = stamp?.lesson ?? path;
    if (!(Array.isArray(stored?.cells) && /^\d\d_/.test(name))) continue;
    const lesson = await sitesLesson(app, name);
    const ours = lesson?.metadata?.coro;
    if (!ours || ours.digest === stamp?.digest) continue;
    const order = String(stamp?.course ?? "").localeCompare(ours.course, "en", { numeric: true });
    // Under another name, it may be a page of notes that was cut from the lesson.
    const isNotes = path !== name && stored.cells.length < stamp.cells?.length / 4;
    if (order <= 0 && !isNotes && !stamp?.solved) behind.set(path, lesson);
  }
  return behind;
}

async function offer(app) {
  const behind = await findBehind(app).catch(() => null); // The next visit asks again.
  if (!behind?.size) return;
  const which = behind.size === 1 ? [...behind.keys()][0] : `${behind.size} of your lessons`;
  const actions = [{ label: "Update", displayType: "accent", commandId: COMMAND }];
  await notify(app, `There is a newer version of ${which}. An update keeps your work.`, { actions });
}

// The dialog keeps the learner out of the notebooks while they are being replaced.
async function updateInDialog(app, channel) {
  const path = app.shell.currentWidget?.context?.path;
  const title = element("h2", {}, "Updating your lessons…");
  const lines = element("div", { role: "status" });
  const close = element("button", { className: "jp-mod-styled jp-mod-accept", disabled: true }, "OK");
  const dialog = element("dialog", { className: "coro-update jp-ThemedContainer" }, title, lines, close);
  dialog.style.cssText = `position: fixed; inset: 0; margin: auto; max-width: 40em;
    padding: 0 1.5em 1.5em; color: var(--jp-ui-font-color1); background: var(--jp-layout-color1);
    border: 1px solid var(--jp-border-color1); font: 14px/1.5 var(--jp-ui-font-family)`;
  const say = (text) => lines.append(element("p", {}, text));
  close.onclick = () => dialog.close();
  // Escape closes a dialog, and a browser does not always let a page refuse that.
  dialog.onclose = () => (close.disabled ? dialog.showModal() : dialog.remove());
  dialog.onkeydown = (event) => event.stopPropagation();
  document.body.append(dialog);
  dialog.showModal();
  try {
    await update(app, channel, say);
    title.textContent = "The update is done";
  } catch (error) {
    title.textContent = "The update has stopped";
    say(`${error.message} None of your work is lost.`);
    dialog.addEventListener("close", () => offer(app));
  }
  // Only now can it take the focus. Any other lesson would cost a Python of its own.
  if (path) dialog.addEventListener("close", () => app.commands.execute("docmanager:open", { path }));
  close.disabled = false;
  close.focus();
}

async function update(app, channel, say) {
  const { contents, kernels } = app.serviceManager;
  await refuseIfOtherTabs(channel);
  const behind = await findBehind(app);
  if (!behind.size) return say("Your lessons are up to date.");
  await saveAndClose(app, behind);
  let kernel;
  try {
    kernel = await kernels.startNew({ name: "python" });
    await kernel.info;
    await refuseIfOtherTabs(channel); // one may have opened while Python started
    const backups = await newBackupFolder(contents);
    for (const [path, lesson] of behind) {
      const before = await find(contents, path);
      const old = await storedNotebook(contents, path);
      const { summary, notebook } = await merge(kernel, old, lesson);
      if (notebook) {
        await contents.copy(path, backups);
        if ((await find(contents, path)).last_modified !== before.last_modified) {
          throw new Error(`${path} was saved just now, in another tab.`);
        }
        await contents.save(path, { type: "notebook", format: "json", content: notebook });
      }
      say(`${path}: ${summary}`);
    }
    say(`The old files are in ${backups}.`);
  } finally {
    await kernel?.shutdown();
  }
}

async function refuseIfOtherTabs(channel) {
  let answered = false;
  const note = ({ data }) => (answered ||= data === "here");
  channel.addEventListener("message", note);
  channel.postMessage("anyone?");
  await new Promise((resolve) => setTimeout(resolve, ANSWER_TIME));
  channel.removeEventListener("message", note);
  if (answered) {
    throw new Error("The course is open in another tab, which could save over the update. Close it.");
  }
}

async function saveAndClose(app, paths) {
  const open = [...app.shell.widgets("main")].filter((each) => paths.has(each.context?.path));
  for (const { context } of open) {
    await context.ready;
    await save(context);
    await context.sessionContext.shutdown();
  }
  for (const widget of open) widget.dispose();
}

async function newBackupFolder(contents) {
  const make = (path) => contents.save(path, { type: "directory", format: "json" });
  if (!(await find(contents, BACKUPS))) await make(BACKUPS);
  let number = 1;
  while (await find(contents, `${BACKUPS}/${number}`)) number += 1;
  return (await make(`${BACKUPS}/${number}`)).path;
}

async function merge(kernel, old, lesson) {
  // A string in JSON is a string in Python too.
  const request = JSON.stringify(JSON.stringify({ old, new: lesson }));
  // The kernel cuts short what a cell prints, and a notebook may be longer than that.
  const code = `
import contextlib, io
from coro.course.updating.browser import answer
with contextlib.redirect_stdout(io.StringIO()) as printed:
    answer(${request})
display({"text/plain": printed.getvalue()}, raw=True)`;
  const future = kernel.requestExecute({ code, store_history: false });
  let printed = "";
  future.onIOPub = ({ content }) => (printed += content.data?.["text/plain"] ?? "");
  const { content } = await future.done;
  if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}.`);
  return JSON.parse(printed);
}
