// The stepper in which the reader is the scheduler. Each choice goes to the kernel,
// which answers with the run so far.

import { board, clockFace, sentenceLine } from "./board.js";
import { button, chip, el, enable, figure, prose } from "./dom.js";
import { Run } from "./run.js";
import { shell } from "./shell.js";

// Returns the function that shows each answer from the kernel.
export function manualStepper(host, style, send) {
  const choices = new Map();
  const verdict = el("span", "words");
  verdict.setAttribute("role", "alert");
  const silence = el(
    "span",
    "silence",
    "No answer from the kernel yet. If it was restarted, run this cell again.",
  );
  const banner = el("div", "banner", verdict, silence);
  const reset = button("Reset", "", () => ask({ action: "reset" }));
  const undo = button("Undo", "", () => ask({ action: "undo" }));
  const picker = el("div", "picker", el("span", "title", "Run next"));
  const [counter, clock] = [el("span", "counter"), el("span", "clock")];
  const story = sentenceLine();
  let panes = el("div");

  const nothing = () => {};
  const keys = {
    ArrowLeft: () => undo.click(),
    ArrowUp: () => undo.click(),
    Home: () => reset.click(),
  };
  for (const key of ["ArrowRight", "ArrowDown", "End", " "]) keys[key] = nothing;
  for (let place = 1; place <= 9; place++)
    keys[place] = () => [...choices.values()][place - 1]?.click();
  const root = shell(host, style, "Manual stepper: the keys 1 to 9 run a task", keys);
  root.classList.add("manual");
  root.append(
    banner,
    el("div", "controls", reset, undo, picker, counter, clock),
    story.node,
    panes,
  );

  function ask(request) {
    root.setAttribute("aria-busy", true);
    send(request);
  }

  // A task keeps its button, so that the others do not move from under the pointer.
  function offer(run, runnable) {
    for (const [id, choice] of choices) {
      if (run.tasks.has(id)) continue;
      choice.remove();
      choices.delete(id);
    }
    for (const task of run.tasks.values()) {
      if (!choices.has(task.id)) {
        choices.set(
          task.id,
          button("", "choice", () => ask({ action: "choose", task: task.id })),
        );
        picker.append(choices.get(task.id));
      }
      const choice = choices.get(task.id);
      choice.replaceChildren(chip(task));
      choice.setAttribute("aria-label", `Run ${task.label}`);
      enable(choice, runnable.includes(task.id));
    }
  }

  return ({ payload, runnable, status, message }) => {
    // The buttons already show who is ready.
    const run = new Run({ ...payload, shape: { ...payload.shape, ready: 0 } });
    root.setAttribute("aria-busy", false);
    banner.className = `banner ${status}`;
    verdict.replaceChildren(...prose(message, run));
    offer(run, runnable);
    enable(undo, run.length > 0);
    enable(reset, run.length > 0 || status === "error");
    counter.textContent = `Step ${figure(run.length)}`;
    clock.textContent = clockFace(run, run.length);
    story.reserve(run);
    story.say(run, run.length);
    const next = board(run, nothing);
    panes.replaceWith(next.node);
    panes = next.node;
    next.show(run.length);
  };
}
