// Keep each click in a prediction, and show it on the card again.
import { addStyle, element, onEachNotebook } from "./page.js";
import { recordsOf } from "./records.js";
import { verdictsOf } from "./verdicts.js";
import { counted, say } from "./words.js";

const STYLE = `
.jp-OutputArea-child:has(.coro-record), .jp-Deck .coro-picks { display: none; }
.coro-picks { margin: 0.3em 0; color: var(--jp-content-font-color2); }
.coro-picks button { margin-left: 1em; padding: 0; border: none; background: none;
  font: inherit; color: var(--jp-content-link-color); cursor: pointer; }
`;
const OLD_CHOICE = ".jp-OutputArea summary:has(> strong + span)";
const FORGET = "coro:forget-picks";
// The commands that clear outputs, and whether each clears a given cell.
const CLEARS = {
  "notebook:clear-all-cell-outputs": () => true,
  "notebook:clear-cell-output": (notebook, cell) => notebook.isSelectedOrActive(cell),
};

// Who is clicking, as far as a page can know.
function thisBrowser() {
  const fresh = crypto.getRandomValues(new Uint32Array(2)).join("-");
  try {
    return (localStorage["coro: this browser"] ??= fresh);
  } catch {
    return fresh; // The browser lets this site store nothing.
  }
}
const ME = thisBrowser();

// A title is one of the few attributes that an untrusted notebook keeps.
function questionOf(card) {
  try {
    const question = JSON.parse(card.querySelector(".coro-question").title);
    return question.version === 1 ? question : null;
  } catch {
    return null;
  }
}

const foldsOf = (card) => [...card.querySelectorAll("details")];
const faceOf = (fold) => fold.firstElementChild.lastElementChild.textContent;

// A card that version 0.1.0 drew has folds, but no question. Give it one, from its cell.
function adopt(summary, cell) {
  const card = summary.parentElement.parentElement;
  const calls = [...cell.model.sharedModel.getSource().matchAll(/^quiz\(["'](\w+)["']\)/gm)];
  const folds = foldsOf(card);
  const answer = folds.findIndex((fold) => fold.lastElementChild.textContent.startsWith("✓"));
  if (calls.length !== 1 || answer < 0) return;
  const choices = folds.map(faceOf);
  const question = { version: 1, kind: "prediction", name: calls[0][1], choices, answer };
  card.append(element("span", { className: "coro-question", title: JSON.stringify(question) }));
  card.classList.add("coro-prediction");
}

// The record's picks in the terms of the card, whose choices may since have changed.
// A choice that is gone keeps a place after the card's own. With another right answer,
// or in another round of review, the card asks a new question.
function onCard(card, question, saved) {
  // A card of 0.1.0 shows some choices only in words, and its record has those words.
  const faces = foldsOf(card).map(faceOf);
  const meant = (text) =>
    question.choices.includes(text) ? text : (question.choices[faces.indexOf(text)] ?? text);
  // A teacher may have tried their own question before they handed the notebook out.
  const isMine = saved && (saved.by ?? ME) === ME;
  const record = isMine && { ...saved, choices: saved.choices.map(meant) };
  const right = ({ choices, answer }) => choices[answer];
  if (!record || right(record) !== right(question) || record.round !== question.round) {
    return { ...question, picks: [] };
  }
  const choices = [...question.choices];
  const picks = record.picks.map((pick) => {
    const text = record.choices[pick];
    if (choices[pick] === text) return pick;
    return choices.includes(text) ? choices.indexOf(text) : choices.push(text) - 1;
  });
  return { ...question, choices, picks, at: record.at };
}

function inWords({ picks, answer }, offered) {
  const told = picks.map((pick) => {
    const choice = pick < offered ? String.fromCharCode(65 + pick) : say("an older choice");
    return `${choice} ${pick === answer ? "✓" : "✗"}`;
  });
  const all = told.reduce((first, next) => say("{first}, then {next}", { first, next }));
  return counted("Your pick: {picks}", "Your picks: {picks}", picks.length, { picks: all });
}

function outcome({ name, picks: [first], answer, round }) {
  if (first === answer) {
    if (round) return say("{name}: right in review.", { name });
    return say("{name}: right at the first try.", { name });
  }
  if (round) return say("{name}: missed in review.", { name });
  return say("{name}: missed at the first try.", { name });
}

let cardsSeen = 0;

function attach(app, panel) {
  const records = recordsOf(panel);
  const cards = panel.content.node.getElementsByClassName("coro-prediction");
  const cellOf = (card) => panel.content.widgets.find(({ node }) => node.contains(card));
  const presenting = () => panel.hasClass("jp-Deck");

  function asked(card) {
    const question = questionOf(card);
    if (!question?.own) return question;
    // A pick from version 0.2.0 has neither mark, and stays the learner's.
    const { own, ...unmarked } = question;
    return records.isIn(cellOf(card)?.model, unmarked) ? unmarked : { ...question, by: ME };
  }

  function show(card, { unfold }) {
    const question = asked(card);
    if (!question) return;
    const record = onCard(card, question, records.get(question));
    if (unfold) {
      // Folds of one name close each other, even in a copy of the cell.
      const name = `coro-card-${++cardsSeen}`;
      foldsOf(card).forEach((fold, index) => {
        fold.name = name;
        fold.open = !presenting() && index === record.picks.at(-1);
      });
    }
    if (!record.picks.length) return card.querySelector(".coro-picks")?.remove();
    records.keepIn(cellOf(card)?.model, question);
    const line = card.querySelector(".coro-picks") ?? card.appendChild(newLine());
    line.firstChild.textContent = inWords(record, question.choices.length);
  }

  function newLine() {
    const onclick = () => app.commands.execute(FORGET);
    const button = element("button", { onclick }, say("Forget picks…"));
    return element("div", { className: "coro-picks" }, element("span", {}), button);
  }

  // Enter and Space on a choice come here too.
  panel.content.node.addEventListener("click", ({ target }) => {
    const fold = target.closest(".coro-prediction summary")?.parentElement;
    if (!fold || fold.open) return;
    const card = fold.closest(".coro-prediction");
    const question = asked(card);
    if (!question) return;
    const record = onCard(card, question, records.get(question));
    const { picks, answer } = record;
    const pick = foldsOf(card).indexOf(fold);
    // After the right choice, a click is for reading why another is wrong.
    if (picks.includes(pick) || picks.includes(answer)) return;
    picks.push(pick);
    record.at ??= new Date().toISOString();
    records.set(cellOf(card).model, record, outcome(record));
  });

  // JupyterLab would take Enter to mean "edit this cell".
  panel.content.node.addEventListener("keydown", (event) => {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    const ours = event.target.matches(".coro-prediction :is(summary, button)");
    if (ours && plain && event.key === "Enter" && !presenting()) event.stopPropagation();
  });

  const showAll = (options) => [...cards].forEach((card) => show(card, options));
  const changed = () => showAll({ unfold: false });
  records.addEventListener("change", changed);
  panel.disposed.connect(() => records.removeEventListener("change", changed));

  const known = new WeakSet();
  const summaries = panel.content.node.getElementsByTagName("summary");
  const showNew = () => {
    for (const summary of [...summaries].filter((each) => !known.has(each))) {
      known.add(summary);
      const isOld = summary.matches(OLD_CHOICE) && !summary.closest(".coro-prediction");
      if (isOld) adopt(summary, cellOf(summary));
    }
    for (const card of [...cards].filter((each) => !known.has(each))) {
      known.add(card);
      show(card, { unfold: true });
    }
  };
  new MutationObserver(showNew).observe(panel.content.node, { childList: true, subtree: true });
  showNew();

  // A slide must not give the answer away before the vote.
  let presented = presenting();
  const mode = new MutationObserver(() => {
    if (presented !== presenting()) showAll({ unfold: true });
    presented = presenting();
  });
  mode.observe(panel.node, { attributeFilter: ["class"] });
}

// Running a cell clears its outputs too, so only the command tells the two apart.
function forgetCleared(panel, command) {
  if (!(command in CLEARS && panel?.model?.cells)) return;
  const cells = panel.content.widgets
    .filter((cell) => cell.model.type === "code" && CLEARS[command](panel.content, cell))
    .map((cell) => cell.model);
  recordsOf(panel).forget(cells);
  for (const cell of cells) verdictsOf(cell).forget();
}

export default function (app) {
  addStyle(STYLE);
  onEachNotebook(app, (panel) => attach(app, panel));
  app.commands.commandExecuted.connect((_, { id }) => forgetCleared(app.shell.currentWidget, id));
  app.commands.addCommand(FORGET, {
    label: say("Forget Picks…"),
    execute() {
      const panel = app.shell.currentWidget;
      const question = say(
        "Make every prediction in this notebook blank again? Your first tries and " +
          "your place in practice will be forgotten. Your code and its checks stay.",
      );
      if (!panel?.model?.cells || !confirm(question)) return;
      recordsOf(panel).forget([...panel.model.cells]);
      for (const fold of panel.node.querySelectorAll(".coro-prediction details")) {
        fold.open = false;
      }
    },
  });
}
