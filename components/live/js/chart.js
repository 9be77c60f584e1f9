// Plotly draws a chart once. Its markers are plain elements, moved by a transform on each frame.
import { Overlay } from "./overlay.js";
import { themed } from "./theme.js";

const PLOTLY_OPTIONS = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

export class Chart {
  constructor(element, figure, panel) {
    this.element = element;
    this.figure = figure;
    this.panel = panel;
    this.plot = element.appendChild(document.createElement("div"));
    this.plot.className = "cl-plot";
    this.markers = figure.markers.map((marker) => {
      const dot = element.appendChild(document.createElement("div"));
      dot.className = marker.y ? "cl-dot" : "cl-upright";
      dot.hidden = true;
      dot.style.setProperty("--colour", `var(${marker.colour})`);
      return { ...marker, dot };
    });
    this.overlay = figure.live?.length ? new Overlay(element, figure.live) : null;
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(element);
  }

  async draw() {
    const Plotly = await this.panel.host.plotly();
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const { data, layout } = themed(this.figure, this.element);
    for (const trace of data.filter(({ columns }) => columns)) {
      const [x, y, customdata] = [...trace.columns, "threshold"].map((name) =>
        this.panel.stops.rows.map((row) => row[name]),
      );
      Object.assign(trace, { x, y, customdata });
    }
    const isFirst = !this.plot.data;
    await Plotly.react(this.plot, data, { ...layout, width, height, uirevision: "keep the zoom" }, PLOTLY_OPTIONS);
    if (isFirst) {
      for (const event of ["plotly_afterplot", "plotly_relayouting"]) this.plot.on(event, () => this.show());
      this.plot.on("plotly_click", ({ points }) => this.clicked(points[0]));
    }
    this.show();
  }

  clicked({ customdata, data, pointIndex }) {
    if (data.type === "heatmap") this.panel.listRows(pointIndex.join(","));
    else if (customdata !== undefined && !data.meta?.inert) this.panel.goTo(customdata);
  }

  show() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    if (!xaxis || !this.panel.row) return;
    this.overlay?.show(this.panel.row, xaxis, yaxis);
    for (const { x, y, dot } of this.markers) {
      const left = pixels(xaxis, this.panel.row[x]);
      const top = y ? pixels(yaxis, this.panel.row[y]) : yaxis._offset;
      dot.hidden = left === null || top === null;
      dot.style.transform = `translate(${left}px, ${top}px)`;
      if (!y) dot.style.height = `${yaxis._length}px`;
    }
  }

  destroy() {
    this.resizes.disconnect();
    if (this.plot.data) window.Plotly.purge(this.plot);
  }
}

/** Null for a value that is undefined, or outside the zoomed range. */
function pixels(axis, value) {
  const along = value === null ? Number.NaN : axis.c2p(value);
  return along >= -1 && along <= axis._length + 1 ? axis._offset + along : null;
}
