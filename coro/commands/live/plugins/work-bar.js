// In the top bar: where the work lives, and how to take it along.
import { addStyle, addToTopBar, element, isNotebook, openDocuments } from "../page.js";
import { save } from "../saving.js";
import { say, series } from "../words.js";
import { bringIn, pack } from "./carrying.js";
import { catchUp, writes } from "./keeping.js";

const ZIP = "coro-work.zip";
const NARROW = "(max-width: 760px)"; // the buttons then get a row of their own
const STYLE = `
.coro-work { display: flex; align-items: center; justify-content: flex-end; gap: 0.6em;
  flex: none; margin-left: auto; padding: 0 0.6em; white-space: nowrap;
  font-size: var(--jp-ui-font-size1); color: var(--jp-ui-font-color1); }
.coro-work button, .coro-note button { padding: 0.15em 0.7em; font: inherit;
  color: inherit; background: var(--jp-layout-color1); cursor: pointer;
  border: 1px solid var(--jp-border-color1); border-radius: 4px; }
.coro-work .coro-download { color: white; border-color: transparent; background: #1565c0; }
.coro-work.coro-refused span { color: var(--jp-error-color1); font-weight: 600; }
@media (max-width: 1000px) { .coro-work:not(.coro-refused) span { display: none; } }
@media ${NARROW} {
  #main #jp-top-panel { flex-wrap: wrap; min-height: calc(2 * var(--jp-private-menubar-height)); }
  #jp-top-panel > * { height: var(--jp-private-menu-panel-height); }
  #jp-menu-panel { flex: 1 1 80%; min-width: 0; } }
.coro-note { position: fixed; z-index: 900; top: 34px; right: 8px; box-sizing: border-box;
  width: min(28em, 100vw - 16px); max-height: 70vh; overflow: auto; padding: 0.3em 1em 0.8em;
  font: var(--jp-content-font-size1)/1.45 var(--jp-ui-font-family); overflow-wrap: anywhere;
  color: var(--jp-ui-font-color1); background: var(--jp-layout-color1);
  border: 1px solid var(--jp-border-color1); box-shadow: var(--jp-elevation-z6); }
.coro-note p { margin: 0.6em 0; }
.coro-note a { color: var(--jp-content-link-color); text-decoration: underline; }
body[data-jp-deck-mode="presenting"] .coro-note { display: none; }
`;

// A note takes neither the focus nor the keys: the learner may be typing.
function tell(...paragraphs) {
  document.querySelector(".coro-note")?.remove();
  const note = element(
    "div",
    { className: "coro-note", role: "status" },
    ...paragraphs.filter(Boolean).map((text) => element("p", {}, text)),
    element("button", { onclick: () => note.remove() }, say("OK")),
  );
  document.body.append(note);
}

async function download(contents, open) {
  const { archive, missing } = await pack(contents, open);
  const install = new URL("../docs/install.html", contents.serverSettings.baseUrl);
  const href = URL.createObjectURL(archive);
  element("a", { href, download: ZIP }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(
    say("{zip} holds the lessons and all your work.", { zip: ZIP }),
    say('To go on in another browser, click "Bring work in" there.'),
    element("a", { href: install, target: "_blank" }, say("Go on in an installed course")),
    missing.length &&
      say(
        "The site did not answer, so the zip lacks files that you have not changed. " +
          "coro start adds what is missing.",
      ),
  );
}

async function upload(app, open, chosen) {
  const { contents } = app.serviceManager;
  await Promise.all(open.map(save));
  const { added, beside, faults } = await bringIn(app, chosen);
  await Promise.all(open.filter(isNotebook).map((context) => catchUp(contents, context)));
  const nothing = !(added.length || beside.length || faults.length);
  tell(
    nothing && say("All of that is here already."),
    added.length && say("Brought in: {files}.", { files: series(added) }),
    beside.length &&
      say(
        "Another file of the same name is here, and it stays. What you brought " +
          "is beside it, as: {files}.",
        { files: series(beside) },
      ),
    ...faults.map((fault) => say("Left out: {fault}", { fault })),
  );
}

// Without a database, JupyterLite keeps files only in the page's memory.
const hasDatabase = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("coro: is storage allowed?");
    request.onsuccess = () => resolve(request.result.close());
    request.onerror = reject;
  }).then(
    () => true,
    () => false,
  );

const warnOfNoStorage = () =>
  tell(
    say(
      "This browser does not let the course store anything. You can work, but all of it " +
        "is lost when you close or reload this page.",
    ),
    say('Click "Download my work" before you leave, and "Bring work in" when you come back.'),
  );

// Once for each site, when there first is something to lose.
async function explain(site) {
  // There is no such request on plain http.
  const promised = navigator.storage?.persist().catch(() => false);
  const told = `coro: told where work lives at ${site}`;
  if (localStorage.getItem(told)) return;
  localStorage.setItem(told, "yes");
  // Firefox asks the learner, who may never answer.
  const unanswered = new Promise((resolve) => setTimeout(resolve, 1000, false));
  const lasting = await Promise.race([promised, unanswered]);
  tell(
    say("Your work is saved as you go, in this browser only. Nothing is sent anywhere."),
    lasting
      ? say("It is lost if you clear the browser's data.")
      : say(
          "The browser has not promised to keep it. A private window forgets it when " +
            "you close it, and so do some school computers.",
        ),
    say('Before you leave, click "Download my work" to keep a copy.'),
  );
}

export default function (app) {
  const { contents, serverSettings } = app.serviceManager;
  const open = openDocuments(app);
  const failed = (error) => tell(say("That did not work: {cause}", { cause: error.message }));

  const picker = element("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = () => {
    upload(app, open(), [...picker.files]).catch(failed);
    picker.value = "";
  };
  const take = element("button", { className: "coro-download" }, say("Download my work"));
  take.onclick = async () => {
    take.disabled = true;
    await download(contents, open()).catch(failed);
    take.disabled = false;
  };
  const bring = element("button", { onclick: () => picker.click() }, say("Bring work in"));
  bring.title = say("Choose {zip}, or notebooks. No work that is here is replaced.", { zip: ZIP });
  const state = element("span", { role: "status" });
  const node = element("div", { className: "coro-work" }, state, take, bring, picker);

  function show(refused) {
    node.classList.toggle("coro-refused", refused);
    const words = refused
      ? say("Not saved: this browser's storage is full or turned off.")
      : say("Your work lives in this browser only.");
    if (state.textContent !== words) state.textContent = words;
  }
  hasDatabase().then((allowed) => {
    show(!allowed);
    if (!allowed) return warnOfNoStorage();
    writes.addEventListener("refused", () => show(true));
    writes.addEventListener("kept", () => show(false));
    writes.addEventListener("kept", () => explain(serverSettings.baseUrl), { once: true });
  });

  addStyle(STYLE);
  // JupyterLab measures the top bar only when it is told to.
  matchMedia(NARROW).onchange = () => app.shell.fit();
  addToTopBar(app, "coro-work", node, 1000);
}
