// The strips under the code: the ready queue, blocked tasks, and locks and channels.

import { chip, el, figure, group, prose } from "./dom.js";
import { latest } from "./run.js";

const TASKS_IN_A_STRIP = 8;
const SLOTS_IN_A_CHANNEL = 6;

// It is as tall as `most` unseen items of `characters` each, whatever it holds just now.
function strip({
  name,
  title,
  whenEmpty,
  most,
  characters,
  limit = most,
  itemsAt,
  draw,
}) {
  const list = el("ol", "items");
  const blank = () => el("i", "", "0".repeat(characters));
  const blanks = Array.from({ length: Math.min(most, limit + 1) }, blank);
  const body = el("div", "body", el("div", "blanks", ...blanks), list);
  const node = el("section", `strip ${name}`, el("span", "title", title), body);
  group(node, title);

  function show(now) {
    const items = itemsAt(now);
    const shown = items
      .slice(0, limit)
      .map((item, place) => el("li", "", ...draw(item, place)));
    const more = items.length - shown.length;
    list.replaceChildren(...shown);
    if (more) list.append(el("li", "quiet", `and ${figure(more)} more`));
    if (!items.length) list.append(el("li", "quiet", whenEmpty));
  }

  // Many systems hide their scroll bars, so the title says when there is more below.
  const scroll = () =>
    node.classList.toggle("more", list.scrollHeight > list.clientHeight + 4);
  return { name, node, show, scroll };
}

function inState(wanted) {
  return ({ tasks }) => tasks.filter(({ state }) => state === wanted);
}

function readyStrip(run) {
  const ready = { name: "ready", most: run.shape.ready, limit: TASKS_IN_A_STRIP };
  if (run.queueKind === "unordered") {
    return strip({
      ...ready,
      title: "Ready",
      whenEmpty: "none",
      characters: run.shape.label + 4,
      itemsAt: inState("ready"),
      draw: ({ task }) => [chip(task)],
    });
  }
  return strip({
    ...ready,
    title: "Ready queue",
    whenEmpty: "empty",
    characters: run.shape.label + 9,
    itemsAt: ({ index }) => run.queueAt(index),
    draw: (task, place) => [el("span", "quiet", place ? "then" : "next"), chip(task)],
  });
}

function blockedStrip(run) {
  return strip({
    name: "blocked",
    title: "Blocked",
    whenEmpty: "none",
    most: run.shape.blocked,
    characters: run.shape.label + run.shape.wait + 4,
    limit: TASKS_IN_A_STRIP,
    itemsAt: inState("blocked"),
    draw: ({ task, waits }) => [chip(task), el("span", "", ...prose(waits, run))],
  });
}

// A queue with no limit has a capacity of 0.
function channelContents({ items, size, capacity, closed, unfinished }) {
  const slots = Array.from(
    { length: Math.min(capacity || size || 1, SLOTS_IN_A_CHANNEL) },
    (_, place) => el("code", "slot", place < size ? (items[place] ?? "…") : ""),
  );
  const fullness = [
    capacity ? `${figure(size)} of ${figure(capacity)}` : `${figure(size)} inside`,
    unfinished && `${figure(unfinished)} not done`,
    closed && "closed",
  ];
  const words = el("span", "quiet", fullness.filter(Boolean).join(", "));
  return [el("span", "slots", ...slots), words];
}

const semaphoreContents = ({ size }) => [el("span", "quiet", `${figure(size)} free`)];
const eventContents = ({ size }) => [el("span", "quiet", size ? "set" : "not set")];

function lockContents({ owner, size }, run) {
  if (owner === null) return [el("span", "quiet", size ? "held" : "free")];
  const task = run.tasks.get(owner);
  return [el("span", "quiet", "held by"), task ? chip(task) : `task ${owner}`];
}

function resourceStrip(run, kind, title, contents) {
  const histories = [...run.resources.values()].filter(
    ([first]) => first.kind === kind || (kind === "channel" && first.kind === "queue"),
  );
  return strip({
    name: `${kind}s`,
    title,
    whenEmpty: "not used yet",
    most: run.shape[`${kind}s`],
    characters: run.shape.resource + (kind === "lock" ? run.shape.label + 11 : 15),
    itemsAt: ({ index }) =>
      histories.map((states) => latest(states, index)).filter(Boolean),
    draw: (resource) => [el("code", "", resource.name), ...contents(resource, run)],
  });
}

export function waitingStrips(run) {
  const { ready, blocked, locks, semaphores, events, channels } = run.shape;
  return [
    ready && readyStrip(run),
    blocked && blockedStrip(run),
    locks && resourceStrip(run, "lock", "Locks", lockContents),
    semaphores && resourceStrip(run, "semaphore", "Semaphores", semaphoreContents),
    events && resourceStrip(run, "event", "Events", eventContents),
    channels && resourceStrip(run, "channel", run.words.channels, channelContents),
  ].filter(Boolean);
}
