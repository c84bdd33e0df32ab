// A run as `payload.py` sends it, indexed so that any moment is quick to look up.
// Moment 0 is the start, and moment n is just after step n.

export const TASKS_IN_A_STRIP = 8;
const ENDED = ["done", "failed", "killed"];

// How many entries of a list that is sorted by `at` have happened by a moment.
export function countUntil(entries, index) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].at <= index) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function latest(entries, index) {
  return entries[countUntil(entries, index) - 1];
}

function addTo(histories, id, entry) {
  if (!histories.has(id)) histories.set(id, []);
  histories.get(id).push(entry);
}

export function indexed(payload) {
  const { fields, pool, rows } = payload.moments;
  const moments = rows.map((row) => {
    const moment = {};
    fields.forEach((field, column) => (moment[field] = pool[row[column]]));
    return moment;
  });
  const [tasks, resources, values, queue] = [new Map(), new Map(), new Map(), []];
  for (const { stack, ...task } of payload.tasks) {
    tasks.set(task.id, { ...task, states: [], stacks: [{ at: 0, stack }] });
  }

  function addStates(changes, at) {
    for (const [id, state, waits] of changes) {
      tasks.get(id).states.push({ at, state, waits, ended: ENDED.includes(state) });
    }
  }

  moments.forEach((moment, at) => {
    // What happened while nothing ran lies between two moments.
    addStates(moment.before, at - 0.5);
    addStates(moment.changes, at);
    tasks.get(moment.task)?.stacks.push({ at, stack: moment.stack });
    for (const [id, kind, name, owner, items, ...counts] of moment.resources) {
      const [size, capacity, closed, unfinished] = counts;
      const state = { at, kind, name, owner, items, size, capacity, closed, unfinished };
      addTo(resources, id, state);
    }
    for (const [id, text] of moment.values) addTo(values, id, { at, text });
    for (const [place, remove, insert] of moment.queue) {
      queue.splice(place, remove, ...insert);
    }
    moment.queue = { front: queue.slice(0, TASKS_IN_A_STRIP), length: queue.length };
  });
  return { ...payload, moments, length: moments.length - 1, tasks, resources, values };
}

// A task's frames as [source, line, locals], with what others have since changed.
export function framesAt(run, task, index) {
  const { at, stack } = latest(task.stacks, index);
  return stack[0].map(([source, line, locals, shared]) => {
    const fresh = [...locals];
    for (const [place, id] of shared) {
      const change = latest(run.values.get(id) ?? [], index);
      if (change?.at >= at) fresh[place] = [locals[place][0], change.text];
    }
    return [source, line, fresh];
  });
}

// The tasks that exist at a moment, each with its state and stack.
export function tasksAt(run, index) {
  return [...run.tasks.values()].flatMap((task) => {
    const entered = latest(task.states, index);
    if (!entered) return [];
    const { at: lastStep, stack } = latest(task.stacks, index);
    const [frames, depth] = entered.ended ? [[], 0] : stack;
    return { ...entered, task, frames, depth, lastStep };
  });
}

// The stretches of a task's time in one state, for the steps after `start` up to `end`.
export function periodsOf(run, task, start, end) {
  const periods = [];
  for (let step = start + 1; step <= end; step++) {
    const ran = run.moments[step].task === task.id;
    const state = ran ? "running" : latest(task.states, step - 0.5)?.state;
    if (!state || ENDED.includes(state)) continue;
    if (periods.at(-1)?.state === state) periods.at(-1).last = step;
    else periods.push({ state, first: step, last: step });
  }
  return periods;
}
