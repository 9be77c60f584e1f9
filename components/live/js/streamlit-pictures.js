// The Export dialog's buttons that save a figure as a picture.
import { savePicture } from "./picture.js";
import { loadPlotly } from "./plotly-loader.js";

export default function mountPictures({ data, parentElement }) {
  const { html, figures, plotly } = JSON.parse(new TextDecoder().decode(data));
  const root = parentElement.querySelector(".cl") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "cl";
  root.innerHTML = html;
  root.onclick = async (event) => {
    const { picture, format } = event.target.dataset;
    if (!picture) return;
    const figure = figures[picture];
    const choices = { filename: picture, format, isNamed: root.querySelector("input").checked };
    await savePicture(await loadPlotly(() => plotly), figure, figure.heading, choices);
  };
}
