// A figure saved for a slide: on white, under its title and a caption that says what it was drawn from.
import { themed } from "./theme.js";

const SIZE = { width: 900, height: 560, scale: 2 };
const LINE_HEIGHT = 24;

/** `caption` is lines of Plotly's text. Each adds to the height, so none is ever pushed off. */
export async function savePicture(Plotly, figure, { title, caption, filename, format = "png" }) {
  const paper = document.querySelector(".cl-host") ?? document.body;
  const sheet = paper.appendChild(Object.assign(document.createElement("div"), { className: "cl cl-paper" }));
  const { data, layout } = themed(figure, sheet);
  sheet.remove();
  const heading = 50 + LINE_HEIGHT * caption.length;
  const hasTopAxis = layout.xaxis.side === "top";
  const height = SIZE.height + heading;
  Object.assign(layout, {
    title: {
      text: `<b>${title}</b>`,
      subtitle: { text: caption.join("<br>"), font: { size: 17 } },
      x: 0.03,
      y: 1 - 34 / height,
      yanchor: "bottom",
    },
    legend: { ...layout.legend, y: -0.16, yanchor: "top" },
    margin: { l: 90, r: 30, t: heading + (hasTopAxis ? 90 : 20), b: hasTopAxis ? 30 : 70 },
    paper_bgcolor: "white",
  });
  if (hasTopAxis) layout.xaxis.automargin = "left+right";
  await Plotly.downloadImage({ data, layout }, { ...SIZE, height, format, filename });
}
