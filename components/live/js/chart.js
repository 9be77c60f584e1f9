// Plotly draws a chart once. Its markers are plain elements, moved by a transform on each frame.
import { lookedUp, Overlay } from "./overlay.js";
import { savePicture } from "./picture.js";
import { themed } from "./theme.js";

const PLOTLY_OPTIONS = { displayModeBar: false, showTips: false };

export class Chart {
  constructor(element, figure, panel) {
    this.element = element;
    this.figure = figure;
    this.panel = panel;
    this.view = 1; // Plotly keeps the zoom for as long as this stays the same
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
    this.unzoom = this.addButton("cl-unzoom", "Zoom out", () => this.zoomOut());
    this.unzoom.hidden = true;
    this.addButton("cl-save", "", () => this.save()).ariaLabel = `Save ${element.ariaLabel} as a picture`;
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(element);
  }

  addButton(className, textContent, onclick) {
    const button = Object.assign(document.createElement("button"), { type: "button", className, textContent, onclick });
    button.title = textContent || "Save as a picture";
    return this.element.appendChild(button);
  }

  /** With each trace's columns replaced by their values at every stop. */
  filled(traces) {
    return traces.map((trace) => {
      if (!trace.columns) return trace;
      const [x, y, customdata] = [...trace.columns, "threshold"].map((name) =>
        this.panel.stops.rows.map((row) => row[name]),
      );
      return { ...trace, x, y, customdata };
    });
  }

  async draw() {
    this.Plotly = await this.panel.host.plotly();
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const { data, layout } = themed(this.figure, this.element);
    const isFirst = !this.plot.data;
    const sized = { ...layout, width, height, uirevision: this.view };
    await this.Plotly.react(this.plot, this.filled(data), sized, PLOTLY_OPTIONS);
    if (isFirst) {
      this.plot.on("plotly_relayout", (changes) => {
        this.unzoom.hidden = !Object.keys(changes).some((name) => name.endsWith("range[0]"));
      });
      for (const event of ["plotly_afterplot", "plotly_relayouting"]) this.plot.on(event, () => this.show());
      this.plot.on("plotly_click", ({ points }) => this.clicked(points[0]));
    }
    this.show();
  }

  zoomOut() {
    this.view += 1;
    this.unzoom.hidden = true;
    this.draw();
  }

  async save() {
    const { shown: row, review, caption, setting } = this.panel;
    const { data, layout, markers, live = [] } = this.figure;
    const dots = markers.filter(({ y }) => y).map(({ x, y, colour }) => dotTrace(x, y, colour));
    const moving = [...live, ...dots].map((trace) => {
      return { ...trace, x: lookedUp(trace.x, row), y: lookedUp(trace.y, row), showlegend: false, cliponaxis: false };
    });
    const uprights = markers.filter(({ x, y }) => !y && row[x] !== null).map(({ x }) => uprightShape(row[x]));
    const still = {
      data: [...this.filled(data), ...moving],
      // Several models are named beside the chart on the page, and need a legend away from it.
      layout: { ...layout, ...(dots.length > 1 && { showlegend: true }), shapes: [...(layout.shapes ?? []), ...uprights] },
    };
    const follows = setting === "threshold" || (setting && markers.length);
    const handles = follows ? [`${setting} ${row.threshold}${review ? `, review from ${review.threshold}` : ""}`] : [];
    const title = this.element.ariaLabel.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const heading = { title, caption: [...caption, ...handles], filename: this.element.dataset.figure };
    await savePicture(await this.panel.host.plotly(), still, heading);
  }

  clicked({ customdata, data, pointIndex }) {
    if (data.type === "heatmap") this.panel.listRows(pointIndex.join(","));
    else if (data.meta?.cut) this.panel.goTo(...data.meta.cut);
    else if (data.meta?.flag_from !== undefined) this.panel.goTo(data.meta.flag_from, customdata);
    else if (customdata !== undefined && !data.meta?.inert) this.panel.goTo(customdata);
  }

  show() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    if (!xaxis || !this.panel.shown) return;
    this.overlay?.show(this.panel.shown, xaxis, yaxis);
    for (const { x, y, dot } of this.markers) {
      const left = pixels(xaxis, this.panel.shown[x]);
      const top = y ? pixels(yaxis, this.panel.shown[y]) : yaxis._offset;
      dot.hidden = left === null || top === null;
      dot.style.transform = `translate(${left}px, ${top}px)`;
      if (!y) dot.style.height = `${yaxis._length}px`;
    }
  }

  destroy() {
    this.resizes.disconnect();
    if (this.plot.data) this.Plotly.purge(this.plot);
  }
}

function dotTrace(x, y, color) {
  return { mode: "markers", x: [x], y: [y], marker: { size: 16, color } };
}

function uprightShape(x) {
  return { type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { color: "--cl-muted", width: 1 } };
}

/** Null for a value that is undefined, or outside the zoomed range. */
function pixels(axis, value) {
  const along = value == null ? Number.NaN : axis.c2p(value);
  return along >= -1 && along <= axis._length + 1 ? axis._offset + along : null;
}
