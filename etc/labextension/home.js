// The button "Progress" in the top bar: the lesson to go on with, the review, and the marks.
import { goTo } from "./home-place.js";
import { folderOf, workFilesIn, python, textsOf } from "./home-standing.js";
import { addStyle, addToTopBar, element, openNotebooks } from "./page.js";
import { say } from "./words.js";

const COMMAND = "coro:progress";
export const REVIEW = "review.ipynb";
// An installed course's kernel speaks English until a cell sets its language.
const { coroLanguage = "en" } = JSON.parse(document.getElementById("jupyter-config-data").text);
const SPEAK = coroLanguage === "en" ? "" : `from coro.languages import ${coroLanguage}\n`;
const REVIEW_CELL = {
  cell_type: "code",
  source: `${SPEAK}from coro.course import review\n\nreview()`,
  metadata: {},
};
const STYLE = `
#coro-home-button { display: flex; align-items: center; flex: none; margin-left: auto;
  padding-left: 0.6em; font-size: var(--jp-ui-font-size1); color: var(--jp-ui-font-color1); }
#coro-home-button:last-child { padding-right: 0.6em; }
#coro-home-button + .coro-work { margin-left: 0; }
#coro-home-button button, .coro-home button { padding: 0.15em 0.7em; font: inherit; color: inherit;
  background: var(--jp-layout-color1); cursor: pointer;
  border: 1px solid var(--jp-border-color1); border-radius: 4px; }
.coro-home { position: fixed; inset: 2.2rem 0 auto; margin: 0 auto; box-sizing: border-box;
  width: min(52em, 100vw - 16px); max-width: none; max-height: calc(100vh - 3rem);
  padding: 0; font: 14px/1.35 var(--jp-ui-font-family);
  color: var(--jp-ui-font-color1); background: var(--jp-layout-color1);
  border: 1px solid var(--jp-border-color1); border-radius: 8px; }
.coro-home::backdrop { background: var(--jp-dialog-background); }
.coro-home > div { padding: 0.9em 1.2em; }
.coro-home h2 { margin: 0; font-size: 1.3em; }
.coro-home .coro-row { display: flex; flex-wrap: wrap; gap: 0.5em; justify-content: space-between; }
.coro-home .coro-ways { margin: 0.7em 0; justify-content: start; }
.coro-home .coro-ways button { padding: 0.45em 0.9em; text-align: left; }
.coro-home .coro-go-on { color: white; background: #1565c0; border-color: transparent; font-weight: 600; }
.coro-home :focus-visible { outline: 2px solid var(--jp-brand-color1); outline-offset: 1px; }
.coro-home table { width: 100%; border-collapse: collapse; }
.coro-home th { border-bottom: 1px solid var(--jp-border-color1); }
.coro-home a { color: var(--jp-content-link-color); }
.coro-home a:is(:hover, [target]) { text-decoration: underline; }
@media (max-width: 480px) { .coro-home { font-size: 12px; } .coro-home > div { padding: 0.6em; } }
`;

async function open(app, path) {
  const panel = await app.commands.execute("docmanager:open", { path });
  await panel.context.ready;
  return panel;
}

// A review's answers are kept in the cell that asks, so it has a notebook of its own.
export async function makeReview(app, folder) {
  if ((await workFilesIn(app, folder)).some(({ name }) => name === REVIEW)) return;
  const cells = [{ ...REVIEW_CELL, id: "review", outputs: [], execution_count: null }];
  const metadata = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
  const content = { cells, metadata, nbformat: 4, nbformat_minor: 5 };
  const { contents } = app.serviceManager;
  await contents.save(folder + REVIEW, { type: "notebook", format: "json", content });
}

export async function review(app, folder) {
  await makeReview(app, folder);
  const panel = await open(app, folder + REVIEW);
  await panel.sessionContext.ready;
  // The notebook may be the learner's own, and none of their code is to run.
  const { sharedModel } = panel.model;
  const asks = (each) => each.cell_type === "code" && each.source === REVIEW_CELL.source;
  if (!sharedModel.cells.some(asks)) sharedModel.addCell(REVIEW_CELL);
  await goTo(panel, sharedModel.cells.findIndex(asks));
  const isChosen = app.shell.currentWidget === panel && asks(panel.content.activeCell.model.sharedModel);
  if (isChosen) await app.commands.execute("notebook:run-cell");
}

function contentOf(app, folder, home, close) {
  const button = (words, action, properties) =>
    element("button", { onclick: () => (close(), action()), ...properties }, words);
  const goOn = async ({ file }) => goTo(await open(app, folder + file), home.stops[file]);
  const missed = say("Review what you missed ({n})", { n: home.review });
  const ways = element(
    "div",
    { className: "coro-row coro-ways" },
    home.next ? button(home.advice, () => goOn(home.next), { className: "coro-go-on" }) : home.advice,
    home.review ? button(missed, () => review(app, folder)) : "",
  );
  // Python has escaped all of the learner's text in it.
  const table = element("div", { innerHTML: home.table });
  table.onclick = (event) => {
    const link = event.target.closest("a:not([target])");
    if (!link) return;
    event.preventDefault();
    close();
    open(app, folder + decodeURIComponent(link.getAttribute("href")));
  };
  return [ways, table];
}

// Nothing can be edited behind a modal dialog, so what it shows stays true.
async function show(app, contexts) {
  const current = app.shell.currentWidget;
  const folder = current?.sessionContext && current.context ? folderOf(current.context.path) : "";
  const ariaLabel = say("Your progress");
  const dialog = element("dialog", { className: "coro-home jp-ThemedContainer", ariaLabel });
  const close = () => dialog.close();
  const shut = element("button", { onclick: close }, say("Close"));
  const top = element("div", { className: "coro-row" }, element("h2", {}, ariaLabel), shut);
  const status = element("p", { role: "status" }, say("Reading your lessons…"));
  dialog.append(element("div", {}, top, status));
  dialog.onclose = () => dialog.remove();
  dialog.onclick = ({ target }) => target === dialog && close();
  dialog.onkeydown = (event) => event.stopPropagation();
  document.body.append(dialog);
  dialog.showModal();
  try {
    const home = await python.ask(app, await textsOf(app, await workFilesIn(app, folder), contexts));
    status.replaceWith(...contentOf(app, folder, home, close));
    dialog.querySelector(".coro-ways button")?.focus();
  } catch (error) {
    status.textContent = say("Your progress could not be read ({cause}). Try again.", {
      cause: error.message,
    });
  }
}

export default function (app) {
  const contexts = openNotebooks(app);
  app.commands.addCommand(COMMAND, { label: say("Progress"), execute: () => show(app, contexts()) });

  addStyle(STYLE);
  const onclick = () => app.commands.execute(COMMAND);
  const button = element("button", { onclick, ariaHasPopup: "dialog" }, say("Progress"));
  addToTopBar(app, "coro-home-button", element("div", {}, button), 999);
}
