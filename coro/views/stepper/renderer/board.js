// One moment of a run, in the panes that have something to say about that run.

import { codePane } from "./code.js";
import { SCROLLING, el } from "./dom.js";
import { lanesPane } from "./lanes.js";
import { outputPane } from "./output.js";
import { pager } from "./pager.js";
import { tasksAt } from "./run.js";
import { tasksPane } from "./tasks.js";
import { waitingStrips } from "./waiting.js";

const [ROW, COLUMN] = [1.35, 0.61]; // in ems
const GUTTER = 6; // columns, for a line's number
const SPARE_ROWS = 1.5; // for the axis, or for names that wrap beside the code
const CARD_WRAPPING = 1.6; // on a slide a card is narrower than `shape.py` supposes

// Only a region that has the focus can be scrolled by keyboard.
function offerFocus(root) {
  for (const region of root.querySelectorAll(SCROLLING)) {
    const across = region.scrollWidth - region.clientWidth;
    if (Math.max(across, region.scrollHeight - region.clientHeight) > 1) region.tabIndex = 0;
    // A region that lost the focus with its tabindex would give the keys to the page.
    else if (!region.matches(":focus")) region.removeAttribute("tabindex");
  }
}

// The caller puts its node in `root`, the stepper's box.
export function board(root, run, go) {
  const { shape } = run;
  const pages = pager(run, draw);
  const [code, tasks] = [codePane(run), tasksPane(run, pages.node)];
  const strips = waitingStrips(run);
  const timeline = shape.lanes && lanesPane(run, go);
  const output = shape.output && outputPane(run, go);
  const all = [code, tasks, ...strips, timeline, output].filter(Boolean);
  const notes = run.notes.length > 0 && el("div", "notes quiet", run.notes.join(" "));
  const node = el("div", "board");
  for (const size of ["code", "columns", "cards", "lanes", "output"]) {
    node.style.setProperty(`--${size}`, shape[size]);
  }
  let [now, panes, onSlide] = [null, [], false];

  function scroll() {
    for (const each of panes) each.scroll(onSlide);
    offerFocus(root);
  }

  // A stepper keeps within the window, unless its panes could then not all be seen.
  function makeRoom() {
    if (!node.isConnected) return;
    root.style.minHeight = "";
    const lacking = onSlide ? 0 : node.scrollHeight - node.clientHeight;
    if (lacking > 1) root.style.minHeight = `${root.offsetHeight + lacking}px`;
  }

  // A notebook draws an output before it has a size, and hides those that are far away.
  new ResizeObserver(() => {
    scroll();
    // A size that changes inside an observer's own call is reported as an error.
    requestAnimationFrame(makeRoom);
  }).observe(node);

  // `names` are the panes of a slide, or null for them all.
  function arrange(names) {
    onSlide = names !== null;
    panes = all.filter(({ name }) => names?.includes(name) ?? true);
    const shown = (...some) => some.filter((each) => panes.includes(each));
    const upper = shown(code, tasks, output).slice(0, 2);
    const lower = shown(timeline, output).filter((each) => !upper.includes(each));
    const rows = Object.entries({ upper, strips: shown(...strips), lower })
      .filter(([, row]) => row.length)
      .map(([name, row]) => el("div", name, ...row.map((each) => each.node)));
    node.replaceChildren(...rows, notes || "");
    if (now) draw();
  }

  function draw() {
    now.listed = pages.listed();
    now.hasBlocked = panes.some(({ name }) => name === "blocked");
    // All writing comes before any measuring, so that the browser lays out once.
    for (const each of panes) each.show(now);
    scroll();
  }

  // The cards follow the task that the reader has `chosen`, or else the one that ran.
  function show(index, chosen) {
    const moment = run.moments[index];
    const running = run.tasks.get(moment.task);
    now = { index, moment, running, chosen, tasks: tasksAt(run, index) };
    pages.follow(chosen ?? running);
    draw();
  }

  // Whether each pane is large enough for the fullest moment of the run.
  function hasRoom() {
    const em = parseFloat(getComputedStyle(node).fontSize);
    const holds = (each, rows, columns = 0) => {
      if (!panes.includes(each)) return true;
      const { clientHeight, clientWidth } = each.scroller;
      return clientHeight >= rows * ROW * em && clientWidth >= columns * COLUMN * em;
    };
    return (
      node.scrollHeight <= node.clientHeight &&
      holds(code, shape.code + SPARE_ROWS, shape.columns + GUTTER) &&
      holds(tasks, shape.cards * CARD_WRAPPING) &&
      holds(timeline, shape.lanes + SPARE_ROWS) &&
      holds(output, shape.output)
    );
  }

  const titles = new Map(all.map((each) => [each.name, each.node.ariaLabel]));
  return { node, titles, arrange, hasRoom, show };
}
