// What a lesson's stamp says, for when the page cannot wait for Python to start. The rules
// are those of coro/course/updating/edition.py. One table of cases in the tests holds both.

const PRIMES = Array.from({ length: 310 }, (_, n) => n + 2).filter((n, _, all) =>
  all.every((other) => other >= n || n % other),
);
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const turned = (word, bits) => (word >>> bits) | (word << (32 - bits));

// A page on plain http has no `crypto.subtle`.
function sha256(ascii) {
  const bytes = new Uint8Array(Math.ceil((ascii.length + 9) / 64) * 64);
  const view = new DataView(bytes.buffer);
  bytes.set([...new TextEncoder().encode(ascii), 0x80]);
  view.setUint32(bytes.length - 4, ascii.length * 8);
  let sum = START;
  for (let block = 0; block < bytes.length; block += 64) {
    const words = Array.from({ length: 16 }, (_, n) => view.getInt32(block + 4 * n));
    for (let n = 16; n < 64; n++) {
      const [early, late] = [words[n - 15], words[n - 2]];
      const one = turned(early, 7) ^ turned(early, 18) ^ (early >>> 3);
      const other = turned(late, 17) ^ turned(late, 19) ^ (late >>> 10);
      words[n] = (words[n - 16] + one + words[n - 7] + other) | 0;
    }
    const mixed = words.reduce(([a, b, c, d, e, f, g, h], word, n) => {
      const choice = (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g));
      const most = (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      const added = h + choice + ROUNDS[n] + word;
      return [(added + most) | 0, a, b, c, (d + added) | 0, e, f, g];
    }, sum);
    sum = sum.map((word, n) => (word + mixed[n]) | 0);
  }
  return sum.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

// As Python's `json.dumps(value, sort_keys=True)` writes it.
function dumps(value) {
  if (Array.isArray(value)) return `[${value.map(dumps).join(", ")}]`;
  if (value?.constructor === Object) {
    const fields = Object.keys(value).sort();
    return `{${fields.map((key) => `${dumps(key)}: ${dumps(value[key])}`).join(", ")}}`;
  }
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}

function textOf({ source, attachments }) {
  const text = [source].flat().join("").replaceAll("\r\n", "\n").trimEnd();
  const pictures = dumps(attachments ?? {}).replace(/\\[nr]|[[\]", ]/g, "");
  return sha256(dumps([text, pictures])).slice(0, 12);
}

function isAsMarked(cell, mark) {
  const [, kind, text, layout] = String(mark).split(" ");
  const { tags = [], slideshow } = cell.metadata ?? {};
  const set = { ...(tags.length && { tags }), ...(slideshow && { slideshow }) };
  return cell.cell_type === kind && textOf(cell) === text && sha256(dumps(set)).slice(0, 4) === layout;
}

// Whether it is a lesson as it was handed out, of this version or another.
export const isBlank = ({ cells, metadata: { coro: stamp } }) =>
  stamp?.version === 1 &&
  !stamp.solved &&
  stamp.cells?.length === cells.length &&
  cells.every((cell) => !cell.outputs?.length && !cell.execution_count) &&
  cells.every((cell, index) => isAsMarked(cell, stamp.cells[index]));

const releaseOf = (version) => String(version ?? "").match(/^\d*(\.\d+)*/)[0];

// Whether the notebook at `path` is an older edition than the one with the stamp `ours`.
export function isBehind(path, { cells, metadata }, ours) {
  const stamp = metadata?.coro;
  const order = releaseOf(stamp?.course).localeCompare(releaseOf(ours.course), "en", { numeric: true });
  if (ours.digest === stamp?.digest || order > 0) return false;
  if (path === ours.lesson) return true;
  // Under another name, it may be a page of notes that was cut from the lesson.
  const [texts, handed] = [new Set(cells.filter(Boolean).map(textOf)), stamp?.cells ?? ours.cells];
  return handed.filter((mark) => texts.has(String(mark).split(" ")[2])).length >= handed.length / 4;
}
