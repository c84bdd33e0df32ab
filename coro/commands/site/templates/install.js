const labels = document.currentScript.dataset;
// Only the reader's browser knows the address at which the site is served.
for (const wheel of document.querySelectorAll(".wheel")) {
  const { protocol, host, pathname, search } = new URL(wheel.textContent, location);
  // A shell acts on these even between double quotes.
  const path = pathname.replace(/[$!]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  wheel.textContent = `${protocol}//${host}${path}${protocol === "file:" ? "" : search}`;

  const command = wheel.closest("pre");
  const copy = Object.assign(document.createElement("button"), { textContent: labels.copy });
  copy.style.cssText = "font: inherit; margin: 0 0 1em; padding: 0.1em 0.8em";
  copy.onclick = () => {
    // A page on plain http has no navigator.clipboard.
    getSelection().selectAllChildren(command);
    if (document.execCommand("copy")) copy.textContent = labels.copied;
  };
  copy.onblur = () => (copy.textContent = labels.copy);
  (command.closest(".highlight") ?? command).after(copy);
}
