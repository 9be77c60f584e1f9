// A figure saved for a slide: on white, under its title and a caption that says what it was drawn from.
import { themed } from "./theme.js";

const SIZE = { width: 900, height: 560, scale: 2 };
const LINE_HEIGHT = 24;

/** The arrow in a chart's corner. */
export function pictureMenu(name, save) {
  const menu = Object.assign(document.createElement("details"), { className: "cl-menu cl-save" });
  menu.innerHTML = `<summary title="Save as a picture"></summary><div>
    <button type="button" value="png">PNG</button><button type="button" value="svg">SVG</button>
    <label><input type="checkbox" checked> With the data's name</label></div>`;
  menu.firstChild.ariaLabel = `Save ${name} as a picture`;
  menu.onclick = ({ target }) => {
    if (!target.matches("button")) return;
    menu.open = false;
    save({ format: target.value, isNamed: menu.querySelector("input").checked });
  };
  return menu;
}

/** `source` and `caption` are lines of Plotly's text. Each adds to the height, so none is ever pushed off. */
export async function savePicture(Plotly, figure, { title, source, caption }, { filename, format, isNamed }) {
  const lines = [...(isNamed ? source : []), ...caption];
  const paper = document.querySelector(".cl-host") ?? document.body;
  const sheet = paper.appendChild(Object.assign(document.createElement("div"), { className: "cl cl-paper" }));
  const { data, layout } = themed(figure, sheet);
  sheet.remove();
  const heading = 50 + LINE_HEIGHT * lines.length;
  const hasTopAxis = layout.xaxis.side === "top";
  const height = SIZE.height + heading;
  Object.assign(layout, {
    title: {
      text: `<b>${title}</b>`,
      subtitle: { text: lines.join("<br>"), font: { size: 17 } },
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
