// What has been printed so far. Clicking on any of it goes to the step that printed it.

import { el, pane, renew, tint } from "./dom.js";
import { countUntil } from "./run.js";
import { figure, say } from "./words.js";

const LINES_SHOWN = 20;

// `terminal.py` puts the classes of each run of text before it.
function styled(text) {
  const [first, ...rest] = text.replace("\r", "").split(/\x1b\[([a-z ]*)\]?/);
  const runs = [first];
  for (let i = 0; i < rest.length; i += 2) {
    runs.push(el("span", `ansi ${rest[i]}`, rest[i + 1]));
  }
  return runs;
}

// With print(end=""), one line is made of pieces from several steps. A piece that starts
// with a carriage return replaces those before it.
function printedLines(run) {
  const lines = [];
  let open = false;
  function add(at, task, text) {
    for (const piece of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      if (!open) lines.push({ at, task, pieces: [] });
      lines.at(-1).pieces.push({ at, task, text: piece.replace("\n", "") });
      open = !piece.endsWith("\n");
    }
  }
  run.moments.forEach((moment, at) => {
    add(at, run.tasks.get(moment.task), moment.printed);
    add(at, undefined, moment.printedAfter);
  });
  return lines;
}

function stamp(node, { at, task }) {
  node.dataset.step = at;
  return tint(node, task);
}

function drawLine(run, line, index) {
  const end = countUntil(line.pieces, index);
  const recent = line.pieces.slice(Math.max(0, end - LINES_SHOWN), end);
  const restart = recent.findLastIndex(({ text }) => text.startsWith("\r"));
  const pieces = recent.slice(Math.max(0, restart));
  const shared = pieces.some(({ task }) => task !== line.task);
  const words = pieces.map((piece) =>
    stamp(el("span", shared && "piece", ...styled(piece.text)), piece),
  );
  const cut = restart < 0 && end > pieces.length;
  const text = el("span", "text", cut && "… ", ...words);
  const who = run.tasks.size > 1 && !shared && el("span", "who quiet", line.task?.label);
  const fresh = pieces.at(-1).at === index;
  return stamp(el("div", `printed${fresh ? " fresh" : ""}`, text, who), line);
}

export function outputPane(run, go) {
  const lines = printedLines(run);
  const [note, list] = [el("div", "earlier quiet"), el("div")];
  const own = pane("output", say("Output"), [], note, list);
  list.addEventListener("click", ({ target }) => {
    const at = target.closest("[data-step]")?.dataset.step;
    if (at) go(Number(at));
  });

  function show({ index }) {
    const end = countUntil(lines, index);
    // Going back would never show this step's own lines, so they are all here.
    const start = Math.max(0, Math.min(end - LINES_SHOWN, countUntil(lines, index - 1)));
    if (!end) note.textContent = say("Nothing printed yet.");
    else if (!start) note.textContent = "";
    else note.textContent = say("Go back for the {n} before these.", { n: figure(start) });
    renew(list, lines.slice(start, end).map((line) => drawLine(run, line, index)));
  }

  function scroll(onSlide) {
    own.leaveOut([...list.children].reverse(), onSlide);
    own.scroller.scrollTop = own.scroller.scrollHeight;
  }

  return { ...own, show, scroll };
}
