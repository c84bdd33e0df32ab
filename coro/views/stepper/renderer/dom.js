// Small pieces that every pane uses. Text only ever becomes text nodes, never markup.

import { figure, say } from "./words.js";

export const SCROLLING = ".scroller, .items, .notes, .sentence, .banner .words";

// `properties` may be just the classes. A child that is false or empty is left out.
export function el(tag, properties, ...children) {
  if (typeof properties === "string") properties = { className: properties };
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export const quiet = (words) => el("span", "quiet", words);

// Like `replaceChildren`, but an unchanged child stays, which spares its layout.
export function renew(parent, nodes) {
  const old = [...parent.children];
  const wanted = nodes.map((node) => {
    const place = old.findIndex((each) => each.isEqualNode(node));
    return place < 0 ? node : old.splice(place, 1)[0];
  });
  for (const node of old) node.remove();
  wanted.forEach((node, place) => {
    const there = parent.children[place];
    if (there !== node) parent.insertBefore(node, there);
  });
}

// The rest of the tag of this node's cell that starts with `prefix`, if there is one.
export function tagged(node, prefix) {
  const tags = node.closest("[data-coro-tags]")?.dataset.coroTags.split(" ");
  return tags?.find((tag) => tag.startsWith(prefix))?.slice(prefix.length);
}

export function button(label, onClick, properties) {
  const node = el("button", properties, label);
  node.addEventListener("click", () => node.ariaDisabled !== "true" && onClick());
  return node;
}

// A button that is truly disabled drops the focus, and the next key reaches the notebook.
export function enable(node, enabled) {
  node.ariaDisabled = !enabled;
}

// A named section would be a landmark, and a lesson would have dozens called "Code".
export function group(tag, className, ariaLabel, ...children) {
  return el(tag, { className, role: "group", ariaLabel }, ...children);
}

// An entry of a pane's legend.
export function key(swatch, words) {
  return el("span", "key", el("i", `swatch ${swatch}`), words);
}

export function pane(name, title, legend, ...contents) {
  const scroller = el("div", "scroller", ...contents);
  const note = el("span", { className: "key more-parts", hidden: true });
  const heading = el("header", "", el("span", "title", title), note, ...legend);
  const node = group("section", `pane ${name}`, title, heading, scroller);

  // A slide does not scroll, so it leaves out the last of `parts` until the rest fit.
  // The first always stays. Off the slides they all come back.
  function leaveOut(parts, onSlide) {
    for (const part of parts) part.hidden = false;
    let kept = parts.length;
    while (onSlide && kept > 1 && scroller.scrollHeight > scroller.clientHeight) {
      parts[--kept].hidden = true;
    }
    note.hidden = kept === parts.length;
    note.textContent = say("{n} more not shown", { n: figure(parts.length - kept) });
  }

  return { name, node, scroller, leaveOut };
}

export function tint(node, task) {
  node.style.setProperty("--task", task?.colour ?? "");
  return node;
}

export function chip(task) {
  return tint(el("span", { className: "chip", title: task.label }, task.label), task);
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
