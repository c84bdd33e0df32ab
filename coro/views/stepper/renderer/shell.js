// The box that every stepper lives in: its styles, its focus and its keys.

import { SCROLLING, el, group } from "./dom.js";

const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "Home", "End", " "];

// Saving, and running the cell, do no harm, and readers press them without a thought.
function isForTheNotebook({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const command = ctrlKey || metaKey;
  if (key === "Enter") return !altKey && command !== shiftKey;
  return key === "Escape" || (key === "s" && command);
}

// `keys` gives the action for each key that the stepper takes for itself.
export function shell(host, style, label, keys) {
  const root = group(el("div", "stepper"), label);
  root.tabIndex = 0;
  // A shadow root keeps out the page's styles, and MathJax, which would typeset $x$.
  host.attachShadow({ mode: "open" }).append(el("style", "", style), root);

  root.addEventListener("keydown", (event) => {
    // Any other key may be a shortcut that changes the cell, or deletes it.
    if (!isForTheNotebook(event)) event.stopPropagation();
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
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
  return root;
}
