// The panel as an anywidget. plotly.js comes from the kernel, once for the whole page.
import { Connection } from "./connection.js";
import { loadPlotly } from "./plotly-loader.js";

function plotlyFromKernel(model) {
  return new Promise((resolve) => {
    model.on("msg:custom", async (_, [zipped]) => {
      const source = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
      resolve(URL.createObjectURL(await new Response(source, { headers: { "Content-Type": "text/javascript" } }).blob()));
    });
    model.send({ wants: "plotly" });
  });
}

function render({ model, el }) {
  el.classList.add("cl-host", "cl-notebook");
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  const connection = new Connection(el, {
    transmit: (changes) => model.send({ changes: JSON.parse(JSON.stringify(changes)) }),
    plotly: () => loadPlotly(() => plotlyFromKernel(model)),
  });
  const refresh = () => {
    const cursor = JSON.parse(model.get("_cursor"));
    connection.receive(cursor.panel === connection.shown ? null : JSON.parse(model.get("_payload")), cursor);
    connection.followTheme();
  };
  const themes = new MutationObserver(() => connection.followTheme());
  themes.observe(document.body, { attributes: true });
  model.on("change:_cursor", refresh);
  refresh();
  return () => {
    model.off("change:_cursor", refresh);
    themes.disconnect();
    connection.close();
  };
}

export default { render };
