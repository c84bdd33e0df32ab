// The page's half of python/mirror.js: the learner's files, as bytes.
const contents = () => window.jupyterapp.serviceManager.contents;
const versionOf = (model) => (model.type === "directory" ? "folder" : model.last_modified);

async function list(folder, listing) {
  for (const model of (await contents().get(folder, { content: true })).content) {
    listing.set(model.path, versionOf(model));
    if (model.type === "directory") await list(model.path, listing);
  }
  return listing;
}

async function bytesOf(path) {
  const { format, content } = await contents().get(path, { content: true });
  if (format === "base64") return Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

function modelOf(path, bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (path.endsWith(".ipynb")) return { format: "json", content: JSON.parse(text) };
    return { format: "text", content: text };
  } catch {
    const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return { format: "base64", content: btoa(binary) };
  }
}

/** Every path with its version, and the bytes of each that differs from `known`. */
export async function read(known) {
  const listing = await list("", new Map());
  const changed = new Map();
  const news = [...listing].filter(([path, version]) => known.get(path) !== version);
  for (const [path, version] of news) if (version === "folder") changed.set(path, null);
  const files = news.filter(([path]) => !changed.has(path));
  await Promise.all(
    files.map(async ([path]) => {
      try {
        changed.set(path, await bytesOf(path));
      } catch {
        // The host may be asleep. The cell still runs, and the next one tries again.
        listing.set(path, "unread");
      }
    }),
  );
  return { listing, changed };
}

/** No bytes make a folder. Gives the new version. */
export async function write(path, bytes) {
  const model = bytes ? modelOf(path, bytes) : { type: "directory", format: "json" };
  return versionOf(await contents().save(path, model));
}

export const remove = (path) => contents().delete(path);

/** The folder of the notebook that talks to its kernel under this name. */
export function folderOf(session) {
  for (const { sessionContext } of window.jupyterapp.shell.widgets("main")) {
    if (sessionContext?.session?.kernel?.clientId === session) {
      return sessionContext.path.split("/").slice(0, -1).join("/");
    }
  }
  return "";
}
