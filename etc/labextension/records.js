// A notebook's picks and its place in practice.
//
// Each record is an output of its own, so writing one redraws nothing and leaves the
// cell's trust alone. Running a cell clears its outputs, so the records are put back at
// once: they are there even if the run fails, or never reaches the cell.
import { MIME, element, onEachCodeCell, outputsOf } from "./page.js";

// A teacher's own question may have the name of one of the course's.
const keyOf = ({ kind, name, own }) => `${own ? "own " : ""}${kind} ${name}`;

const isText = (value) => typeof value === "string";
const isListOf = (list, fits) => Array.isArray(list) && list.every(fits);

// The rule of coro/course/work/records.py. One table of cases in the tests holds both.
export function isSound(record) {
  if (record?.version !== 1 || !isText(record.name)) return false;
  const { kind, status, judged, choices, picks, answer, number, results } = record;
  if (kind === "verdict") {
    return (
      ["passed", "failed", "not started"].includes(status) &&
      judged?.constructor === Object &&
      [record.case, record.miss, record.finding, record.diagnosis].every(isText)
    );
  }
  if (kind === "practice") {
    return (
      isListOf(results, (each) => ["right", "wrong", "shown", "skipped"].includes(each)) &&
      number > 0 &&
      [results.length, results.length + 1].includes(number)
    );
  }
  const isChoice = (index) => Number.isInteger(index) && index in choices;
  return (
    ["prediction", "review"].includes(kind) &&
    isListOf(choices, isText) &&
    isListOf(picks, isChoice) &&
    picks.length > 0 &&
    isChoice(answer)
  );
}

const isOurs = (record) => isSound(record) && record.kind !== "verdict";

// Which of two records of one question to believe, as when a cell is pasted in.
export function outranks(one, other) {
  if (one.kind === "practice") {
    return one.number + one.results.length > other.number + other.results.length;
  }
  if (one.round !== other.round) return one.round > other.round;
  if (one.at !== other.at) return one.at < other.at;
  return one.picks.length > other.picks.length;
}

// The words are for a reader who has no kernel, or another editor.
export function asOutput(record, words) {
  const className = `coro-record coro-record-${record.kind}`;
  const html = element("div", { className }, words).outerHTML;
  const data = { [MIME]: record, "text/plain": words, "text/html": html };
  return { output_type: "display_data", data, metadata: {} };
}

class Records extends EventTarget {
  #outputs = new Map(); // by key: all the copies of a question share one record
  #keys = new Map(); // by cell: the records that belong in it

  constructor(model) {
    super();
    onEachCodeCell(model, (cell) => this.#adopt(cell));
  }

  get(question) {
    return this.#outputs.get(keyOf(question))?.data[MIME];
  }

  isIn(cell, question) {
    return this.#keys.get(cell)?.has(keyOf(question));
  }

  set(cell, record, words) {
    this.#outputs.set(keyOf(record), asOutput(record, words));
    this.keepIn(cell, record);
    this.#changed();
  }

  keepIn(cell, question) {
    this.#keys.get(cell)?.add(keyOf(question));
    this.#write(cell);
  }

  // Forget each record that only these cells hold.
  forget(cells) {
    for (const cell of cells.filter((each) => this.#keys.get(each)?.size)) {
      this.#keys.get(cell).clear();
      const rest = cell.outputs.toJSON().filter((each) => !isOurs(each.data?.[MIME]));
      if (rest.length < cell.outputs.length) cell.outputs.fromJSON(rest);
    }
    const held = new Set(this.#cells().flatMap((cell) => [...this.#keys.get(cell)]));
    for (const key of this.#outputs.keys()) {
      if (!held.has(key)) this.#outputs.delete(key);
    }
    this.#changed();
  }

  #cells() {
    for (const cell of this.#keys.keys()) if (cell.isDisposed) this.#keys.delete(cell);
    return [...this.#keys.keys()];
  }

  #adopt(cell) {
    this.#keys.set(cell, new Set());
    // JupyterLab is in the middle of a change, and would not see another.
    const look = () => queueMicrotask(() => cell.isDisposed || this.#reconcile(cell));
    cell.outputs.changed.connect(look);
    if (this.#read(cell)) queueMicrotask(() => this.#changed());
  }

  #reconcile(cell) {
    if (this.#read(cell)) this.#changed();
    else this.#write(cell);
  }

  // Whether the cell has brought news, as one does that is pasted or loaded.
  #read(cell) {
    const keys = this.#keys.get(cell);
    let news = false;
    for (const output of outputsOf(cell)) {
      const record = output.data[MIME];
      if (!isOurs(record)) continue;
      news ||= !keys.has(keyOf(record));
      keys.add(keyOf(record));
      const known = this.get(record);
      if (!known || outranks(record, known)) {
        this.#outputs.set(keyOf(record), output.toJSON());
        news = true;
      }
    }
    return news;
  }

  #write(cell) {
    for (const key of this.#keys.get(cell) ?? []) {
      const output = this.#outputs.get(key);
      const held = outputsOf(cell).map(({ data }) => data[MIME]);
      const index = held.findIndex((each) => isOurs(each) && keyOf(each) === key);
      if (index < 0) cell.outputs.add(structuredClone(output));
      else if (!same(held[index], output.data[MIME])) {
        cell.outputs.set(index, structuredClone(output));
      }
    }
  }

  #changed() {
    for (const cell of this.#cells()) this.#write(cell);
    this.dispatchEvent(new Event("change"));
  }
}

// Saving sorts a record's fields.
const spelled = (record) => JSON.stringify(record, Object.keys(record).sort());
const same = (one, other) => spelled(one) === spelled(other);

// Two views of a notebook have one model.
const byModel = new WeakMap();

export function recordsOf({ model }) {
  if (!byModel.has(model)) byModel.set(model, new Records(model));
  return byModel.get(model);
}
