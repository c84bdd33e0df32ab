// A lane of the timeline in words, for a reader who cannot see it.

import { latest, periodsOf } from "./run.js";
import { counted, figure, say } from "./words.js";

const MOST_PERIODS = 4; // the latest, in one sentence

// `n` is how many steps the hole `at` names.
const SPOKEN_STATES = {
  running: (n, holes) =>
    counted("{task} ran in step {at}.", "{task} ran in steps {at}.", n, holes),
  ready: (n, holes) =>
    counted(
      "{task} waited for a turn in step {at}.",
      "{task} waited for a turn in steps {at}.",
      n,
      holes,
    ),
  blocked: (n, holes) =>
    counted("{task} was blocked in step {at}.", "{task} was blocked in steps {at}.", n, holes),
  paused: (n, holes) =>
    counted("{task} was paused in step {at}.", "{task} was paused in steps {at}.", n, holes),
};

function spokenPeriod({ first, last }) {
  const holes = { first: figure(first), last: figure(last) };
  return first === last ? holes.first : say("{first} to {last}", holes);
}

function spokenEnding(state, run, task) {
  if (state === "done") return [say("{task} is done.", { task })];
  if (state === "failed") return [say("{task} has failed.", { task })];
  if (state !== "killed") return [];
  if (run.asyncio) return [say("{task} has been cancelled.", { task })];
  return [say("{task} has been killed.", { task })];
}

// The sentences for the steps after `start`, up to `index`. They tell nothing later.
export function laneInWords(run, task, start, index) {
  const periods = periodsOf(run, task, start, index);
  const said = [];
  for (const state in SPOKEN_STATES) {
    const found = periods.filter((period) => period.state === state);
    if (!found.length) continue;
    const told = found.slice(-MOST_PERIODS);
    const n = told.reduce((sum, { first, last }) => sum + last - first + 1, 0);
    const at = told.map(spokenPeriod).join(say(", "));
    said.push(SPOKEN_STATES[state](n, { task: task.label, at }));
    if (found.length > MOST_PERIODS) said.push(say("That happened in earlier steps too."));
  }
  return [...said, ...spokenEnding(latest(task.states, index)?.state, run, task.label)];
}
