// Messages, as in coro/observe/messages.py: whole sentences with named holes. Write the
// template out in the call, where a translator's tools can find it.

// In another language, entry.js fills this, or the browser edition's build does.
export const WORDS = {};

export const say = (template, holes = {}) =>
  (WORDS[template] ?? template).replace(/\{(\w+)\}/g, (_, name) => holes[name]);

export const counted = (one, many, n, holes) => say(n === 1 ? one : many, { n, ...holes });

export const series = (items) => items.join(say(", "));
