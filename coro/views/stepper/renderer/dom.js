// Small pieces that every pane uses. Text only ever becomes text nodes, never markup.

import { figure, say } from "./words.js";

export const SCROLLING = ".scroller, .items, .notes, .sentence, .banner .words";

export function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

// The rest of the tag of this node's cell that starts with `prefix`, if there is one.
export function tagged(node, prefix) {
  const tags = node.closest("[data-coro-tags]")?.dataset.coroTags.split(" ");
  return tags?.find((tag) => tag.startsWith(prefix))?.slice(prefix.length);
}

export function button(label, className, onClick) {
  const node = el("button", className, label);
  node.type = "button";
  node.addEventListener("click", () => node.ariaDisabled !== "true" && onClick());
  return node;
}

// A button that is truly disabled drops the focus, and the next key reaches the notebook.
export function enable(node, enabled) {
  node.setAttribute("aria-disabled", !enabled);
}

export function pane(name, title, body, ...besideTitle) {
  const heading = el("header", "", el("span", "title", title), ...besideTitle);
  const node = el("section", `pane ${name}`, heading, body);
  return group(node, title);
}

// A named section would be a landmark, and a lesson would have dozens called "Code".
export function group(node, name) {
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", name);
  return node;
}

// Only a region that has the focus can be scrolled by keyboard.
export function offerFocus(root) {
  for (const region of root.querySelectorAll(SCROLLING)) {
    const across = region.scrollWidth - region.clientWidth;
    if (Math.max(across, region.scrollHeight - region.clientHeight) > 1) region.tabIndex = 0;
    // A region that lost the focus with its tabindex would give the keys to the page.
    else if (!region.matches(":focus")) region.removeAttribute("tabindex");
  }
}

export function tint(node, task) {
  node.style.setProperty("--task", task.colour);
  return node;
}

export function chip(task) {
  const node = tint(el("span", "chip", task.label), task);
  node.title = task.label;
  return node;
}

// Prose from Python is a list of words, [code] and [label, task id].
export function prose(parts, run) {
  return parts.map((part) => {
    if (typeof part === "string") return part;
    const task = run.tasks.get(part[1]);
    return task ? chip(task) : el("code", "", part[0]);
  });
}

// Scrolls one pane and never the page, as scrollIntoView would. It shows as much from
// `first` to `last` as fits, and `last` in any case.
export function reveal(scroller, first, last = first) {
  const height = scroller.clientHeight;
  const bottom = last.offsetTop + last.offsetHeight + 4;
  const top = Math.min(last.offsetTop, Math.max(first.offsetTop - 4, bottom - height));
  if (top < scroller.scrollTop || bottom > scroller.scrollTop + height) {
    scroller.scrollTop = top;
  }
}

// A slide does not scroll, so it leaves out the last of `parts` until the rest fit, and
// `note` counts those. The first always stays. Off the slides they all come back.
export function leaveOut(scroller, parts, onSlide, note) {
  for (const part of parts) part.classList.remove("left-out");
  let kept = parts.length;
  while (onSlide && kept > 1 && scroller.scrollHeight > scroller.clientHeight) {
    parts[--kept].classList.add("left-out");
  }
  note.hidden = kept === parts.length;
  note.textContent = say("{n} more not shown", { n: figure(parts.length - kept) });
}
