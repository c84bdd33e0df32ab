// Writing and reading zip files, with the browser's own compression.
import { say } from "../words.js";

// Its message names the file, and says why it is left out.
export class Unfit extends Error {}

export const MAX_BYTES = 500e6;
const MAX_FILES = 10_000;
const [FILE, ENTRY, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UTF8_NAME] = [0x1, 0x800];

const REMAINDERS = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

function checksum(bytes) {
  let sum = ~0;
  for (let at = 0; at < bytes.length; at++) {
    sum = REMAINDERS[(sum ^ bytes[at]) & 0xff] ^ (sum >>> 8);
  }
  return ~sum >>> 0;
}

// Each field is its width in bytes and its value.
const packed = (...fields) =>
  Uint8Array.from(
    fields.flatMap(([width, value]) =>
      Array.from({ length: width }, (_, byte) => value >>> (8 * byte)),
    ),
  );

async function through(stream, bytes, limit = Infinity) {
  const reader = new Blob([bytes]).stream().pipeThrough(stream).getReader();
  const parts = [];
  for (let size = 0, part; !(part = await reader.read()).done; ) {
    if ((size += part.value.length) > limit) throw new RangeError();
    parts.push(part.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

function dosTime(date) {
  if (!(date.getFullYear() >= 1980)) date = new Date(1980, 0);
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  return (day << 16) | time;
}

// A Blob, from objects with a `path`, `bytes` and the Date when they were `modified`.
export async function zip(files) {
  const [body, index] = [[], []];
  let offset = 0;
  for (const { path, bytes, modified } of files) {
    const name = new TextEncoder().encode(path);
    const data = await through(new CompressionStream("deflate-raw"), bytes);
    const facts = [
      [2, 20], // the version of the format that is needed
      [2, UTF8_NAME],
      [2, DEFLATED],
      [4, dosTime(modified)],
      [4, checksum(bytes)],
      [4, data.length],
      [4, bytes.length],
      [2, name.length],
      [2, 0],
    ];
    const head = packed([4, FILE], ...facts);
    // Made on Unix, as a plain file: some programs garble the names in any other.
    const [system, mode] = [[2, 0x0314], [4, 0o100644 << 16]];
    body.push(head, name, data);
    index.push(packed([4, ENTRY], system, ...facts, [2, 0], [4, 0], mode, [4, offset]), name);
    offset += head.length + name.length + data.length;
  }
  const [count, size] = [[2, files.length], [4, new Blob(index).size]];
  const end = packed([4, END], [4, 0], count, count, size, [4, offset], [2, 0]);
  return new Blob([...body, ...index, end], { type: "application/zip" });
}

// A `path` and `read()` for each file of the zip `archive` whose path is `wanted`.
export function unzip(archive, bytes, wanted) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at) => view.getUint16(at, true);
  const long = (at) => view.getUint32(at, true);

  async function read(entry, file) {
    if (short(entry + 8) & ENCRYPTED) throw new Unfit(say("{file} is locked with a password.", { file }));
    const method = short(entry + 10);
    if (![STORED, DEFLATED].includes(method)) {
      throw new Unfit(say("{file} is packed in a way that the browser cannot open.", { file }));
    }
    try {
      const head = long(entry + 42);
      const start = head + 30 + short(head + 26) + short(head + 28);
      let data = bytes.subarray(start, start + long(entry + 20));
      if (method === DEFLATED) {
        data = await through(new DecompressionStream("deflate-raw"), data, long(entry + 24));
      }
      if (checksum(data) === long(entry + 16)) return data;
    } catch {
      // It is reported below, as a wrong checksum is.
    }
    throw new Unfit(say("{file} is damaged.", { file }));
  }

  const files = [];
  let total = 0;
  try {
    let end = bytes.length - 22;
    while (long(end) !== END) end--;
    for (let left = short(end + 10), at = long(end + 16); left > 0; left--) {
      if (long(at) !== ENTRY) throw new RangeError();
      const [entry, name] = [at, bytes.subarray(at + 46, at + 46 + short(at + 28))];
      at += 46 + name.length + short(at + 30) + short(at + 32);
      // Some programs on Windows write backslashes.
      const path = new TextDecoder().decode(name).replaceAll("\\", "/");
      if (path.endsWith("/") || !wanted(path)) continue;
      total += long(entry + 24);
      files.push({ path, read: () => read(entry, path) });
    }
  } catch {
    throw new Unfit(say("{archive} is damaged, or is not a zip file.", { archive }));
  }
  if (total > MAX_BYTES || files.length > MAX_FILES) {
    const holes = { archive, size: MAX_BYTES / 1e6, n: MAX_FILES };
    throw new Unfit(say("{archive} holds more than {size} MB or {n} files.", holes));
  }
  return files;
}
