// Before a cell of a lesson runs, give the kernel what the cell needs from cells that it
// has not run. coro/course/catching_up/ runs what is harmless, and the rest is offered.
import { addStyle, element, isLesson, onEachNotebook, onFreshKernel } from "./page.js";
import { keepVerdicts, verdictsOf } from "./verdicts.js";
import { say, series } from "./words.js";

const LACKING = "application/vnd.coro.lacking+json";
const STYLE = `
.coro-offer { position: relative; z-index: 1;
  margin: 0.4em 0 0.4em calc(var(--jp-cell-prompt-width) + var(--jp-cell-collapser-width));
  padding: 0.3em 0.9em; border-left: 4px solid var(--jp-brand-color1);
  font-size: var(--jp-content-font-size1); color: var(--jp-content-font-color1); }
.coro-offer button { display: block; margin-top: 0.4em; padding: 0.2em 0.9em; font: inherit;
  color: white; background: #1565c0; border: none; border-radius: 4px; cursor: pointer; }
`;

const panels = new Set();
const sent = new WeakMap(); // by session: the cells that its kernel has run, or will run

const sourceOf = (cell) => cell.model.sharedModel.getSource();

// The kernel takes its requests in order, so the cell need not wait for this one.
function ask(kernel, cells, onLacking) {
  // A string in JSON is a string in Python too.
  const literal = JSON.stringify(JSON.stringify(cells.map(sourceOf)));
  const code = `__import__("coro.course.catching_up", fromlist="_").answer(${literal})`;
  const options = { code, silent: true, store_history: false, stop_on_error: false };
  const future = kernel.requestExecute(options);
  future.onIOPub = ({ content }) => content.data?.[LACKING] && onLacking(content.data[LACKING]);
  // A restart cancels the cell too, and JupyterLab deals with that.
  future.done.catch(() => {});
}

function offer(panel, cell, names, makers) {
  async function onclick() {
    panel.content.activeCell.node.focus();
    note.remove();
    for (const each of [...makers, cell].filter(({ isDisposed }) => !isDisposed)) {
      const reply = await cell.constructor.execute(each, panel.sessionContext);
      const mayFail = each.model.getMetadata("tags")?.includes("raises-exception");
      if (reply?.content.status !== "ok" && !mayFail) return panel.content.scrollToCell(each);
    }
  }
  const note = element(
    "div",
    { className: "coro-offer", role: "status" },
    say("This cell needs {names}, from cells that have not run since the kernel started.", {
      names: series(names),
    }),
    element("button", { onclick }, say("Run those cells, then this one")),
  );
  // JupyterLab would take Enter to mean "edit this cell".
  note.onkeydown = (event) => event.key === "Enter" && !event.shiftKey && event.stopPropagation();
  cell.node.append(note);
}

async function runCaughtUp(panel, cell, run) {
  const { sessionContext, content } = panel;
  const [ran, verdicts] = [sent.get(sessionContext), verdictsOf(cell.model)];
  const code = content.widgets.filter(({ model }) => model.type === "code");
  const above = code.slice(0, code.indexOf(cell));
  let lacking;
  if (above.some((each) => !ran.has(each.model))) {
    ask(sessionContext.session.kernel, [...above, cell], (told) => {
      // If those cells have run and a name is still missing, the fault is real.
      if (told.cells.every((n) => ran.has(above[n].model))) return;
      lacking = told;
      verdicts.isFair = false;
    });
  }
  cell.node.querySelector(".coro-offer")?.remove();
  cell.addClass("coro-running");
  ran.add(cell.model);
  verdicts.wasJudged = false;
  let succeeded = false;
  try {
    const reply = await run();
    succeeded = reply?.content.status === "ok";
    // Even a pass counts only if all that the answer rests on has run.
    const matters = reply?.content.status === "error" || verdicts.wasJudged;
    if (lacking && matters) offer(panel, cell, lacking.names, lacking.cells.map((n) => above[n]));
    return reply;
  } finally {
    if (!succeeded) ran.delete(cell.model);
    verdicts.isFair = true;
    cell.removeClass("coro-running");
  }
}

// Every way to run a cell goes through `CodeCell.execute`. A plugin cannot import that
// class, so it is taken from a cell.
function wrap(CodeCell) {
  const { execute } = CodeCell;
  CodeCell.execute = (cell, session, metadata) => {
    const run = () => execute(cell, session, metadata);
    // A cell that has never been in view has no parent to ask.
    const panel = [...panels].find(({ content }) => content.widgets.includes(cell));
    return panel && session.session?.kernel && isLesson(panel.model)
      ? runCaughtUp(panel, cell, run)
      : run();
  };
}

export default function (app) {
  addStyle(STYLE);
  keepVerdicts(app);
  let isWrapped = false;
  onEachNotebook(app, (panel) => {
    const { sessionContext, content } = panel;
    panels.add(panel);
    panel.disposed.connect(() => panels.delete(panel));
    const forget = () => sent.set(sessionContext, new WeakSet());
    onFreshKernel(panel, forget);
    forget();
    const cell = content.widgets.find(({ model }) => model.type === "code");
    if (cell && !isWrapped) wrap(cell.constructor);
    isWrapped ||= Boolean(cell);
  });
}
