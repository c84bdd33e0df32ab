// The strips under the code: the ready queue, blocked tasks, and locks and channels.

import { chip, el, figure, prose } from "./dom.js";
import { latest } from "./run.js";

const TASKS_IN_A_STRIP = 8;
const SLOTS_IN_A_CHANNEL = 6;

// `most` is the most that it ever holds, which sets its height once and for all.
function strip(name, title, most, whenEmpty, itemsAt, draw, limit = TASKS_IN_A_STRIP) {
  const list = el("ol", "items");
  const node = el("section", `strip ${name}`, el("span", "title", title), list);
  node.setAttribute("aria-label", title);
  node.style.setProperty("--most", most);
  function show(now) {
    const items = itemsAt(now);
    const shown = items.slice(0, limit);
    const more = items.length - shown.length;
    list.replaceChildren(...shown.map((item, place) => el("li", "", ...draw(item, place, now))));
    if (more) list.append(el("li", "quiet", `and ${figure(more)} more`));
    if (!items.length) list.append(el("li", "quiet", whenEmpty));
  }
  return { node, show };
}

function inState(tasks, wanted) {
  return tasks.filter(({ state }) => state === wanted);
}

function readyStrip(run) {
  if (run.queueKind === "unordered") {
    const ready = ({ tasks }) => inState(tasks, "ready");
    return strip("ready", "Ready", run.shape.ready, "none", ready, ({ task }) => [chip(task)]);
  }
  const draw = (task, place) => [el("span", "quiet", place ? "then" : "next"), chip(task)];
  const queue = ({ index }) => run.queueAt(index);
  return strip("ready", "Ready queue", run.shape.ready, "empty", queue, draw);
}

function blockedStrip(run) {
  const blocked = ({ tasks }) => inState(tasks, "blocked");
  const draw = ({ task, waits }) => [chip(task), el("span", "", ...prose(waits, run))];
  return strip("blocked", "Blocked", run.shape.blocked, "none", blocked, draw);
}

function channelContents({ items, size, capacity, closed }) {
  const slots = Array.from({ length: Math.min(capacity, SLOTS_IN_A_CHANNEL) }, (_, place) =>
    el("code", "slot", place < size ? (items[place] ?? "…") : ""),
  );
  const fullness = `${figure(size)} of ${figure(capacity)}${closed ? ", closed" : ""}`;
  return [el("span", "slots", ...slots), el("span", "quiet", fullness)];
}

function lockContents(run, { owner }) {
  if (owner === null) return [el("span", "quiet", "free")];
  const task = run.tasks.get(owner);
  return [el("span", "quiet", "held by"), task ? chip(task) : `task ${owner}`];
}

function resourceStrip(run, kind, title, most, contents) {
  const histories = [...run.resources.values()].filter(([first]) => first.kind === kind);
  const known = ({ index }) => histories.map((states) => latest(states, index)).filter(Boolean);
  const draw = (resource) => [el("code", "", resource.name), ...contents(resource)];
  return strip(`${kind}s`, title, most, "not used yet", known, draw, most);
}

export function waitingStrips(run) {
  const { ready, blocked, locks, channels } = run.shape;
  return [
    ready && readyStrip(run),
    blocked && blockedStrip(run),
    locks && resourceStrip(run, "lock", "Locks", locks, (lock) => lockContents(run, lock)),
    channels && resourceStrip(run, "channel", "Channels", channels, channelContents),
  ].filter(Boolean);
}
