// Asking a kernel what an installed course asks its server. kernel/requests.py answers.
import { say } from "../words.js";

export const askKernel = (kernel, what, texts) =>
  new Promise((resolve, reject) => {
    const comm = kernel.createComm("coro");
    comm.onClose = ({ content: { data } }) =>
      Object.keys(data).length ? resolve(data) : reject(new Error(say("Python gave no answer.")));
    comm.open({ for: what, texts }).done.catch(reject);
  });

export const kernelOf = (widget) => widget?.sessionContext?.session?.kernel;
export const kernelsOf = (app) => [...app.shell.widgets("main")].flatMap((w) => kernelOf(w) ?? []);

export async function withNewKernel(app, use) {
  const kernel = await app.serviceManager.kernels.startNew({ name: "python" });
  try {
    await kernel.info;
    return await use(kernel);
  } finally {
    await kernel.shutdown();
  }
}

export function askAnyKernel(app, what, texts) {
  const use = (kernel) => kernel.info.then(() => askKernel(kernel, what, texts));
  // A busy lesson may be in a cell that never ends.
  const free = kernelsOf(app).find(({ status }) => !["busy", "dead"].includes(status));
  return free ? use(free) : withNewKernel(app, use);
}
