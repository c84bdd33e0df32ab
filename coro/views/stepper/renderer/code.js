// The source: which lines the step ran, where each task is parked, and what crossed.

import { chip, el, group, leaveOut, pane, reveal, tint } from "./dom.js";
import { latest } from "./run.js";
import { say } from "./words.js";

// In characters: the least width of the pane on a laptop, and what a chip adds to a name.
const [NARROWEST, CHIP_PADDING] = [49, 3.5];

function sourceRows(source) {
  if (!source.lines.length) {
    const lack = say("Python has no source for {name}.", { name: source.name });
    const text = el("span", "text quiet", lack);
    return [el("div", "line", el("span", "number"), text, el("span", "parked"))];
  }
  return source.lines.map((tokens, offset) => {
    const words = tokens.map(([kind, text]) => (kind ? el("span", kind, text) : text));
    const number = el("span", "number", source.first + offset);
    const text = el("span", "text", ...words);
    text.style.setProperty("--indent", text.textContent.search(/\S|$/));
    return el("div", "line", number, text, el("span", "parked"));
  });
}

function crossingSide(name, [label, value]) {
  const shown = value && el("code", "", value);
  if (shown) shown.title = value;
  return el("span", name, el("span", "quiet", label), shown);
}

export function codePane(run) {
  const rows = run.sources.map(sourceRows);
  const { sources } = run;
  const inOrder = [...rows.keys()].sort(
    (a, b) => sources[a].file - sources[b].file || sources[a].first - sources[b].first,
  );
  // Each cell or file counts its own lines, so a rule marks where the next begins.
  const opens = (place) =>
    place > 0 && sources[inOrder[place]].file !== sources[inOrder[place - 1]].file;
  const listing = el(
    "div",
    "listing",
    ...inOrder.map((i, place) => {
      const { fileName } = sources[i];
      const heading = fileName && el("div", "file quiet", fileName);
      return el("div", opens(place) ? "function opens" : "function", heading, ...rows[i]);
    }),
  );
  const scroller = el("div", "scroller", listing);
  const key = el("span", "key", el("i", "swatch ran"), say("ran in this step"));
  const more = el("span", "key more-parts");
  const node = pane("code", say("Code"), scroller, more, key);
  const crossing = group(el("footer", "crossing"), say("What crossed the yield"));
  if (run.shape.crossing) node.append(crossing);
  let [marked, first, last] = [[], null, null];

  function rowOf([source, line]) {
    const { first, lines } = run.sources[source];
    return rows[source][lines.length ? line - first : 0];
  }

  function mark(row, className) {
    row.classList.add(className);
    marked.push(row);
  }

  // Python reports no line for the rest of a yield, but that is where a value or an
  // exception lands, and in some steps it is all that runs.
  function resumedAt(index, moment, running) {
    if (!running) return [];
    const landed = moment.way !== "start" && moment.wentIn[1] !== "None";
    const [frames] = latest(running.stacks, index - 1).stack;
    return landed || !moment.lines.length ? frames.slice(-1) : [];
  }

  function park(tasks, running) {
    const parked = new Map();
    for (const { task, frames } of tasks) {
      const row = frames.length && rowOf(frames.at(-1));
      if (!row) continue;
      if (!parked.has(row)) parked.set(row, []);
      parked.get(row)[task === running ? "unshift" : "push"](task);
      if (task === running) mark((last = row), "current");
    }
    for (const [row, here] of parked) {
      mark(row, "occupied");
      if (run.tasks.size === 1) continue;
      let room =
        Math.max(run.shape.columns + 11, NARROWEST) -
        row.children[1].textContent.length;
      const named = here.filter(
        ({ label }, place) => (room -= label.length + CHIP_PADDING) >= 0 || !place,
      );
      const more = here.length - named.length;
      row.lastChild.append(...named.map(chip), more ? `+${more}` : "");
    }
  }

  function show({ index, moment, running, tasks }) {
    for (const row of marked) {
      row.className = "line";
      row.lastChild.replaceChildren();
    }
    marked = [];
    const ran = [...resumedAt(index, moment, running), ...moment.lines]
      .map(rowOf)
      .filter(Boolean);
    for (const row of ran) mark(row, "ran");
    last = ran.at(-1);
    park(tasks, running);
    if (running) tint(node, running);
    else node.style.removeProperty("--task");
    last ??= marked[0];
    first = last?.parentNode;
    if (running) {
      const arrow = () => el("span", "arrow", "→");
      const [wentIn, cameOut] = [
        crossingSide("in", moment.wentIn),
        crossingSide("out", moment.cameOut),
      ];
      crossing.replaceChildren(wentIn, arrow(), chip(running), arrow(), cameOut);
    } else {
      crossing.replaceChildren(
        el("span", "quiet", say("Nothing has gone in or come out yet.")),
      );
    }
  }

  function scroll(onSlide) {
    // `marked` has the lines that ran, and then those where tasks are parked.
    const busy = [last, ...marked].filter(Boolean).map((row) => row.parentNode);
    leaveOut(scroller, [...new Set([...busy, ...listing.children])], onSlide, more);
    if (!last) return;
    // A function that fits is shown whole. Of a longer one, the line after helps too.
    const fits = first.offsetHeight + 8 <= scroller.clientHeight;
    reveal(scroller, first, fits ? first.lastChild : (last.nextSibling ?? last));
    reveal(scroller, last);
  }

  return { name: "code", node, show, scroll };
}
