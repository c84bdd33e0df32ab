// The timeline: a lane for each task, uncovered up to a cursor. A long run is drawn a
// page at a time, so that a step stays wide enough to see and to click.

import { el, key, pane, renew, reveal, tint } from "./dom.js";
import { periodsOf } from "./run.js";
import { laneInWords } from "./spoken.js";
import { figure, say, stateName } from "./words.js";

const STEPS_ON_A_PAGE = 100;
const MOST_LABELLED_STEPS = 24;
const END_MARKS = { done: "✓", failed: "!", killed: "✕" };

function legend(run) {
  const waits = ["ready", "blocked"].filter((state) => run.shape[state]);
  if (!waits.length) return [];
  return ["running", ...waits].map((state) => key(state, stateName(state, run)));
}

export function lanesPane(run, go) {
  const width = Math.min(Math.max(run.shape.steps, 1), STEPS_ON_A_PAGE);
  const [names, plot, axis] = ["names", "plot", "axis"].map((part) => el("div", part));
  const chart = el("div", { className: "chart", role: "img" }, names, plot, axis);
  const own = pane("timeline", say("Timeline"), legend(run), chart);
  let start = 0;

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

  function turn(at) {
    const { brief } = run.moments[at];
    const box = span("turn", at - 1, at, width <= MOST_LABELLED_STEPS && brief);
    const holes = { n: figure(at), brief };
    box.title = brief ? say("Step {n}: {brief}", holes) : say("Step {n}", holes);
    box.dataset.step = at;
    return box;
  }

  function track(task, index) {
    const end = Math.min(start + width, run.length);
    const node = tint(el("div", "track"), task);
    for (const { state, first, last } of periodsOf(run, task, start, end)) {
      if (state !== "running") node.append(span(`wait ${state}`, first - 1, last));
      else for (let at = first; at <= last; at++) node.append(turn(at));
    }
    const { at, state, ended } = task.states.at(-1) ?? {};
    if (ended && start < at && at <= end) {
      const [look, place] = [`end ${state} ${at <= index ? "past" : ""}`, Math.floor(at)];
      node.append(span(look, place, place, END_MARKS[state]));
    }
    return node;
  }

  function ticks() {
    const every = [1, 2, 5, 10, 20].find((gap) => width / gap <= (start ? 5 : 16));
    return Array.from({ length: width / every }, (_, place) => {
      const at = start + (place + 1) * every;
      return span("tick quiet", at - 0.5, at - 0.5, figure(at));
    });
  }

  function show({ index, running, tasks, listed }) {
    start = Math.floor(Math.max(index - 1, 0) / width) * width;
    const name = (task) => {
      const look = task === running ? "running" : "quiet";
      const exists = tasks.some((each) => each.task === task);
      return el("div", `name ${exists ? look : "absent"}`, task.label);
    };
    renew(names, listed.map(name));
    const tracks = listed.map((task) => track(task, index));
    renew(plot, [...tracks, span("future", index, index)]);
    renew(axis, ticks());
    const told = listed.flatMap((task) => laneInWords(run, task, start, index));
    chart.ariaLabel = index
      ? told.join(" ") || say("The tasks on this page of the timeline do not exist yet.")
      : say("There is no step to show yet.");
  }

  function scroll() {
    const lane = names.querySelector(".running") ?? names.firstChild;
    // The axis covers the foot of the pane, so the lane below must be in view as well.
    if (lane) reveal(own.scroller, lane, lane.nextSibling ?? axis);
  }

  return { ...own, show, scroll };
}
