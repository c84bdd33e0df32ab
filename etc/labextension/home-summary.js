// The site's front page has no Python, so the browser edition leaves it Python's last
// answer, with the time of each file that was read. It holds only for those very files.
import { askKernel, kernelsOf, notebooksIn, savedText, textsOf } from "./home-standing.js";
import { MIME } from "./page.js";

const QUIET = 700; // milliseconds, for a run of cells or of saves to go on

const keyOf = (app) => `coro-home ${new URL(app.serviceManager.serverSettings.baseUrl).pathname}`;

export const summaryOf = (app) => JSON.parse(localStorage.getItem(keyOf(app)));

// Python's first answer takes a second, which a learner's first cells must not wait for.
export const mayHoldWork = (text) => text.includes(MIME) || text.includes('"edited":');

export async function renewSummary(app, kernel) {
  const files = await notebooksIn(app, "");
  const times = Object.fromEntries(files.map((file) => [file.name, file.last_modified]));
  const { table, ...answer } = await askKernel(kernel, await textsOf(app, files));
  const summary = { ...answer, times };
  localStorage.setItem(keyOf(app), JSON.stringify(summary));
  return summary;
}

// If a renewal fails, the front page sees that its summary is old.
export function renewAfterEachSave(app) {
  let timer;
  function soon() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const kernel = kernelsOf(app).find(({ status }) => status === "idle");
      if (kernel) renewSummary(app, kernel).catch(console.warn);
      else soon();
    }, QUIET);
  }
  async function changed(file) {
    if (summaryOf(app)) soon();
    else if (file?.type === "notebook" && mayHoldWork(await savedText(app, file))) soon();
  }
  const { fileChanged } = app.serviceManager.contents;
  fileChanged.connect((_, { newValue }) => changed(newValue).catch(console.warn));
}
