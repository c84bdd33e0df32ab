// One moment of a run, in the panes that have something to say about that run.

import { codePane } from "./code.js";
import { button, el, figure, prose } from "./dom.js";
import { lanesPane } from "./lanes.js";
import { outputPane } from "./output.js";
import { pager } from "./pager.js";
import { tasksPane } from "./tasks.js";
import { waitingStrips } from "./waiting.js";

export function banners(run, go) {
  return run.banners.map(({ kind, text, step }) => {
    const words = el("span", "words", ...prose(text, run));
    words.title = words.textContent;
    const jump = button(`Go to step ${figure(step)}`, "link", () => go(step));
    return el("div", `banner ${kind}`, words, jump);
  });
}

export function clockFace(run, index) {
  return run.shape.clock ? `time ${run.moments[index].time}` : "";
}

// The sentence outlives the board of a manual stepper, since a live region is only read
// out when it changes in place.
export function sentenceLine() {
  const sentence = el("p", "sentence");
  sentence.setAttribute("role", "status");
  sentence.setAttribute("aria-live", "polite");
  // An unseen copy of the longest sentence holds the room for it at any width.
  const room = el("p", "room");
  room.setAttribute("aria-hidden", true);
  return {
    node: el("div", "story", room, sentence),
    reserve: (run) =>
      room.replaceChildren(...prose(run.shape.longest, run), " and more"),
    say: (run, index) =>
      sentence.replaceChildren(...prose(run.moments[index].sentence, run)),
  };
}

export function board(run, go) {
  const { shape } = run;
  const pages = pager(run, draw);
  const upper = [codePane(run), tasksPane(run, pages.node)];
  const strips = waitingStrips(run);
  const lower = [];
  if (shape.lanes) lower.push(lanesPane(run, go));
  if (shape.output) lower.push(outputPane(run, go));
  const rows = Object.entries({ upper, strips, lower })
    .filter(([, panes]) => panes.length)
    .map(([name, panes]) => el("div", name, ...panes.map((each) => each.node)));
  const notes = run.notes.length > 0 && el("div", "notes quiet", run.notes.join(" "));
  const node = el("div", "board", ...rows, notes);
  for (const size of ["code", "columns", "cards", "lanes", "output"]) {
    node.style.setProperty(`--${size}`, shape[size]);
  }
  const panes = [...upper, ...strips, ...lower];
  const scroll = () => panes.forEach((each) => each.scroll?.());
  // A notebook draws an output before it has a size, and hides those that are far away.
  new ResizeObserver(scroll).observe(node);

  let now = null;

  function draw() {
    now.listed = pages.listed();
    // All writing comes before any measuring, so that the browser lays out once.
    for (const each of panes) each.show(now);
    scroll();
  }

  function show(index) {
    now = run.at(index);
    pages.follow(now.running);
    draw();
  }

  return { node, show };
}
