// The panels of a report that has no server.
import { Panel } from "./panel.js";

const panels = [...document.querySelectorAll("script[data-panel]")].map((data) => {
  const { payload, cursor } = JSON.parse(data.textContent);
  const panel = new Panel(data.parentElement, payload, { plotly: async () => window.Plotly });
  panel.rest(cursor);
  return panel;
});

// Charts are drawn at a fixed size and in fixed colours, so paper's must be set before the browser lays it out.
function redrawFor(event) {
  document.documentElement.classList.toggle("cl-printing", event.type === "beforeprint");
  for (const panel of panels) panel.redraw();
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawFor);
window.addEventListener("beforeprint", redrawFor);
window.addEventListener("afterprint", redrawFor);
