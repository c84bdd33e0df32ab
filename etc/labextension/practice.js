// Keep the place in practice, and tell it to a panel that has started afresh.
//
// A panel sends its record as a message of its widget, when it is made and at each
// change. See coro/course/questions/practice_panel.py.
import { MIME, VIEW, addStyle, onEachNotebook, onFreshKernel, outputsOf } from "./page.js";
import { outranks, recordsOf } from "./records.js";
import { say } from "./words.js";

// Until the cell runs again, the place is shown instead of the first question.
const STYLE = `
.jp-OutputArea:not(:has(.coro-panel)) .jp-OutputArea-child:has(.coro-record-practice) {
  display: flex; }
.jp-OutputArea:has(.coro-record-practice) .jp-OutputArea-child:has(.coro-first-question) {
  display: none; }
.coro-record-practice { padding: 0.3em 0.9em;
  border-left: 4px solid var(--jp-brand-color1); }
`;

let sent = 0;

function tell(kernel, comm_id, record) {
  const header = {
    msg_id: `coro-${kernel.clientId}-${++sent}`,
    msg_type: "comm_msg",
    session: kernel.clientId,
    username: kernel.username,
    date: new Date().toISOString(),
    version: "5.3",
  };
  const content = { comm_id, data: { method: "custom", content: { [MIME]: record } } };
  const rest = { parent_header: {}, metadata: {}, buffers: [] };
  kernel.sendShellMessage({ channel: "shell", header, content, ...rest }, false, true);
}

function attach(panel) {
  const records = recordsOf(panel);
  onFreshKernel(panel, () => {
    const stopped = say("The kernel has stopped, and your place is kept. Run this cell to go on.");
    for (const { node } of panel.content.widgets) {
      for (const dead of node.querySelectorAll(".coro-panel")) dead.replaceChildren(stopped);
    }
  });
  panel.sessionContext.iopubMessage.connect((context, { header, content }) => {
    if (header.msg_type !== "comm_msg") return;
    const record = content.data?.content?.[MIME];
    if (record?.kind !== "practice" || panel.isDisposed) return;
    const saved = records.get(record);
    if (saved && outranks(saved, record)) {
      return tell(context.session.kernel, content.comm_id, saved);
    }
    const shows = ({ data }) => data[VIEW]?.model_id === content.comm_id;
    const cell = [...panel.model.cells].find(
      (each) => each.type === "code" && outputsOf(each).some(shows),
    );
    if (cell) records.set(cell, record, content.data.content.words);
  });
}

export default function (app) {
  addStyle(STYLE);
  onEachNotebook(app, attach);
}
