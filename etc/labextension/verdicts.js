// Keep a verdict until a check gives another. Running a cell clears its outputs, and the
// run may end in an error, be interrupted, or never begin.
import { MIME, addStyle, onEachCodeCell, onEachNotebook, outputsOf } from "./page.js";
import { asOutput, isSound } from "./records.js";
import { say } from "./words.js";

const STYLE = `
.jp-Cell:not(.coro-running) .jp-OutputArea-child:has(.coro-record-verdict) { display: flex; }
.coro-record-verdict { padding: 0.3em 0.9em; border-left: 4px solid var(--jp-brand-color1); }
`;
const WORDS = {
  passed: (holes) => say("No new verdict. At its last check, {name} passed.", holes),
  failed: (holes) => say("No new verdict. At its last check, {name} was not right yet.", holes),
};

const recordIn = ({ data: { [MIME]: record } = {} }) =>
  isSound(record) && record.kind === "verdict" ? record : null;
const isKept = ({ metadata }) => metadata?.coro?.kept;
const passed = ({ status }) => status === "passed";

class Verdicts {
  isFair = true; // whether the kernel has all that the check needs
  wasJudged = false; // in the latest run, fairly or not
  #cell;
  #records;

  constructor(cell) {
    this.#cell = cell;
    this.forget();
    // JupyterLab is in the middle of a change, and would not see another.
    const look = () => queueMicrotask(() => cell.isDisposed || this.#reconcile());
    cell.outputs.changed.connect(look);
  }

  // Forget each verdict that the cell does not show.
  forget() {
    this.#records = outputsOf(this.#cell).map(recordIn).filter(Boolean);
  }

  #reconcile() {
    const shown = outputsOf(this.#cell).filter(recordIn);
    const fresh = shown.filter((output) => !isKept(output)).map(recordIn);
    if (!fresh.length) return shown.length || this.#putBack();
    this.wasJudged = true;
    if (!this.isFair && !fresh.every(passed)) return this.#drop(recordIn);
    this.#records = fresh;
    if (shown.some(isKept)) this.#drop(isKept);
  }

  #putBack() {
    if (!/\bcheck\(/.test(this.#cell.sharedModel.getSource())) this.#records = [];
    for (const record of this.#records.filter(({ status }) => status in WORDS)) {
      const output = asOutput(record, WORDS[record.status](record));
      this.#cell.outputs.add({ ...output, metadata: { coro: { kept: true } } });
    }
  }

  // `outputs.remove` takes the wrong outputs from the notebook's file.
  #drop(isUnwanted) {
    const { outputs } = this.#cell;
    outputs.fromJSON(outputs.toJSON().filter((output) => !isUnwanted(output)));
  }
}

const byCell = new WeakMap();

export function verdictsOf(cell) {
  if (!byCell.has(cell)) byCell.set(cell, new Verdicts(cell));
  return byCell.get(cell);
}

export function keepVerdicts(app) {
  addStyle(STYLE);
  onEachNotebook(app, ({ model }) => onEachCodeCell(model, verdictsOf));
}
