// The strips under the code: the ready queue, blocked tasks, and locks and channels.

import { chip, el, group, prose } from "./dom.js";
import { latest } from "./run.js";
import { localsOf } from "./tasks.js";
import { figure, say } from "./words.js";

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
      .map((item, place) => el("li", "", ...draw(item, place, now)));
    const more = items.length - shown.length;
    list.replaceChildren(...shown);
    if (more) list.append(el("li", "quiet", say("and {n} more", { n: figure(more) })));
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
      title: say("Ready"),
      whenEmpty: say("none"),
      characters: run.shape.label + 4,
      itemsAt: inState("ready"),
      draw: ({ task }) => [chip(task)],
    });
  }
  return strip({
    ...ready,
    title: say("Ready queue"),
    whenEmpty: say("empty"),
    characters: run.shape.label + 9,
    itemsAt: ({ index }) => run.queueAt(index),
    draw: (task, place) => [quiet(place ? say("then") : say("next")), chip(task)],
  });
}

function blockedStrip(run) {
  return strip({
    name: "blocked",
    title: say("Blocked"),
    whenEmpty: say("none"),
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
  const holes = { n: figure(size), capacity: figure(capacity) };
  const fullness = [
    capacity ? say("{n} of {capacity}", holes) : say("{n} inside", holes),
    unfinished && say("{n} not done", { n: figure(unfinished) }),
    closed && say("closed"),
  ];
  const words = quiet(fullness.filter(Boolean).join(say(", ")));
  return [el("span", "slots", ...slots), words];
}

const quiet = (words) => el("span", "quiet", words);
const semaphoreContents = ({ size }) => [quiet(say("{n} free", { n: figure(size) }))];
const eventContents = ({ size }) => [quiet(size ? say("set") : say("not set"))];

function lockContents({ owner, size }, run) {
  if (owner === null) return [quiet(size ? say("held") : say("free"))];
  const task = run.tasks.get(owner);
  return [quiet(say("held by")), task ? chip(task) : say("task {id}", { id: owner })];
}

function statesOf(run, kind) {
  const histories = [...run.resources.values()].filter(
    ([first]) => first.kind === kind || (kind === "channel" && first.kind === "queue"),
  );
  return ({ index }) => histories.map((states) => latest(states, index)).filter(Boolean);
}

function globalsStrip(run) {
  return strip({
    name: "globals",
    title: say("Globals"),
    whenEmpty: say("none has changed yet"),
    most: run.shape.globals,
    characters: run.shape.variable + 5,
    itemsAt: statesOf(run, "global"),
    draw: ({ at, name, items: [value, old] }, _, { index }) =>
      localsOf([[name, value]], at === index && index > 0 && [[name, old]]),
  });
}

function resourceStrip(run, kind, title, contents) {
  return strip({
    name: `${kind}s`,
    title,
    whenEmpty: say("not used yet"),
    most: run.shape[`${kind}s`],
    characters: run.shape.resource + (kind === "lock" ? run.shape.label + 11 : 15),
    itemsAt: statesOf(run, kind),
    draw: (resource) => [el("code", "", resource.name), ...contents(resource, run)],
  });
}

export function waitingStrips(run) {
  const { ready, blocked, locks, semaphores, events, channels } = run.shape;
  const conduits = run.asyncio ? say("Queues") : say("Channels");
  return [
    ready && readyStrip(run),
    blocked && blockedStrip(run),
    locks && resourceStrip(run, "lock", say("Locks"), lockContents),
    semaphores && resourceStrip(run, "semaphore", say("Semaphores"), semaphoreContents),
    events && resourceStrip(run, "event", say("Events"), eventContents),
    channels && resourceStrip(run, "channel", conduits, channelContents),
    run.shape.globals && globalsStrip(run),
  ].filter(Boolean);
}
