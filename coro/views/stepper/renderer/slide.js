// A stepper on a slide: large, as tall as the slide allows, and with only a few panes.

import { button, group, tagged } from "./dom.js";
import { say } from "./words.js";

// A stepper that names no panes shows the first few of these that its run has.
const BY_IMPORTANCE =
  "code tasks locks channels semaphores events blocked ready output timeline globals".split(" ");
const PANES_BY_DEFAULT = 4;
const GROWTHS = [4 / 3, 11 / 9, 10 / 9, 1]; // of the type, where there is room
const SLIDE_MARGINS = 36; // in pixels, above and below together

// Returns the function that is given each new board.
export function slideMode(host, root, named) {
  const switches = group("div", "switches", say("Panes on this slide"));
  const switched = new Map(); // the presenter's own choices
  let [board, deck, growth] = [null, null, 1];

  function arrange() {
    host.classList.toggle("on-slide", Boolean(deck));
    root.classList.toggle("slide", Boolean(deck));
    if (!deck) {
      switches.remove();
      return board.arrange(null);
    }
    const offered = BY_IMPORTANCE.filter((name) => board.titles.has(name));
    const asked = tagged(host, "panes-")?.split("-") ?? named;
    const wanted = offered.filter((name) => asked.includes(name));
    const usual = wanted.length ? wanted : offered.slice(0, PANES_BY_DEFAULT);
    const names = [...board.titles.keys()];
    const shown = names.filter((name) => switched.get(name) ?? usual.includes(name));
    const focused = [...switches.children].findIndex((each) => each.matches(":focus"));
    switches.replaceChildren(...names.map((name) => paneSwitch(name, shown)));
    if (!switches.parentNode) root.append(switches);
    switches.children[focused]?.focus();
    board.arrange(shown);
  }

  function paneSwitch(name, shown) {
    const flip = () => {
      switched.set(name, !shown.includes(name));
      arrange();
      grow();
    };
    return button(board.titles.get(name), flip, { ariaPressed: shown.includes(name) });
  }

  function grow(most = Infinity) {
    for (growth of GROWTHS.filter((each) => each <= most)) {
      root.style.setProperty("--growth", growth);
      if (board.hasRoom()) return;
    }
  }

  function measure() {
    const cell = host.closest(".jp-Cell");
    // The cell changes its size as its slide comes up, and as its code is edited.
    if (cell) observer.observe(cell);
    if (deck !== host.closest(".jp-Deck")) {
      deck = host.closest(".jp-Deck");
      arrange();
    }
    if (!deck || !cell.matches(".jp-deck-mod-onscreen")) return;
    let room = innerHeight - SLIDE_MARGINS + host.offsetHeight;
    for (const each of deck.querySelectorAll(".jp-deck-mod-onscreen")) {
      room -= each.offsetHeight;
    }
    // If a box clips the stepper, its cell does not grow with it, and nor must the room.
    room = Math.min(room, innerHeight - SLIDE_MARGINS);
    root.style.setProperty("--room", `${room}px`);
    grow();
  }

  // A size that changes inside an observer's own call is reported as an error.
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  observer.observe(host);

  return (next) => {
    board = next;
    arrange();
    // A manual run may need more room as it goes. Type that also grew would jump about.
    if (deck) grow(growth);
  };
}
