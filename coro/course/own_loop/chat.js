const [status, messages, name, text, form, button] = [
  "#status", "#messages", "#name", "#text", "form", "button",
].map((selector) => document.querySelector(selector));

// This page loads no other script, so it has its own copy of the course's `say`.
const WORDS = {};
const say = (template, holes) =>
  (WORDS[template] ?? template).replace(/\{(\w+)\}/g, (_, hole) => holes[hole]);

document.title = document.querySelector("h1").textContent = say("Chat on your own loop");
status.textContent = say("Connecting…");
name.ariaLabel = say("Your name");
text.ariaLabel = text.placeholder = say("Message");
button.textContent = say("Send");

// A tab keeps its name when it is reloaded.
name.value = sessionStorage.name ?? "";
name.oninput = () => (sessionStorage.name = name.value);

function show(message) {
  if (message.you) {
    sessionStorage.name = name.value ||= message.you;
    status.textContent = say("Served by {loop}", message);
    button.disabled = false;
    return;
  }
  const line = document.createElement("p");
  const who = document.createElement("b");
  // `append` makes text of a string, so nothing that is typed is read as HTML.
  who.append(message.name);
  line.append(who, message.text);
  line.classList.toggle("mine", message.name === name.value);
  messages.append(line);
  messages.scrollTop = messages.scrollHeight;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = text.value;
  if (!typed.trim()) return;
  text.value = "";
  const body = new URLSearchParams({ name: name.value, text: typed });
  const reply = await fetch("/say", { method: "POST", body }).catch(() => null);
  if (!reply?.ok) {
    text.value ||= typed;
    status.textContent = say("That message was not sent.");
  }
};

// With a POST the browser always says whose page is asking, and the server checks it.
async function listen() {
  const body = new URLSearchParams({ name: name.value });
  const reply = await fetch("/listen", { method: "POST", body });
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line) show(JSON.parse(line));
  }
}

await listen().catch(() => null);
status.textContent = say("The chat has stopped.");
button.disabled = true;
