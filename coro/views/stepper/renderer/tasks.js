// A card for each task with its stack and locals, and a failure or deadlock in full.

import { chip, el, key, pane, prose, quiet, renew, reveal, tint } from "./dom.js";
import { framesAt } from "./run.js";
import { counted, figure, say, stateName } from "./words.js";

// With `earlier` locals to compare them with, those that have changed are marked.
export function localsOf(locals, earlier) {
  const old = new Map(earlier || locals);
  return locals.map(([name, now]) => {
    const [words, value] = [[quiet(`${name} = `), now], old.get(name)];
    if (value === now) return el("span", "local", ...words);
    const title = old.has(name) ? say("was {value}", { value }) : say("new in this step");
    return el("mark", { className: "local", title }, ...words);
  });
}

// `marks` says whether to mark the locals that this step changed.
function framesOf(run, { task, depth }, index, marks) {
  const earlier = marks && framesAt(run, task, index - 1);
  const rows = framesAt(run, task, index).map(([source, line, locals], level) => {
    const before = earlier && (earlier[level]?.[0] === source ? earlier[level][2] : []);
    const { name, fileName } = run.sources[source];
    const named = (depth > 1 || name !== task.name) && el("code", "", `${name}() `);
    const at = fileName ? `${fileName}:${line}` : say("line {line}", { line });
    const place = el("span", "place quiet", level > 0 && "↳ ", named, at);
    const style = `--level: ${Math.min(level, 5)}`;
    return el("div", { className: "frame", style }, place, ...localsOf(locals, before));
  });
  if (depth > rows.length) {
    const n = depth - rows.length;
    const more = counted("… {n} more generator", "… {n} more generators", n);
    rows.splice(1, 0, el("div", "quiet", more));
  }
  return rows;
}

function cardHeading(run, { task, state, waits, depth, ended, lastStep }, hasBlocked) {
  // A generator that has not reached a yield is not paused at one.
  const fresh = task.fresh && !lastStep;
  const word = stateName(state === "paused" && fresh ? "new" : state, run);
  const status = el("span", "status quiet", el("span", `state ${state}`, word));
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
  const facts = el("span", "facts quiet", [...task.facts, ...deep].join(" · "));
  return el("div", "heading", chip(task), status, facts);
}

export function tasksPane(run, pageTurner) {
  const [alarm, list] = [el("div", "alarm"), el("div")];
  const title = run.queue === "hidden" ? say("Local variables") : say("Tasks");
  const legend = pageTurner || key("changed", say("changed in this step"));
  const own = pane("tasks", title, [legend], alarm, list);
  let byImportance = [];

  function show({ index, moment, running, chosen, tasks, listed, hasBlocked }) {
    const shown = tasks.filter(({ task }) => listed.includes(task));
    // What a task changes as it ends is marked on the cards that still show it.
    const ending = tasks.find(({ task }) => task === running)?.ended;
    const cards = shown.map((now) => {
      const ran = now.task === running;
      const frames = now.ended ? [] : framesOf(run, now, index, ran || ending);
      const card = el("div", "card", cardHeading(run, now, hasBlocked), ...frames);
      card.classList.toggle("running", ran);
      card.style.setProperty("--rows", now.task.rows);
      return tint(card, now.task);
    });
    renew(list, cards);
    alarm.replaceChildren(
      ...moment.alarms.flatMap(([kind, heading, lines]) => {
        const text = lines.map((line) => el("div", "", ...prose(line, run)));
        return [el("strong", "", heading), el("div", kind, ...text)];
      }),
    );
    const rank = (now) => (now.task === (chosen ?? running) ? -1 : Number(now.ended));
    const ranked = shown.toSorted((a, b) => rank(a) - rank(b));
    byImportance = ranked.map((now) => list.children[shown.indexOf(now)]);
    if (moment.alarms.length && !chosen) byImportance.unshift(alarm);
  }

  function scroll(onSlide) {
    own.leaveOut(byImportance, onSlide);
    if (byImportance.length) reveal(own.scroller, byImportance[0]);
  }

  return { ...own, show, scroll };
}
