// Messages, as in `observe/messages.py`: each template is whole, and is written out in
// its call, so that it can be found and translated.

export const figure = new Intl.NumberFormat("en").format;

// In another language, `with_words` in `coro/languages` fills this.
const WORDS = {};

export function say(template, holes = {}) {
  return (WORDS[template] ?? template).replace(/\{(\w+)\}/g, (_, hole) => holes[hole]);
}

// Says `one` or `many`, by the number that fills the hole `n`.
export function counted(one, many, n, holes) {
  return say(n === 1 ? one : many, { ...holes, n: figure(n) });
}

export function stateName(state, run) {
  return {
    new: say("new"),
    running: say("running"),
    ready: say("ready"),
    blocked: say("blocked"),
    paused: say("paused"),
    done: say("done"),
    failed: say("failed"),
    killed: run.asyncio ? say("cancelled") : say("killed"),
  }[state];
}
