// The bridges between the steppers and their widgets in the kernel.

import { el } from "./dom.js";
import { manualStepper } from "./manual.js";
import { recordedStepper } from "./recorded.js";

function hostIn(output) {
  return output.appendChild(el("div", "coro-stepper"));
}

export function renderRecorded({ model, el: output }) {
  function tellKernel(index) {
    model.set("index", index);
    model.save_changes();
  }
  const [style, payload] = [model.get("_style"), JSON.parse(model.get("_payload"))];
  const show = recordedStepper(
    hostIn(output),
    style,
    payload,
    model.get("index"),
    tellKernel,
  );
  model.on("change:index", () => show(model.get("index")));
}

export function renderManual({ model, el: output }) {
  const show = manualStepper(hostIn(output), model.get("_style"), (request) =>
    model.send(request),
  );
  const update = () => show(JSON.parse(model.get("_position")));
  model.on("change:_position", update);
  update();
}
