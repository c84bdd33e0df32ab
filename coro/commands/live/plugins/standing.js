// A learner's standing, with no server to ask. The site's front page has no Python either,
// so it is left Python's last answer, which holds only for the very files that were read.
import { nameOf, workFilesIn, python, savedText, textOf, textsOf } from "../home-standing.js";
import { REVIEW, makeReview, review } from "../home.js";
import { MIME } from "../page.js";
import { askAnyKernel, askKernel, kernelsOf } from "./kernels.js";

const QUIET = 700; // milliseconds, for a run of cells or of saves to go on

const keyOf = (app) => `coro-home ${new URL(app.serviceManager.serverSettings.baseUrl).pathname}`;

const summaryOf = (app) => JSON.parse(localStorage.getItem(keyOf(app)));

// Python's first answer takes a second, which a learner's first cells must not wait for.
const mayHoldWork = (text) => text.includes(MIME) || text.includes('"edited":');

async function renewSummary(app, kernel) {
  const files = await workFilesIn(app, "");
  const times = Object.fromEntries(files.map((file) => [file.name, file.last_modified]));
  const { table, ...answer } = await askKernel(kernel, "home", await textsOf(app, files));
  const summary = { ...answer, times };
  localStorage.setItem(keyOf(app), JSON.stringify(summary));
  return summary;
}

// If a renewal fails, the front page sees that its summary is old.
function renewAfterEachSave(app) {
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

async function stopIn(app, { context, sessionContext }) {
  const name = nameOf(context.path);
  if (name !== context.path || !mayHoldWork(textOf(context))) return;
  // Python takes seconds to start, and what it said last time may still hold.
  const summary = summaryOf(app);
  if (summary?.times[name] === context.contentsModel.last_modified) return summary.stops[name];
  await sessionContext.ready;
  return (await renewSummary(app, sessionContext.session.kernel)).stops[name];
}

export default async function (app) {
  Object.assign(python, { ask: (_, texts) => askAnyKernel(app, "home", texts), stopIn });
  renewAfterEachSave(app);
  // The site's front page links to the review, whose file must be there before it opens.
  if (location.search === `?path=${REVIEW}&review`) {
    history.replaceState(null, "", `?path=${REVIEW}`);
    await makeReview(app, "");
    app.restored.then(() => review(app, ""));
  }
}
