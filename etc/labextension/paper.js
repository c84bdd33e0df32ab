// Prints a notebook as the page shows it. JupyterLab's own File ▸ Print needs a server,
// and runs no script, so it has no steppers.

import { onEachNotebook } from "./page.js";

export default function (app) {
  const href = new URL("paper.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
}
