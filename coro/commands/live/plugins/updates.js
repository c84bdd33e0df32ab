// A stored lesson hides the site's, so offer the site's newer one.
// Python does the merge, as it does for `coro update`. The files are handled here.
import { element } from "../page.js";
import { save } from "../saving.js";
import { counted, say } from "../words.js";
import { askKernel, withNewKernel } from "./kernels.js";
import { isBehind } from "./stamps.js";
import { find, firstFree, isStored, notify, sitesFile, store, storedNotebook } from "./storage.js";

const BACKUPS = "before-update";
const COMMAND = "coro-course:update";
const ANSWER_TIME = 700; // milliseconds, for another tab to say that it is open

export default function (app) {
  const channel = new BroadcastChannel(`coro-updates ${app.serviceManager.serverSettings.baseUrl}`);
  channel.onmessage = ({ data }) => data === "anyone?" && channel.postMessage("here");
  app.commands.addCommand(COMMAND, { execute: () => updateInDialog(app, channel) });
  // Not returned, since the page would wait for it.
  app.restored.then(() => offer(app));
}

async function sitesLesson(contents, name) {
  const response = await sitesFile(contents, name);
  // A site that is in trouble says nothing about whether the lesson is up to date.
  const { status } = response;
  if (status >= 500) throw new Error(say("The site gave error {status}.", { status }));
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
    const lesson = await sitesLesson(contents, name);
    const ours = lesson?.metadata?.coro;
    // The site has no solved lessons to merge a solved one with.
    if (ours && !stamp?.solved && isBehind(path, stored, ours)) behind.set(path, lesson);
  }
  return behind;
}

async function offer(app) {
  const behind = await findBehind(app).catch(() => null); // The next visit asks again.
  if (!behind?.size) return;
  const [file] = behind.keys();
  const news = counted(
    "There is a newer version of {file}. An update keeps your work.",
    "There is a newer version of {n} of your lessons. An update keeps your work.",
    behind.size,
    { file },
  );
  const actions = [{ label: say("Update"), displayType: "accent", commandId: COMMAND }];
  await notify(app, news, { actions });
}

// The dialog keeps the learner out of the notebooks while they are being replaced.
async function updateInDialog(app, channel) {
  const path = app.shell.currentWidget?.context?.path;
  const title = element("h2", {}, say("Updating your lessons…"));
  const lines = element("div", { role: "status" });
  const close = element("button", { className: "jp-mod-styled jp-mod-accept", disabled: true }, say("OK"));
  const dialog = element("dialog", { className: "coro-update jp-ThemedContainer" }, title, lines, close);
  dialog.style.cssText = `position: fixed; inset: 0; margin: auto; max-width: 40em;
    padding: 0 1.5em 1.5em; color: var(--jp-ui-font-color1); background: var(--jp-layout-color1);
    border: 1px solid var(--jp-border-color1); font: 14px/1.5 var(--jp-ui-font-family)`;
  const tell = (text) => lines.append(element("p", {}, text));
  close.onclick = () => dialog.close();
  // Escape closes a dialog, and a browser does not always let a page refuse that.
  dialog.onclose = () => (close.disabled ? dialog.showModal() : dialog.remove());
  dialog.onkeydown = (event) => event.stopPropagation();
  document.body.append(dialog);
  dialog.showModal();
  try {
    await update(app, channel, tell);
    title.textContent = say("The update is done");
  } catch (error) {
    title.textContent = say("The update has stopped");
    tell(say("{cause} None of your work is lost.", { cause: error.message }));
    dialog.addEventListener("close", () => offer(app));
  }
  // Only now can it take the focus. Any other lesson would cost a Python of its own.
  if (path) dialog.addEventListener("close", () => app.commands.execute("docmanager:open", { path }));
  close.disabled = false;
  close.focus();
}

async function update(app, channel, tell) {
  const { contents } = app.serviceManager;
  await refuseIfOtherTabs(channel);
  const behind = await findBehind(app);
  if (!behind.size) return tell(say("Your lessons are up to date."));
  await saveAndClose(app, behind);
  await withNewKernel(app, async (kernel) => {
    await refuseIfOtherTabs(channel); // one may have opened while Python started
    const backups = await firstFree(contents, (number) => `${BACKUPS}/${number}`);
    await store(contents, backups);
    for (const [path, lesson] of behind) {
      const before = await find(contents, path);
      const old = await storedNotebook(contents, path);
      const texts = { old: JSON.stringify(old), new: JSON.stringify(lesson) };
      const { summary, text } = await askKernel(kernel, "update", texts);
      if (text) {
        await contents.copy(path, backups);
        if ((await find(contents, path)).last_modified !== before.last_modified) {
          throw new Error(say("{path} was saved just now, in another tab.", { path }));
        }
        await store(contents, path, JSON.parse(text));
      }
      tell(say("{path}: {summary}", { path, summary }));
    }
    tell(say("The old files are in {backups}.", { backups }));
  });
}

async function refuseIfOtherTabs(channel) {
  let answered = false;
  const note = ({ data }) => (answered ||= data === "here");
  channel.addEventListener("message", note);
  channel.postMessage("anyone?");
  await new Promise((resolve) => setTimeout(resolve, ANSWER_TIME));
  channel.removeEventListener("message", note);
  if (answered) {
    throw new Error(say("The course is open in another tab, which could save over the update. Close it."));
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
