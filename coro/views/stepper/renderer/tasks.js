// A card for each task with its stack and locals, and a failure or deadlock in full.

import { chip, el, leaveOut, pane, prose, reveal, tint } from "./dom.js";
import { counted, figure, say, stateName } from "./words.js";

export function localsOf(locals, earlier) {
  const old = earlier && new Map(earlier);
  return locals.map(([name, value]) => {
    const changed = old && old.get(name) !== value;
    const node = el(
      changed ? "mark" : "span",
      "local",
      el("span", "quiet", `${name} = `),
      value,
    );
    if (!changed) return node;
    node.title = old.has(name)
      ? say("was {value}", { value: old.get(name) })
      : say("new in this step");
    return node;
  });
}

// `earlier` is the stack before this step, if the task ran in it.
function framesOf(run, { task, frames, depth }, earlier) {
  const rows = frames.map(([source, line, locals], level) => {
    const before = earlier && (earlier[level]?.[0] === source ? earlier[level][2] : []);
    const { name, fileName } = run.sources[source];
    const named =
      (depth > 1 || name !== task.name) && el("code", "", `${name}() `);
    const at = fileName ? `${fileName}:${line}` : say("line {line}", { line });
    const place = el("span", "place quiet", level > 0 && "↳ ", named, at);
    const row = el("div", "frame", place, ...localsOf(locals, before));
    row.style.setProperty("--level", Math.min(level, 5));
    return row;
  });
  if (depth > frames.length) {
    const n = depth - frames.length;
    const more = counted("… {n} more generator", "… {n} more generators", n);
    rows.splice(1, 0, el("div", "quiet", more));
  }
  return rows;
}

function cardContents(run, now, earlier, hasBlocked) {
  const { task, state, waits, depth, ended, lastStep } = now;
  // A generator that has not reached a yield is not paused at one.
  const fresh = task.fresh && !lastStep;
  const word = stateName(state === "paused" && fresh ? "new" : state, run);
  const status = el("span", "status", el("span", `state ${state}`, word));
  const { stop, cameOut } = run.moments[lastStep];
  const [how, value] = cameOut;
  // The strip of blocked tasks says what they wait for, as long as it has room.
  const inStrip = hasBlocked && run.shape.blocked <= 6;
  if (waits.length && !inStrip) status.append(" · ", ...prose(waits, run));
  else if (!ended && fresh) status.append(" · ", say("not started"));
  else if (ended && ["return", "raise"].includes(stop) && value !== "None") {
    status.append(` · ${how} `, el("code", "", value));
  }
  status.title = status.textContent;
  const deep = depth > 1 ? [say("depth {n}", { n: figure(depth) })] : [];
  const facts = [...task.facts, ...deep].join(" · ");
  const heading = el(
    "div",
    "heading",
    chip(task),
    status,
    el("span", "facts quiet", facts),
  );
  return [heading, ...framesOf(run, now, earlier)];
}

export function tasksPane(run, pageTurner) {
  const [alarm, list] = [el("div", "alarm"), el("div")];
  const scroller = el("div", "scroller", alarm, list);
  const title = run.queueKind === "hidden" ? say("Local variables") : say("Tasks");
  const key = el("span", "key", el("i", "swatch changed"), say("changed in this step"));
  const more = el("span", "key more-parts");
  const node = pane("tasks", title, scroller, more, pageTurner || key);
  let [page, cards, focus] = [null, null, null];

  function blankCard(task) {
    const card = tint(el("div", "card"), task);
    card.style.setProperty("--rows", task.rows);
    return card;
  }

  function show({ index, moment, running, chosen, tasks, listed, hasBlocked }) {
    if (listed !== page) {
      page = listed;
      cards = new Map(listed.map((task) => [task, { card: blankCard(task) }]));
      list.replaceChildren(...[...cards.values()].map(({ card }) => card));
    }
    const ending = tasks.find(({ task }) => task === running)?.ended;
    for (const [task, entry] of cards) {
      const now = tasks.find((each) => each.task === task);
      const frames = now && !now.ended ? run.framesAt(task, index) : [];
      // What a task changes as it ends is marked on the cards that still show it.
      const marks = task === running || ending;
      const earlier = now && marks ? run.framesAt(task, index - 1) : null;
      const drawn = now
        ? `${now.at} ${now.lastStep} ${task === running} ${frames} ${earlier} ${hasBlocked}`
        : "";
      if (drawn === entry.drawn) continue;
      entry.drawn = drawn;
      entry.card.hidden = !now;
      entry.ended = now?.ended;
      entry.card.classList.toggle("running", task === running);
      if (!now) continue;
      const contents = cardContents(run, { ...now, frames }, earlier, hasBlocked);
      entry.card.replaceChildren(...contents);
    }
    alarm.hidden = !moment.alarms.length;
    alarm.replaceChildren(
      ...moment.alarms.flatMap(([kind, heading, lines]) => {
        const text = lines.map((line) => el("div", "", ...prose(line, run)));
        return [el("strong", "", heading), el("div", kind, ...text)];
      }),
    );
    const followed = cards.get(chosen ?? running)?.card ?? list.firstChild;
    focus = alarm.hidden || chosen ? followed : alarm;
  }

  function scroll(onSlide) {
    if (!focus) return;
    const present = [...cards.values()].filter(({ card }) => !card.hidden);
    const liveFirst = present.sort((a, b) => a.ended - b.ended).map(({ card }) => card);
    leaveOut(scroller, [...new Set([focus, ...liveFirst])], onSlide, more);
    reveal(scroller, focus);
  }

  return { name: "tasks", node, show, scroll };
}
