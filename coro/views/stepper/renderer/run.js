// A run as `payload.py` sends it, indexed so that any moment is quick to look up.
// Moment 0 is the start, and moment n is just after step n.

const QUEUE_SNAPSHOT_EVERY = 256;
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

function addTo(histories, key, entry) {
  if (!histories.has(key)) histories.set(key, []);
  histories.get(key).push(entry);
}

function spliceQueue(queue, moment) {
  for (const [at, remove, insert] of moment.queue) queue.splice(at, remove, ...insert);
}

export class Run {
  constructor(payload) {
    const { fields, pool, rows } = payload.moments;
    this.moments = rows.map((row) => {
      const moment = {};
      fields.forEach((field, column) => (moment[field] = pool[row[column]]));
      return moment;
    });
    this.length = rows.length - 1;
    this.shape = payload.shape;
    this.sources = payload.sources;
    this.queueKind = payload.queue;
    this.banners = payload.banners;
    this.asyncio = payload.asyncio;
    this.notes = payload.notes;
    this.tasks = new Map();
    for (const { stack, ...task } of payload.tasks) {
      this.tasks.set(task.id, { ...task, states: [], stacks: [{ at: 0, stack }] });
    }
    this.resources = new Map();
    this.values = new Map();
    this.snapshots = [];
    this.index();
  }

  index() {
    const queue = [];
    this.moments.forEach((moment, at) => {
      // What happened while nothing ran lies between two moments.
      this.addStates(moment.before, at - 0.5);
      this.addStates(moment.changes, at);
      this.tasks.get(moment.task)?.stacks.push({ at, stack: moment.stack });
      for (const [id, kind, name, owner, items, ...counts] of moment.resources) {
        const [size, capacity, closed, unfinished] = counts;
        const state = { at, kind, name, owner, items, size, capacity, closed };
        addTo(this.resources, id, { ...state, unfinished });
      }
      for (const [number, text] of moment.values) {
        addTo(this.values, number, { at, text });
      }
      spliceQueue(queue, moment);
      if (at % QUEUE_SNAPSHOT_EVERY === 0) this.snapshots.push([...queue]);
    });
  }

  addStates(changes, at) {
    for (const [id, state, waits] of changes) {
      this.tasks.get(id).states.push({ at, state, waits });
    }
  }

  // A task's frames as [source, line, locals], with what others have since changed.
  framesAt(task, index) {
    const { at, stack } = latest(task.stacks, index);
    return stack[0].map(([source, line, locals, shared]) => {
      const fresh = shared.length ? [...locals] : locals;
      for (const [place, number] of shared) {
        const change = latest(this.values.get(number) ?? [], index);
        if (change?.at >= at) fresh[place] = [locals[place][0], change.text];
      }
      return [source, line, fresh];
    });
  }

  // The tasks that exist at a moment, each with its state and stack.
  tasksAt(index) {
    const found = [];
    for (const task of this.tasks.values()) {
      const entered = latest(task.states, index);
      if (!entered) continue;
      const { at, stack } = latest(task.stacks, index);
      const { state, waits } = entered;
      const ended = ENDED.includes(state);
      const [frames, depth] = ended ? [[], 0] : stack;
      found.push({
        task,
        at: entered.at,
        state,
        waits,
        frames,
        depth,
        ended,
        lastStep: at,
      });
    }
    return found;
  }

  queueAt(index) {
    const snapshot = Math.floor(index / QUEUE_SNAPSHOT_EVERY);
    const queue = [...this.snapshots[snapshot]];
    for (let at = snapshot * QUEUE_SNAPSHOT_EVERY + 1; at <= index; at++) {
      spliceQueue(queue, this.moments[at]);
    }
    return queue.map((id) => this.tasks.get(id));
  }

  // All that the panes need to draw one moment.
  at(index) {
    const moment = this.moments[index];
    return {
      index,
      moment,
      running: this.tasks.get(moment.task),
      tasks: this.tasksAt(index),
    };
  }
}
