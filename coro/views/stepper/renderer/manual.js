// The stepper in which the reader is the scheduler. Each choice goes to the kernel,
// which answers with the run so far.

import { board, clockFace, sentenceLine } from "./board.js";
import { button, chip, el, enable, prose } from "./dom.js";
import { Run } from "./run.js";
import { shell } from "./shell.js";
import { slideMode } from "./slide.js";
import { figure, say } from "./words.js";

// Returns the function that shows each answer from the kernel.
export function manualStepper(host, style, onSlides, send) {
  const choices = new Map();
  const verdict = el("span", "words");
  verdict.setAttribute("role", "alert");
  const silence = el(
    "span",
    "silence",
    say("No answer from the kernel yet. If it was restarted, run this cell again."),
  );
  const banner = el("div", "banner", verdict, silence);
  const reset = button(say("Reset"), "", () => ask({ action: "reset" }));
  const undo = button(say("Undo"), "", () => ask({ action: "undo" }));
  const title = el("span", "title");
  const picker = el("div", "picker", title);
  let alarms = [];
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
  const root = shell(host, style, say("Manual stepper: the keys 1 to 9 choose"), keys);
  root.classList.add("manual");
  // Some keyboards need Shift for a digit, so Shift does not rule a key out here.
  root.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (!/^[1-9]$/.test(event.key)) return;
    event.preventDefault();
    picker.querySelectorAll("button")[event.key - 1]?.click();
  });
  root.append(
    banner,
    el("div", "controls", reset, undo, picker, counter, clock),
    story.node,
    panes,
  );
  const arrange = slideMode(host, root, onSlides);

  function ask(request) {
    root.setAttribute("aria-busy", true);
    send(request);
  }

  function choiceButton(task, alarm) {
    return button("", "choice", () => ask({ action: "choose", task, alarm }));
  }

  function dress(choice, task, verb, label) {
    const words = verb === null ? [] : [el("span", "verb", verb)];
    choice.replaceChildren(...words, ...(task ? [chip(task)] : []));
    choice.setAttribute("aria-label", label);
    for (const node of [choice, ...choice.children]) node.title = label;
  }

  // A task keeps its button, so that the others do not move from under the pointer.
  // The buttons of deadlines come and go, so they stand last.
  function offer(run, offers, verbs) {
    const isOwn = ({ task, alarm }) => task !== null && alarm === null;
    const own = new Map(offers.filter(isOwn).map((each) => [each.task, each]));
    for (const [id, choice] of choices) {
      if (run.tasks.has(id)) continue;
      choice.remove();
      choices.delete(id);
    }
    // The keys would go to the notebook if the focus went with its button.
    if (alarms.some((each) => each.matches(":focus"))) root.focus();
    for (const each of alarms) each.remove();
    for (const task of run.tasks.values()) {
      if (!choices.has(task.id)) {
        choices.set(task.id, picker.appendChild(choiceButton(task.id, null)));
      }
      const { verb, label } = own.get(task.id) ?? {
        verb: say("Run"),
        label: say("Run {task}", { task: task.label }),
      };
      // Where nothing waits for time, every button runs its task, and need not say so.
      dress(choices.get(task.id), task, verbs ? verb : null, label);
      enable(choices.get(task.id), own.has(task.id));
    }
    alarms = offers
      .filter((each) => !isOwn(each))
      .map(({ task, alarm, verb, label }) => {
        const choice = picker.appendChild(choiceButton(task, alarm));
        dress(choice, run.tasks.get(task), verb, label);
        enable(choice, true);
        return choice;
      });
  }

  return ({ payload, offers, asyncio, status, message }) => {
    // The buttons already show who is ready, but on asyncio only the first can run.
    const ready = asyncio ? payload.shape.ready : 0;
    const run = new Run({ ...payload, shape: { ...payload.shape, ready } });
    title.textContent = asyncio ? say("Next") : say("Run next");
    root.setAttribute("aria-busy", false);
    banner.className = `banner ${status}`;
    verdict.replaceChildren(...prose(message, run));
    offer(run, offers, asyncio || run.shape.clock);
    enable(undo, run.length > 0);
    enable(reset, run.length > 0 || status === "error");
    counter.textContent = say("Step {n}", { n: figure(run.length) });
    clock.textContent = clockFace(run, run.length);
    story.reserve(run);
    story.tell(run, run.length);
    const next = board(run, nothing);
    panes.replaceWith(next.node);
    panes = next.node;
    next.show(run.length);
    arrange(next);
  };
}
