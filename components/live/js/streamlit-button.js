// A button that saves a file from the server, or copies a text. A refusal is shown under it.
import { copyText } from "./copying.js";
import { giveOverlaysTheTheme } from "./overlays.js";

const KEEP_FILE_MS = 60_000;

export default function mountButton({ data, parentElement }) {
  giveOverlaysTheTheme();
  const action = JSON.parse(new TextDecoder().decode(data));
  const root = parentElement.querySelector(".cl-action") ?? parentElement.appendChild(newAction());
  const [shown, button, refusal] = root.children;
  root.classList.toggle("is-wide", action.width === "stretch" && !action.shows_text);
  shown.hidden = !action.shows_text;
  shown.textContent = action.shows_text ? action.text : "";
  button.textContent = action.label;
  button.classList.toggle("is-primary", Boolean(action.is_primary));
  button.onclick = () => (action.url ? save(action, button, refusal) : copyText(action.text, button));
}

function newAction() {
  const root = document.createElement("div");
  root.className = "cl cl-action";
  root.innerHTML = '<code></code><button type="button"></button><p role="alert" hidden></p>';
  return root;
}

async function save({ url, file_name: name }, button, refusal) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  refusal.hidden = true;
  const refuse = (message) => Object.assign(refusal, { textContent: message, hidden: false });
  try {
    const response = await fetch(url);
    if (response.ok) {
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
    } else if (response.headers.get("content-type")?.startsWith("text/plain") && response.status < 500) {
      refuse(await response.text());
    } else {
      refuse("The file could not be made.");
    }
  } catch {
    refuse("The server cannot be reached. Try again in a moment.");
  } finally {
    button.ariaBusy = "false";
  }
}
