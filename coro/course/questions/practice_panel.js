// The view of practice_panel.py. The reply goes to Python whole, and only when the
// learner asks for it to be marked.

const parts = (labels) => `<form>
  <div data-shows="statement"></div>
  <div class="coro-controls">
    <label>${labels.answer} <input type="text" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
    <button value="check">${labels.check}</button>
    <button value="reveal">${labels.reveal}</button>
    <button value="next">${labels.next}</button>
  </div>
  <div data-shows="score"></div>
</form>
<div data-shows="feedback" role="status"></div>`;

function render({ model, el }) {
  el.classList.add("coro-panel");
  el.innerHTML = parts(model.get("labels"));
  for (const part of el.querySelectorAll("[data-shows]")) {
    const show = () => (part.innerHTML = model.get(part.dataset.shows));
    model.on(`change:${part.dataset.shows}`, show);
    show();
  }
  const [form, box] = [el.querySelector("form"), el.querySelector("input")];
  form.onsubmit = (event) => {
    event.preventDefault();
    const action = event.submitter.value;
    model.send({ action, reply: box.value });
    if (action === "next") box.value = "";
    // On a button, JupyterLab would take the letters of the next reply for commands.
    box.focus();
  };
  form.onkeydown = (event) => {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    // JupyterLab would take Enter to mean "edit this cell".
    if (plain && event.key === "Enter") event.stopPropagation();
    if (event.key === "Escape") el.closest(".jp-Cell")?.focus();
  };
}

export default { render };
