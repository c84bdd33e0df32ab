// On the site's front page: a returning learner's place, as plugins/standing.js left it.
import { say } from "./words.js";

const OPENER = "live/lab/index.html?path=";
const { version } = document.getElementById("coro-place").dataset;
const edition = new URL("..", new URL(OPENER, location));
const addressOf = (file) => OPENER + encodeURIComponent(file);
const cardOf = ({ lesson }) => document.querySelector(`[data-lesson="${lesson}"] a`);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
  });

// The notebooks that JupyterLite keeps in this browser.
async function stored() {
  const opening = indexedDB.open(`JupyterLite Storage - ${edition.pathname}`);
  opening.onupgradeneeded = () => opening.transaction.abort();
  const database = await answerTo(opening);
  try {
    const files = await answerTo(database.transaction("files").objectStore("files").getAll());
    return files.filter(({ path }) => /^[^./][^/]*\.ipynb$/.test(path));
  } finally {
    database.close();
  }
}

function mark(work) {
  const marks = work.marks.map(({ name, mark, words, colour }) =>
    element("b", { role: "img", title: `${name}: ${words}`, style: `color: ${colour}` }, mark),
  );
  const card = cardOf(work);
  card.append(element("span", { className: "marks" }, ...marks, work.finished ? say("Finished") : ""));
  card.href = addressOf(work.file);
}

function offer(words, href) {
  const ways = document.querySelector(".ways");
  ways.firstElementChild.remove(); // "Start the course"
  const first = element("a", { className: "button", href }, words);
  ways.before(element("p", { className: "ways" }, first));
  return first;
}

// A lesson that was only read or run has no record, and cannot have moved the place.
const mayHoldWork = ({ content }) => /vnd\.coro\+json|"edited":/.test(JSON.stringify(content));

async function show() {
  const files = await stored();
  const summary = JSON.parse(localStorage.getItem(`coro-home ${edition.pathname}`));
  // Another version of the course may judge the same file differently.
  const holds = (name) =>
    summary?.version === version &&
    files.some(({ path, last_modified }) => path === name && last_modified === summary.times[name]);
  const { begun = [], next, review } = summary ?? {};
  begun.filter(({ file }) => holds(file)).forEach(mark);
  const hasNews = files.some((file) => !holds(file.path) && mayHoldWork(file));
  if (hasNews || !begun.every(({ file }) => holds(file))) {
    return offer(say("Go on in the lesson that you had open"), OPENER.split("?")[0]);
  }
  if (!begun.length) return;
  let first;
  if (next) {
    const card = cardOf(next);
    const [number, title] = [...card.children].map((part) => part.textContent);
    Object.assign(card, { href: addressOf(next.file), ariaCurrent: "step" });
    first = offer(say("Go on in {number} · {title}", { number, title }), card.href);
  } else {
    first = offer(say("You have finished all that runs here. Install the course for the rest"), "docs/install.html");
  }
  if (review) {
    const href = `${addressOf("review.ipynb")}&review`;
    const words = say("Review what you missed ({n})", { n: review });
    first.after(element("a", { className: "button plain", href }, words));
  }
}

// There is no storage at a first visit, or if the browser refuses it.
show().catch(console.debug);
// The Back button may bring the page as it was, with marks that have changed since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
