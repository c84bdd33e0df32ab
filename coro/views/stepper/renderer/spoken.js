// A lane of the timeline in words, for a reader who cannot see it.

import { figure } from "./dom.js";
import { latest } from "./run.js";

const MOST_PERIODS = 4; // the latest, in one sentence

// A sentence about a state has two forms: for one step, and for more.
const SPOKEN_STATES = {
  running: ["{task} ran in step {at}.", "{task} ran in steps {at}."],
  ready: [
    "{task} waited for a turn in step {at}.",
    "{task} waited for a turn in steps {at}.",
  ],
  blocked: ["{task} was blocked in step {at}.", "{task} was blocked in steps {at}."],
  paused: ["{task} was paused in step {at}.", "{task} was paused in steps {at}."],
};
const SPOKEN_ENDINGS = {
  done: "{task} is done.",
  failed: "{task} has failed.",
  killed: "{task} has been killed.",
  cancelled: "{task} has been cancelled.",
};
const SPOKEN_EARLIER = "That happened in earlier steps too.";

// The sentences for the steps after `start`, up to `index`. They tell nothing later.
export function laneInWords(run, task, start, index) {
  const say = (sentence, at) =>
    sentence.replace(/\{(\w+)\}/g, (_, hole) => ({ task: task.label, at })[hole]);
  const periods = new Map(Object.keys(SPOKEN_STATES).map((state) => [state, []]));
  for (let step = start + 1; step <= index; step++) {
    const ran = run.moments[step].task === task.id;
    const found = periods.get(ran ? "running" : latest(task.states, step - 0.5)?.state);
    if (found?.at(-1)?.[1] === step - 1) found.at(-1)[1] = step;
    else found?.push([step, step]);
  }
  const said = [];
  for (const [state, found] of periods) {
    if (!found.length) continue;
    const [one, many] = SPOKEN_STATES[state];
    const at = found
      .slice(-MOST_PERIODS)
      .map(([from, to]) => (from === to ? figure(from) : `${figure(from)} to ${figure(to)}`));
    said.push(say(found[0][0] === found.at(-1)[1] ? one : many, at.join(", ")));
    if (found.length > MOST_PERIODS) said.push(SPOKEN_EARLIER);
  }
  const state = latest(task.states, index)?.state;
  const ending = SPOKEN_ENDINGS[run.words[state] ?? state];
  return ending ? [...said, say(ending)] : said;
}
