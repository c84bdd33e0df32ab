// A stepper on paper: one step in the panes, and the sentences of the steps round it.

import { el, prose, tagged } from "./dom.js";

const STEPS_ON_PAPER = 30;

// A cell's tag names the step. With none it is the one on show, or the last for step 0.
function stepToPrint(host, run, index) {
  const stated = tagged(host, "print-step-")?.match(/^\d+$/);
  return Math.min(stated ? Number(stated[0]) : index || run.length, run.length);
}

function sentencesRound(run, index) {
  const first = Math.max(1, index - STEPS_ON_PAPER + 1);
  const items = run.moments
    .slice(first, first + STEPS_ON_PAPER)
    .map(({ sentence }) => el("li", "", ...prose(sentence, run)));
  return el("ol", { className: "account", start: first }, ...items);
}

// `shown()` gives the index on the screen, to which the stepper returns afterwards.
export function onPaper(host, root, run, shown, show) {
  let restore = null;
  addEventListener("beforeprint", () => {
    if (restore || !host.isConnected) return;
    const before = shown();
    const index = stepToPrint(host, run, before);
    const account = sentencesRound(run, index);
    show(index);
    root.after(account);
    restore = () => {
      account.remove();
      show(before);
    };
  });
  addEventListener("afterprint", () => {
    restore?.();
    restore = null;
  });
}
