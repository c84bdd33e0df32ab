// The stepper of a recorded run. It needs nothing but its payload.

import { board } from "./board.js";
import { button, el, enable, prose } from "./dom.js";
import { follower } from "./follower.js";
import { onPaper } from "./paper.js";
import { indexed } from "./run.js";
import { shell } from "./shell.js";
import { slideMode } from "./slide.js";
import { figure, say } from "./words.js";

const PLAY_MILLISECONDS = 900;

function banners(run, go) {
  return run.banners.map(({ kind, text, step }) => {
    const words = el("span", "words", ...prose(text, run));
    words.title = words.textContent;
    const label = say("Go to step {n}", { n: figure(step) });
    const jump = step > 0 && button(label, () => go(step), "link");
    return el("div", `banner ${kind}`, words, jump);
  });
}

// Returns the function that shows a moment. `onMove` hears of each move by the reader.
export function recordedStepper(host, payload, index, onSlides, onMove) {
  const run = indexed(payload);
  let timer = null;

  const forward = () => go(index + 1);
  const backward = () => go(index - 1);
  const reset = button(say("Reset"), () => go(0));
  const back = button(say("Back"), backward);
  const step = button(say("Step"), forward, "primary");
  const play = button(say("Play"), togglePlay);
  const slider = el("input", { type: "range", max: run.length });
  slider.ariaLabel = say("Steps shown");
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const oneTask = follower(run, go, (task) => panes.show(index, task));

  const label = say("Stepper: the arrow keys step, and Space plays");
  const { root, counter, clock, story, tell } = shell(host, label, {
    ArrowRight: forward,
    ArrowDown: forward,
    ArrowLeft: backward,
    ArrowUp: backward,
    Home: () => go(0),
    End: () => go(run.length),
    " ": togglePlay,
    ...oneTask.keys,
  });
  counter.style.minWidth = `${2 * figure(run.length).length + 7}ch`;
  const controls = el("div", "controls", reset, back, step, play, slider, counter, clock);
  const panes = board(root, run, go);
  root.append(...banners(run, go), controls, ...oneTask.nodes, story, panes.node);

  function show(wanted) {
    index = wanted;
    slider.value = index;
    enable(reset, index > 0);
    enable(back, index > 0);
    enable(step, index < run.length);
    const place = { n: figure(index), last: figure(run.length) };
    tell(run, index, say("Step {n} of {last}", place));
    oneTask.show(index);
    panes.show(index);
  }

  function move(wanted) {
    show(Math.max(0, Math.min(wanted, run.length)));
    onMove?.(index);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = say("Play");
  }

  function go(wanted) {
    if (timer) pause();
    move(wanted);
  }

  function advance() {
    move(index + 1);
    if (index === run.length || !host.isConnected) pause();
  }

  function togglePlay() {
    if (timer) return pause();
    timer = setInterval(advance, PLAY_MILLISECONDS);
    play.textContent = say("Pause");
    if (index === run.length) move(0);
    else advance();
  }

  enable(play, run.length > 0);
  slideMode(host, root, onSlides)(panes);
  show(index);
  onPaper(host, root, run, () => index, show);
  return (wanted) => wanted !== index && show(wanted);
}
