// Buttons that save a figure as a picture for slides, always on white.
import { loadPlotly } from "./plotly-loader.js";
import { themed } from "./theme.js";

export default function mountPictures({ data, parentElement }) {
  const { html, figures, plotly } = JSON.parse(new TextDecoder().decode(data));
  const root = parentElement.querySelector(".cl") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "cl";
  root.innerHTML = html;
  root.onclick = async (event) => {
    const { picture, format } = event.target.dataset;
    if (!picture) return;
    const Plotly = await loadPlotly(plotly);
    const figure = themed(figures[picture], root.querySelector(".cl-paper"));
    await Plotly.downloadImage(figure, { format, filename: picture, width: 800, height: 620, scale: 2 });
  };
}
