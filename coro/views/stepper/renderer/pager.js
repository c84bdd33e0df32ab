// Of a crowd of tasks, the cards and the lanes show a few at a time: those around the
// running one, unless the reader turns the page.

import { button, el, enable } from "./dom.js";
import { figure, say } from "./words.js";

const MOST_UNPAGED = 12;
const TASKS_ON_A_PAGE = 7;

export function pager(run, onTurn) {
  const tasks = [...run.tasks.values()];
  const size = tasks.length > MOST_UNPAGED ? TASKS_ON_A_PAGE : MOST_UNPAGED;
  let first = 0;

  function turnButton(sign, ariaLabel, by) {
    const turn = () => {
      open(first + by);
      onTurn();
    };
    return button(sign, turn, { className: "turner", ariaLabel });
  }

  const earlier = turnButton("‹", say("Earlier tasks"), -size);
  const later = turnButton("›", say("Later tasks"), size);
  const range = el("span");

  function open(place) {
    first = place - (place % size);
    const last = Math.min(first + size, tasks.length);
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
    listed: () => tasks.slice(first, first + size),
  };
}
