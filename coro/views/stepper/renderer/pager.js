// Of a crowd of tasks, the cards and the lanes show a few at a time: those around the
// running one, unless the reader turns the page.

import { button, el, enable } from "./dom.js";
import { figure, say } from "./words.js";

const MOST_UNPAGED = 12;
const TASKS_ON_A_PAGE = 7;

export function pager(run, onTurn) {
  const tasks = [...run.tasks.values()];
  const size = tasks.length > MOST_UNPAGED ? TASKS_ON_A_PAGE : MOST_UNPAGED;
  let [first, listed] = [0, tasks.slice(0, size)];

  function turnButton(sign, label, by) {
    const node = button(sign, "turner", () => {
      open(first + by);
      onTurn();
    });
    node.setAttribute("aria-label", label);
    return node;
  }

  const earlier = turnButton("‹", say("Earlier tasks"), -size);
  const later = turnButton("›", say("Later tasks"), size);
  const range = el("span");

  function open(place) {
    const wanted = place - (place % size);
    if (wanted !== first)
      [first, listed] = [wanted, tasks.slice(wanted, wanted + size)];
    const last = first + listed.length;
    range.textContent = say("{first}–{last} of {n}", {
      first: figure(first + 1),
      last: figure(last),
      n: figure(tasks.length),
    });
    enable(earlier, first > 0);
    enable(later, last < tasks.length);
  }

  return {
    node: tasks.length > size && el("span", "key", range, earlier, later),
    follow: (task) => open(Math.max(tasks.indexOf(task), 0)),
    // It is the same array for as long as the page is the same.
    listed: () => listed,
  };
}
