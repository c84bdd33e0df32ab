// The bridges between the steppers and their widgets in the kernel.

import { el } from "./dom.js";
import { manualStepper } from "./manual.js";
import { recordedStepper } from "./recorded.js";

const PAUSE_MILLISECONDS = 200;

function hostIn(output) {
  return output.appendChild(el("div", "coro-stepper"));
}

export function renderRecorded({ model, el: output }) {
  let [index, timer] = [model.get("index"), null];

  function tellKernel() {
    clearTimeout(timer);
    model.set("index", index);
    model.save_changes();
  }

  // Each message makes JupyterLab redraw its kernel status twice, which takes longer
  // than a step does. So the kernel hears when the reader pauses or moves on.
  function moved(to) {
    index = to;
    clearTimeout(timer);
    timer = setTimeout(tellKernel, PAUSE_MILLISECONDS);
  }

  const [payload, panes] = [JSON.parse(model.get("_payload")), model.get("_on_slides")];
  const show = recordedStepper(hostIn(output), payload, index, panes, moved);
  output.addEventListener("focusout", tellKernel);
  model.on("change:index", () => show((index = model.get("index"))));
}

export function renderManual({ model, el: output }) {
  const send = (request) => model.send(request);
  const show = manualStepper(hostIn(output), model.get("_on_slides"), send);
  const update = () => show(JSON.parse(model.get("_position")));
  model.on("change:_position", update);
  update();
}
