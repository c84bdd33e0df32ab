// Shows each slide in turn, in every state that a presenter can give it, and says what
// the back row would miss. `ends` holds the index of each slide's last cell, and
// `words` the translations of the buttons.
async ([ends, words]) => {
  const named = (name) => (button) => button.textContent === (words[name] ?? name);
  const notebook = jupyterapp.shell.currentWidget.content;
  const screen = notebook.node.querySelector(".jp-WindowedPanel-outer");
  const frame = () => new Promise(requestAnimationFrame);
  const all = (selector, root = notebook.node) => [...root.querySelectorAll(selector)];
  const onSlide = (selector) => all(`.jp-deck-mod-onscreen :is(${selector})`);
  const steppers = () =>
    onSlide(".coro-stepper")
      .filter((host) => host.checkVisibility() && host.shadowRoot)
      .map((host) => host.shadowRoot);

  async function until(what, isTrue) {
    const deadline = performance.now() + 60000;
    while (!isTrue()) {
      if (performance.now() > deadline) throw new Error(`${what} never came`);
      await frame();
    }
  }

  // Widgets and editors draw themselves some frames after they come on screen.
  async function settle() {
    const drawn = (output) =>
      !output.checkVisibility() ||
      (output.offsetHeight && !output.textContent.startsWith("Loading widget"));
    let [calm, last] = [0, null];
    await until("an output", () => {
      const ready =
        onSlide(".jp-OutputArea-output").every(drawn) &&
        onSlide("img").every((image) => image.naturalWidth) &&
        steppers().every((root) => root.querySelector(".slide[style*='--room']"));
      const heights = String(all(".jp-deck-mod-onscreen").map((c) => c.offsetHeight));
      calm = ready && heights === last ? calm + 1 : 0;
      last = heights;
      return calm > (steppers().length ? 3 : 1);
    });
  }

  // These hold room for other text, or drop a label that does not fit, on purpose.
  const UNSEEN = ".room, .blanks, .turn";

  const DIAGRAM_TYPE = 18; // the smallest, at its own width of 800
  const TIMELINE_TYPE = 15.5; // at its own width
  const PNG_DENSITY = 1.5;

  function look(slide) {
    slide.too_tall = Math.max(slide.too_tall, screen.scrollHeight - screen.clientHeight);
    const inSteppers = steppers().flatMap((root) => all(".stepper, .stepper *", root));
    for (const node of [...onSlide("*"), ...inSteppers]) {
      if (!node.checkVisibility({ visibilityProperty: true })) continue;
      if (node.closest(UNSEEN)) continue;
      const style = getComputedStyle(node);
      const isBox = style.overflow !== "visible" || node.matches(".stepper, .board, .pane");
      const hidden =
        isBox &&
        Math.max(node.scrollWidth - node.clientWidth, node.scrollHeight - node.clientHeight);
      if (hidden > 1) {
        const name = `${node.closest("section")?.ariaLabel ?? ""} ${node.className}`.trim();
        slide.cut[name] = Math.max(slide.cut[name] ?? 0, hidden);
      }
      const note = (kind, size) =>
        (slide.type[kind] = Math.min(slide.type[kind] ?? Infinity, +size.toFixed(1)));
      if (node.matches("img[src*='diagrams/']")) {
        note("diagram", (DIAGRAM_TYPE * node.getBoundingClientRect().width) / 800);
      } else if (node.matches(".jp-OutputArea img")) {
        const { width, height } = node.getBoundingClientRect();
        const drawn = Math.min(width, (height * node.naturalWidth) / node.naturalHeight);
        const own = node.getAttribute("width") ?? node.naturalWidth / PNG_DENSITY;
        note("timeline", (TIMELINE_TYPE * drawn) / own);
      } else if ([...node.childNodes].some((text) => text.data?.trim())) {
        const isCode = node.closest("pre, .cm-editor");
        const kind = node.closest(".stepper") ? "stepper" : isCode ? "code" : "prose";
        note(kind, parseFloat(style.fontSize));
      }
    }
  }

  async function lookAtEveryStep(slide, root) {
    const press = (name) => all("button", root).find(named(name)).click();
    slide.panes = all("[aria-pressed=true]", root).map((each) => each.textContent);
    if (!root.querySelector(".manual")) {
      for (let left = root.querySelector("input").max; left > 0; left--) {
        press("Step");
        look(slide);
      }
      return press("Reset");
    }
    const answer = () => until("an answer", () => root.querySelector("[aria-busy=false]"));
    // Always the first choice, always the last, and each in turn, which finds deadlocks.
    for (const pick of [() => 0, () => -1, (step, choices) => step % choices]) {
      for (let step = 0; ; step++) {
        const choices = all(".choice[aria-disabled=false]", root);
        if (!choices.length) break;
        choices.at(pick(step, choices.length)).click();
        await answer();
        look(slide);
      }
      press("Reset");
      await answer();
    }
  }

  const slides = [];
  for (const end of ends) {
    notebook.activeCellIndex = end;
    await until("the slide", () => notebook.activeCell.hasClass("jp-deck-mod-visible"));
    await settle();
    const shown = notebook.widgets.filter((cell) => cell.hasClass("jp-deck-mod-onscreen"));
    const slide = { cells: shown.map((cell) => cell.model.id) };
    Object.assign(slide, { too_tall: 0, cut: {}, type: {}, panes: [] });
    look(slide);
    for (const fold of onSlide("details")) {
      fold.open = true;
      if (fold.querySelector(".coro-stepper")) await settle();
      look(slide);
    }
    for (const reveal of onSlide("button").filter(named("Show me"))) {
      reveal.click();
      await until("the answer", () => onSlide("[role=status] img").length);
      await settle();
      look(slide);
    }
    for (const root of steppers()) await lookAtEveryStep(slide, root);
    slides.push(slide);
  }
  return slides;
};
