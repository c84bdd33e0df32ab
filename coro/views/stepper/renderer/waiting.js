// The strips under the code: the ready queue, blocked tasks, and locks and channels.

import { chip, el, group, prose, quiet } from "./dom.js";
import { TASKS_IN_A_STRIP, latest } from "./run.js";
import { localsOf } from "./tasks.js";
import { figure, say } from "./words.js";

const SLOTS_IN_A_CHANNEL = 6;

// It is as tall as its most items of `characters` each, whatever it holds just now.
// `itemsAt` gives the contents of each item at a moment.
function strip(run, name, { title, whenEmpty, characters, limit = Infinity, itemsAt }) {
  if (!run.shape[name]) return null;
  const list = el("ol", "items");
  const blank = () => el("span", "", "0".repeat(characters));
  const blanks = Array.from({ length: Math.min(run.shape[name], limit + 1) }, blank);
  const body = el("div", "body", el("div", "blanks", ...blanks), list);
  const node = group("section", `strip ${name}`, title, el("span", "title", title), body);

  function show(now) {
    const items = itemsAt(now).map((contents) => el("li", "", ...contents));
    list.replaceChildren(...(items.length ? items : [el("li", "quiet", whenEmpty)]));
  }

  // Many systems hide their scroll bars, so the title says when there is more below.
  const scroll = () =>
    node.classList.toggle("more", list.scrollHeight > list.clientHeight + 4);
  return { name, node, show, scroll };
}

// The items for the first of `count` tasks, and one that counts the rest.
function firstFew(tasks, count, draw) {
  const items = tasks.slice(0, TASKS_IN_A_STRIP).map(draw);
  if (count === items.length) return items;
  return [...items, [quiet(say("and {n} more", { n: figure(count - items.length) }))]];
}

function inState(run, wanted) {
  return (now) => {
    const tasks = now.tasks.filter(({ state }) => state === wanted);
    const draw = ({ task, waits }) => [chip(task), el("span", "", ...prose(waits, run))];
    return firstFew(tasks, tasks.length, draw);
  };
}

function readyStrip(run) {
  const isQueue = run.queue !== "unordered";
  const inQueue = ({ moment: { queue } }) =>
    firstFew(queue.front, queue.length, (id, place) => [
      quiet(place ? say("then") : say("next")),
      chip(run.tasks.get(id)),
    ]);
  return strip(run, "ready", {
    title: isQueue ? say("Ready queue") : say("Ready"),
    whenEmpty: isQueue ? say("empty") : say("none"),
    characters: run.shape.label + (isQueue ? 9 : 4),
    limit: TASKS_IN_A_STRIP,
    itemsAt: isQueue ? inQueue : inState(run, "ready"),
  });
}

function blockedStrip(run) {
  return strip(run, "blocked", {
    title: say("Blocked"),
    whenEmpty: say("none"),
    characters: run.shape.label + run.shape.wait + 4,
    limit: TASKS_IN_A_STRIP,
    itemsAt: inState(run, "blocked"),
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

const semaphoreContents = ({ size }) => [quiet(say("{n} free", { n: figure(size) }))];
const eventContents = ({ size }) => [quiet(size ? say("set") : say("not set"))];

function lockContents({ owner, size }, run) {
  if (owner === null) return [quiet(size ? say("held") : say("free"))];
  const task = run.tasks.get(owner);
  return [quiet(say("held by")), task ? chip(task) : say("task {id}", { id: owner })];
}

function statesOf(run, kind, index) {
  const states = [...run.resources.values()].map((history) => latest(history, index));
  return states.filter((state) => state?.kind === kind);
}

function resourceStrip(run, kind, title, contents) {
  const draw = (resource) => [el("code", "", resource.name), ...contents(resource, run)];
  return strip(run, `${kind}s`, {
    title,
    whenEmpty: say("not used yet"),
    characters: run.shape.resource + (kind === "lock" ? run.shape.label + 11 : 15),
    itemsAt: ({ index }) => statesOf(run, kind, index).map(draw),
  });
}

function globalsStrip(run) {
  return strip(run, "globals", {
    title: say("Globals"),
    whenEmpty: say("none has changed yet"),
    characters: run.shape.variable + 5,
    itemsAt: ({ index }) =>
      statesOf(run, "global", index).map(({ at, name, items: [value, old] }) =>
        localsOf([[name, value]], at === index && index > 0 && [[name, old]]),
      ),
  });
}

export function waitingStrips(run) {
  const conduits = run.asyncio ? say("Queues") : say("Channels");
  return [
    readyStrip(run),
    blockedStrip(run),
    resourceStrip(run, "lock", say("Locks"), lockContents),
    resourceStrip(run, "semaphore", say("Semaphores"), semaphoreContents),
    resourceStrip(run, "event", say("Events"), eventContents),
    resourceStrip(run, "channel", conduits, channelContents),
    globalsStrip(run),
  ].filter(Boolean);
}
