// The stepper of a recorded run. It needs nothing but its payload.

import { banners, board, clockFace, sentenceLine } from "./board.js";
import { button, el, enable } from "./dom.js";
import { follower } from "./follower.js";
import { onPaper } from "./paper.js";
import { Run } from "./run.js";
import { shell } from "./shell.js";
import { slideMode } from "./slide.js";
import { figure, say } from "./words.js";

const PLAY_MILLISECONDS = 900;

// Returns the function that shows a moment. `onMove` hears of each move by the reader.
export function recordedStepper(host, style, payload, index, onSlides, onMove) {
  const run = new Run(payload);
  let timer = null;

  const forward = () => go(index + 1);
  const backward = () => go(index - 1);
  const reset = button(say("Reset"), "", () => go(0));
  const back = button(say("Back"), "", backward);
  const step = button(say("Step"), "primary", forward);
  const play = button(say("Play"), "", togglePlay);
  const slider = Object.assign(el("input"), { type: "range", min: 0, max: run.length });
  slider.setAttribute("aria-label", say("Steps shown"));
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const [counter, clock] = [el("span", "counter"), el("span", "clock")];
  counter.style.minWidth = `${2 * figure(run.length).length + 7}ch`;
  const story = sentenceLine();
  const panes = board(run, go);
  const oneTask = follower(run, go, (task) => panes.show(index, task));

  const root = shell(host, style, say("Stepper: the arrow keys step, and Space plays"), {
    ArrowRight: forward,
    ArrowDown: forward,
    ArrowLeft: backward,
    ArrowUp: backward,
    Home: () => go(0),
    End: () => go(run.length),
    " ": togglePlay,
    ...oneTask.keys,
  });
  const controls = el(
    "div",
    "controls",
    reset,
    back,
    step,
    play,
    slider,
    counter,
    clock,
  );
  root.append(...banners(run, go), controls, ...oneTask.nodes, story.node, panes.node);

  function show(wanted) {
    index = wanted;
    slider.value = index;
    const place = { n: figure(index), last: figure(run.length) };
    counter.textContent = say("Step {n} of {last}", place);
    clock.textContent = clockFace(run, index);
    enable(reset, index > 0);
    enable(back, index > 0);
    enable(step, index < run.length);
    story.tell(run, index);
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
  story.reserve(run);
  slideMode(host, root, onSlides)(panes);
  show(index);
  onPaper(host, root, run, () => index, show);
  return (wanted) => wanted !== index && show(wanted);
}
