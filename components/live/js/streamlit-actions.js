// HTML from a template, whose buttons and lists report to Python: [data-action] says which, and its value what.
// A [data-copy] button copies its text.
import { copyText } from "./copying.js";

export default function mountActions({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".cl") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "cl";
  const report = ({ dataset, value }) => setTriggerValue("action", { name: dataset.action, value });
  root.onclick = (event) => {
    const control = event.target.closest(":is(button, a)[data-action], [data-copy]");
    const isForAnotherTab = control?.href && (event.ctrlKey || event.metaKey || event.shiftKey);
    if (!control || isForAnotherTab) return;
    event.preventDefault();
    if (control.dataset.copy) copyText(control.dataset.copy, control);
    else report(control);
  };
  root.onchange = (event) => {
    root.html = null; // if Python refuses the choice, the same HTML must put the list back
    report(event.target);
  };
  if (root.html === data.html) return;
  const sideways = root.querySelector(".cl-scroll")?.scrollLeft;
  const focused = root.querySelector(":focus")?.dataset.action;
  Object.assign(root, { innerHTML: data.html, html: data.html });
  if (focused) root.querySelector(`[data-action="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  root.querySelector(".cl-scroll")?.scrollTo({ left: sideways });
}
