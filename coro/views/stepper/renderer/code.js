// The source: which lines the step ran, where each task is parked, and what crossed.

import { chip, el, group, key, pane, quiet, reveal, tint } from "./dom.js";
import { latest } from "./run.js";
import { say } from "./words.js";

// In characters: the least width of the pane on a laptop, and what a chip adds to a name.
const [NARROWEST, CHIP_PADDING] = [49, 3.5];

function sourceRows({ name, first, lines }) {
  const lack = [["quiet", say("Python has no source for {name}.", { name })]];
  return (lines.length ? lines : [lack]).map((tokens, offset) => {
    const words = tokens.map(([kind, text]) => (kind ? el("span", kind, text) : text));
    const number = el("span", "number", lines.length > 0 && first + offset);
    const text = el("span", "text", ...words);
    text.style.setProperty("--indent", text.textContent.search(/\S|$/));
    return el("div", "line", number, text, el("span", "parked"));
  });
}

function listingOf(sources, rows) {
  const inOrder = sources.toSorted((a, b) => a.file - b.file || a.first - b.first);
  const functions = inOrder.map((source, place) => {
    // Each cell or file counts its own lines, so a rule marks where the next begins.
    const opens = place > 0 && source.file !== inOrder[place - 1].file;
    const heading = source.fileName && el("div", "file quiet", source.fileName);
    return el("div", opens ? "function opens" : "function", heading, ...rows.get(source));
  });
  return el("div", "listing", ...functions);
}

function whatCrossed({ wentIn, cameOut }, running) {
  if (!running) return [quiet(say("Nothing has gone in or come out yet."))];
  const side = (name, [label, value]) =>
    el("span", name, quiet(label), value && el("code", { title: value }, value));
  const arrow = () => el("span", "arrow quiet", "→");
  return [side("in", wentIn), arrow(), chip(running), arrow(), side("out", cameOut)];
}

// Python reports no line for the rest of a yield, but that is where a value or an
// exception lands, and in some steps it is all that runs.
function resumedAt(index, moment, running) {
  if (!running) return [];
  const landed = moment.way !== "start" && moment.wentIn[1] !== "None";
  const [frames] = latest(running.stacks, index - 1).stack;
  return landed || !moment.lines.length ? frames.slice(-1) : [];
}

export function codePane(run) {
  const rows = new Map(run.sources.map((source) => [source, sourceRows(source)]));
  const listing = listingOf(run.sources, rows);
  const own = pane("code", say("Code"), [key("ran", say("ran in this step"))], listing);
  const crossing = group("footer", "crossing", say("What crossed the yield"));
  if (run.shape.crossing) own.node.append(crossing);
  let [marked, last] = [[], null];

  function rowOf([number, line]) {
    const source = run.sources[number];
    return rows.get(source)[source.lines.length ? line - source.first : 0];
  }

  function mark(row, className) {
    row.classList.add(className);
    marked.push(row);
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
    const columns = Math.max(run.shape.columns + 11, NARROWEST);
    for (const [row, here] of parked) {
      mark(row, "occupied");
      if (run.tasks.size === 1) continue;
      let room = columns - row.children[1].textContent.length;
      const named = here.filter(
        ({ label }, place) => (room -= label.length + CHIP_PADDING) >= 0 || !place,
      );
      const more = here.length - named.length;
      row.lastChild.append(...named.map(chip), more ? `+${more}` : "");
    }
  }

  function show({ index, moment, running, tasks }) {
    for (const row of marked.splice(0)) {
      row.className = "line";
      row.lastChild.replaceChildren();
    }
    const ran = [...resumedAt(index, moment, running), ...moment.lines].map(rowOf);
    for (const row of ran.filter(Boolean)) mark(row, "ran");
    last = marked.at(-1);
    park(tasks, running);
    last ??= marked[0];
    tint(own.node, running);
    crossing.replaceChildren(...whatCrossed(moment, running));
  }

  function scroll(onSlide) {
    // `marked` has the lines that ran, and then those where tasks are parked.
    const busy = [last, ...marked].filter(Boolean).map((row) => row.parentNode);
    own.leaveOut([...new Set([...busy, ...listing.children])], onSlide);
    if (!last) return;
    // A function that fits is shown whole. Of a longer one, the line after helps too.
    const whole = last.parentNode;
    const fits = whole.offsetHeight + 8 <= own.scroller.clientHeight;
    reveal(own.scroller, whole, fits ? whole.lastChild : (last.nextSibling ?? last));
    reveal(own.scroller, last);
  }

  return { ...own, show, scroll };
}
