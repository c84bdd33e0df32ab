// What every stepper has: a box with its styles, focus and keys, a clock and a sentence.

import { SCROLLING, el, group, prose } from "./dom.js";
import { say } from "./words.js";

// `bundle.py` fills this with the style sheets.
const STYLE = "";
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "Home", "End", " "];

// Saving, and running the cell, do no harm, and readers press them without a thought.
function isForTheNotebook({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const command = ctrlKey || metaKey;
  if (key === "Enter") return !altKey && command !== shiftKey;
  return key === "Escape" || (key === "s" && command);
}

// `keys` gives the action for each key that the stepper takes for itself.
export function shell(host, label, keys) {
  const root = group("div", "stepper", label);
  root.tabIndex = 0;
  // A shadow root keeps out the page's styles, and MathJax, which would typeset $x$.
  host.attachShadow({ mode: "open" }).append(el("style", "", STYLE), root);

  root.addEventListener("keydown", (event) => {
    // Any other key may be a shortcut that changes the cell, or deletes it.
    if (!isForTheNotebook(event)) event.stopPropagation();
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    // Some keyboards need Shift for a digit.
    if (event.shiftKey && !/^\d$/.test(event.key)) return;
    if (event.target.matches("button") && event.key === " ") return;
    if (event.target.matches("select") && event.key !== "Escape") return;
    if (event.target.matches(SCROLLING) && SCROLL_KEYS.includes(event.key)) return;
    if (event.key in keys) {
      event.preventDefault();
      keys[event.key]();
    } else if (event.key === "Escape") {
      // The keys go back to the notebook cell, or slide, that holds the stepper.
      host.closest(".jp-Cell")?.focus({ preventScroll: true });
    }
  });
  // After a click the keys belong to the stepper, not to the button that was clicked.
  root.addEventListener("click", (event) => {
    if (event.detail && !event.target.closest("select")) root.focus({ preventScroll: true });
  });

  const [counter, clock] = [el("span", "counter"), el("span", "clock")];
  // A live region is only read out when it changes in place.
  const sentence = el("p", { className: "sentence", role: "status", ariaLive: "polite" });
  // An unseen copy of the longest sentence holds the room for it at any width.
  const room = el("p", "room");

  function tell(run, index, count) {
    const { time, sentence: parts } = run.moments[index];
    counter.textContent = count;
    clock.textContent = run.shape.clock ? say("time {time}", { time }) : "";
    room.replaceChildren(...prose(run.longest, run), " 00000000");
    sentence.replaceChildren(...prose(parts, run));
  }

  return { root, counter, clock, story: el("div", "story", room, sentence), tell };
}
