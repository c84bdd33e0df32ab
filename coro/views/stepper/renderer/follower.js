// Going from step to step of one task, among the thousands of a long run.

import { button, el, enable, group } from "./dom.js";
import { countUntil } from "./run.js";
import { say } from "./words.js";

const LONG_RUN = 100; // steps

// `onChoice` hears of a task that the reader picks. Each move picks the task that ran.
export function follower(run, go, onChoice) {
  const list = el("select", { ariaLabel: say("Task to follow") });
  for (const { id, label } of run.tasks.values()) list.add(new Option(label, id));
  let [index, targets] = [0, {}];
  const jump = (key) => () => targets[key] && go(targets[key]);
  const keys = { p: jump("p"), n: jump("n"), l: jump("l") };
  const buttons = {
    p: button(say("Previous step (P)"), keys.p),
    n: button(say("Next step (N)"), keys.n),
    l: button(say("Last step (L)"), keys.l),
  };
  const chosen = () => run.tasks.get(Number(list.value));

  function aim() {
    const steps = chosen()?.stacks ?? []; // The first of these is the start, at 0.
    targets = {
      p: steps[countUntil(steps, index - 1) - 1]?.at,
      n: steps[countUntil(steps, index)]?.at,
      l: steps.at(-1)?.at,
    };
    for (const key in buttons) enable(buttons[key], targets[key]);
  }

  list.addEventListener("change", () => {
    aim();
    onChoice(chosen());
  });

  function show(shown) {
    index = shown;
    list.value = run.moments[index].task ?? list.value;
    aim();
  }

  const row = group("div", "follower", say("One task's steps"), list);
  row.append(...Object.values(buttons));
  const isNeeded = run.length > LONG_RUN && run.tasks.size > 1;
  return { nodes: isNeeded ? [row] : [], keys, show };
}
