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
  const changed = [...listing]
    .filter(([path, version]) => known.get(path) !== version)
    .map(async ([path, version]) => [path, version === "folder" ? null : await bytesOf(path)]);
  return { listing, changed: new Map(await Promise.all(changed)) };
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
