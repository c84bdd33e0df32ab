// The timeline: a lane for each task, uncovered up to a cursor. A long run is drawn a
// page at a time, so that a step stays wide enough to see and to click.

import { el, pane, reveal, tint } from "./dom.js";
import { countUntil } from "./run.js";
import { laneInWords } from "./spoken.js";
import { figure, say, stateName } from "./words.js";

const STEPS_ON_A_PAGE = 100;
const MOST_LABELLED_STEPS = 24;
const END_MARKS = { done: "✓", failed: "!", killed: "✕" };

function legend(run) {
  const { ready, blocked } = run.shape;
  const states = ["running", ready && "ready", blocked && "blocked"].filter(Boolean);
  if (states.length === 1) return [];
  return states.map((state) =>
    el("span", "key", el("i", `swatch ${state}`), stateName(state, run)),
  );
}

export function lanesPane(run, go) {
  const width = Math.min(Math.max(run.shape.steps, 1), STEPS_ON_A_PAGE);
  const [labels, plot, axis] = ["names", "plot", "axis"].map((part) => el("div", part));
  const future = el("div", "future");
  const chart = el("div", "chart", labels, plot, axis);
  chart.setAttribute("role", "img");
  const scroller = el("div", "scroller", chart);
  const node = pane("timeline", say("Timeline"), scroller, ...legend(run));
  let [start, drawn, names, ends, lane] = [];

  plot.addEventListener("click", ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    go(start + Math.max(1, Math.ceil(((clientX - box.left) / box.width) * width)));
  });

  const percent = (steps) => `${(100 * steps) / width}%`;

  function span(className, from, to, text) {
    const box = el("div", className, text);
    box.style.left = percent(from - start);
    if (to > from) box.style.width = percent(to - from);
    return box;
  }

  function stateSpans({ states }, end) {
    const spans = [];
    for (
      let i = Math.max(0, countUntil(states, start) - 1);
      states[i]?.at <= end;
      i++
    ) {
      const { at, state } = states[i];
      const from = Math.max(Math.floor(at), start);
      const to = Math.min(Math.floor(states[i + 1]?.at ?? end), end);
      if (state in END_MARKS) {
        if (at <= start) continue;
        const mark = span(`end ${state}`, from, from, END_MARKS[state]);
        ends.push({ at, mark });
        spans.push(mark);
      } else if (to > from) spans.push(span(`wait ${state}`, from, to));
    }
    return spans;
  }

  function drawPage() {
    const end = Math.min(start + width, run.length);
    ends = [];
    const track = (task) => tint(el("div", "track", ...stateSpans(task, end)), task);
    const tracks = new Map(drawn.map((task) => [task.id, track(task)]));
    names = new Map(drawn.map((task) => [task, el("div", "name", task.label)]));
    labels.replaceChildren(...names.values());
    plot.replaceChildren(...tracks.values(), future);
    for (let at = start + 1; at <= end; at++) {
      const { task, brief } = run.moments[at];
      if (!tracks.has(task)) continue;
      const turn = span("turn", at - 1, at, width <= MOST_LABELLED_STEPS && brief);
      turn.dataset.step = at;
      const holes = { n: figure(at), brief };
      turn.title = brief ? say("Step {n}: {brief}", holes) : say("Step {n}", holes);
      tracks.get(task).append(turn);
    }
    const every = [1, 2, 5, 10, 20].find((gap) => width / gap <= (start ? 5 : 16));
    axis.replaceChildren();
    for (let at = start + every; at <= start + width; at += every) {
      axis.append(span("tick", at - 0.5, at - 0.5, figure(at)));
    }
  }

  function show({ index, running, tasks, listed }) {
    const page = Math.floor(Math.max(index - 1, 0) / width) * width;
    if (page !== start || listed !== drawn) {
      [start, drawn] = [page, listed];
      drawPage();
    }
    future.style.left = percent(index - start);
    for (const { at, mark } of ends) mark.classList.toggle("past", at <= index);
    const present = new Set(tasks.map(({ task }) => task));
    for (const [task, name] of names) {
      name.classList.toggle("absent", !present.has(task));
      name.classList.toggle("running", task === running);
    }
    const told = drawn.flatMap((task) => laneInWords(run, task, start, index));
    chart.ariaLabel = index
      ? told.join(" ") || say("The tasks on this page of the timeline do not exist yet.")
      : say("There is no step to show yet.");
    lane = names.get(running) ?? names.values().next().value;
  }

  // The axis covers the foot of the pane, so the lane below must be in view as well.
  const scroll = () => lane && reveal(scroller, lane, lane.nextSibling ?? axis);
  return { name: "timeline", node, show, scroll };
}
