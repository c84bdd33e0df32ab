// The stepper in which the reader is the scheduler. Each choice goes to the kernel,
// which answers with the run so far.

import { board } from "./board.js";
import { button, chip, el, enable, prose } from "./dom.js";
import { indexed } from "./run.js";
import { shell } from "./shell.js";
import { slideMode } from "./slide.js";
import { figure, say } from "./words.js";

// Each task has a button even while it cannot run, so that the others do not move from
// under the pointer. The buttons of deadlines come and go, so they stand last.
function choicesOf(run, offers) {
  const isOwn = ({ task, alarm }) => task !== null && alarm === null;
  const own = new Map(offers.filter(isOwn).map((each) => [each.task, each]));
  const idle = ({ id, label }) => ({
    task: id,
    verb: say("Run"),
    label: say("Run {task}", { task: label }),
  });
  const ofTasks = [...run.tasks.values()].map((task) => own.get(task.id) ?? idle(task));
  return [...ofTasks, ...offers.filter((each) => !isOwn(each))];
}

// Returns the function that shows each answer from the kernel.
export function manualStepper(host, onSlides, send) {
  const verdict = el("span", { className: "words", role: "alert" });
  const silence = say(
    "No answer from the kernel yet. If it was restarted, run this cell again.",
  );
  const banner = el("div", "banner", verdict, el("span", "silence", silence));
  const reset = button(say("Reset"), () => ask({ action: "reset" }));
  const undo = button(say("Undo"), () => ask({ action: "undo" }));
  const title = el("span", "title");
  const picker = el("div", "picker", title);
  let [choices, buttons, panes] = [[], [], el("div")];

  const nothing = () => {};
  const keys = {
    ArrowLeft: () => undo.click(),
    ArrowUp: () => undo.click(),
    Home: () => reset.click(),
  };
  for (const name of ["ArrowRight", "ArrowDown", "End", " "]) keys[name] = nothing;
  for (const digit of "123456789") keys[digit] = () => buttons[digit - 1]?.click();
  const label = say("Manual stepper: the keys 1 to 9 choose");
  const { root, counter, clock, story, tell } = shell(host, label, keys);
  root.classList.add("manual");
  const controls = el("div", "controls", reset, undo, picker, counter, clock);
  root.append(banner, controls, story, panes);
  const arrange = slideMode(host, root, onSlides);

  function ask(request) {
    root.ariaBusy = true;
    send(request);
  }

  function offer(run, offers) {
    choices = choicesOf(run, offers);
    // The keys would go to the notebook if the focus went with its button.
    const passing = buttons.slice(run.tasks.size);
    if (passing.some((each) => each.matches(":focus"))) root.focus();
    for (const each of buttons.splice(choices.length)) each.remove();
    choices.forEach((choice, place) => {
      const choose = () => ask({ action: "choose", ...choices[place] });
      const node = (buttons[place] ??= picker.appendChild(button("", choose, "choice")));
      // Where nothing waits for time, a task's button runs it, and need not say so.
      const needsVerb = run.asyncio || run.shape.clock || place >= run.tasks.size;
      node.replaceChildren(needsVerb ? el("span", "verb", choice.verb) : "");
      if (run.tasks.has(choice.task)) node.append(chip(run.tasks.get(choice.task)));
      node.ariaLabel = choice.label;
      for (const each of [node, ...node.children]) each.title = choice.label;
      enable(node, offers.includes(choice));
    });
  }

  return ({ payload, offers, status, message }) => {
    const run = indexed(payload);
    // The buttons already show who is ready, but on asyncio only the first can run.
    if (!run.asyncio) run.shape.ready = 0;
    title.textContent = run.asyncio ? say("Next") : say("Run next");
    root.ariaBusy = false;
    banner.className = `banner ${status}`;
    verdict.replaceChildren(...prose(message, run));
    offer(run, offers);
    enable(undo, run.length > 0);
    enable(reset, run.length > 0 || status === "error");
    tell(run, run.length, say("Step {n}", { n: figure(run.length) }));
    const next = board(root, run, nothing);
    panes.replaceWith(next.node);
    panes = next.node;
    next.show(run.length);
    arrange(next);
  };
}
