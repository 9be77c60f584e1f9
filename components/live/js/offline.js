// The panels of a report that has no server.
import { Panel } from "./panel.js";

for (const data of document.querySelectorAll("script[data-panel]")) {
  const { payload, cursor } = JSON.parse(data.textContent);
  const panel = new Panel(data.parentElement, payload, { plotly: async () => window.Plotly });
  panel.rest(cursor);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => panel.redraw());
  window.addEventListener("beforeprint", () => panel.redraw());
}
