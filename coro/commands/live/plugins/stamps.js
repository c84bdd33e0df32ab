// What a lesson's stamp says, for when the page cannot wait for Python to start.
// coro/course/updating/edition.py makes the stamps.

const releaseOf = (version) => String(version ?? "").match(/^\d*(\.\d+)*/)[0];

// Whether the notebook at `path` is an older edition than the one with the stamp `ours`.
export function isBehind(path, { cells, metadata }, ours) {
  const stamp = metadata?.coro;
  const order = releaseOf(stamp?.course).localeCompare(releaseOf(ours.course), "en", { numeric: true });
  if (ours.digest === stamp?.digest || order > 0) return false;
  if (path === ours.lesson) return true;
  // Under another name, it may be a page of notes that was cut from the lesson.
  const [ids, handed] = [new Set(cells.map((cell) => cell?.id)), stamp?.cells ?? ours.cells];
  return handed.filter((mark) => ids.has(String(mark).split(" ")[0])).length >= handed.length / 4;
}

// Whether it could be a lesson as it was handed out. Only Python can tell that it is.
export const mayBeBlank = ({ cells, metadata }) =>
  metadata?.coro?.solved === false && !cells.some((cell) => cell.execution_count);
