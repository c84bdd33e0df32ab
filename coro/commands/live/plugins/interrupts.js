// The page's half of kernel/signals.js. It makes the stop button interrupt a cell, and
// starts a kernel again that has died.
import { say } from "../words.js";
import { kernelOf } from "./kernels.js";
import { notify } from "./storage.js";

const INTERRUPTS = ["notebook:interrupt-kernel", "kernelmenu:interrupt", "console:interrupt-kernel"];

export default function activate(app) {
  const addresses = new Map(); // by the id of the page's connection to a kernel

  new BroadcastChannel("coro-kernel").onmessage = ({ data }) => {
    const widgets = [...app.shell.widgets("main")];
    const widget = widgets.find((each) => kernelOf(each)?.clientId === data.client);
    if (!widget) return; // it belongs to another tab
    addresses.set(data.client, data.address);
    if (data.died) {
      const died = say(
        "Python has crashed, so the kernel was started again. Your cells are safe. Run the " +
          "one that you were working on to go on.",
      );
      notify(app, died, { type: "error" });
      widget.sessionContext.restartKernel();
    }
  };

  app.commands.commandExecuted.connect((_, { id }) => {
    const kernel = INTERRUPTS.includes(id) && kernelOf(app.shell.currentWidget);
    if (kernel?.status === "busy" && addresses.has(kernel.clientId)) {
      URL.revokeObjectURL(addresses.get(kernel.clientId));
      // Python notices nothing while it waits in input(), so that wait must end.
      const field = app.shell.currentWidget.node.querySelector(".jp-Stdin-input");
      field?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }
  });
}
