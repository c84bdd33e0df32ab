// The page's half of web/mirror.js, to which web/page.js passes a kernel's requests.
import { storedBytes } from "../page.js";
import { folderOf } from "../home-standing.js";
import { kernelOf } from "./kernels.js";
import { everythingIn, store } from "./storage.js";

const versionOf = (model) => (model.type === "directory" ? "folder" : model.last_modified);

export default function ({ serviceManager: { contents }, shell }) {
  window.coroFiles = {
    async versions() {
      const found = new Map();
      for await (const model of everythingIn(contents, "")) found.set(model.path, versionOf(model));
      return found;
    },
    read: (path) => storedBytes(contents, path),
    write: (path, bytes) => store(contents, path, bytes).then(versionOf),
    remove: (path) => contents.delete(path),
    // The folder of the notebook that talks to its kernel under this name.
    folderOf(session) {
      const widget = [...shell.widgets("main")].find((each) => kernelOf(each)?.clientId === session);
      return folderOf(widget?.sessionContext.path ?? "");
    },
  };
}
