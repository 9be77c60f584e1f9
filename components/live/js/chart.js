// Plotly draws a chart once. Its markers are plain elements, moved by a transform on each frame.
import { lookedUp, Overlay } from "./overlay.js";
import { pictureMenu, savePicture } from "./picture.js";
import { themed } from "./theme.js";

const PLOTLY_OPTIONS = { displayModeBar: false, showTips: false };
const MOST_SPARE_PLOTS = 20;
// Plots that left the page as they were drawn, by their content. Drawing is the slowest part of a return to a page.
const sparePlots = new Map();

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
    this.unzoom = element.appendChild(document.createElement("button"));
    Object.assign(this.unzoom, { type: "button", className: "cl-unzoom", textContent: "Zoom out", hidden: true });
    this.unzoom.onclick = () => this.zoomOut();
    element.append(pictureMenu(element.ariaLabel, (choices) => this.save(choices)));
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(element);
  }

  /** With each trace's columns replaced by their values at every stop. */
  filled(traces) {
    return traces.map((trace) => {
      if (!trace.columns) return trace;
      const [x, y, customdata] = [...trace.columns, "threshold"].map((name) =>
        this.panel.stops.rows.map((row) => row[name]),
      );
      const text = customdata.map((threshold) => this.shown(threshold));
      return { ...trace, x, y, customdata, text, hovertemplate: trace.hovertemplate?.replace("%{customdata}", "%{text}") };
    });
  }

  shown(threshold) {
    return String(typeof threshold === "number" ? (this.panel.slider?.sign ?? 1) * threshold : threshold);
  }

  async draw() {
    this.Plotly = await this.panel.host.plotly();
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const { data, layout } = themed(this.figure, this.element);
    const wanted = [this.filled(data), { ...layout, width, height, uirevision: this.view }];
    const [content, before] = [JSON.stringify(wanted), this.content];
    if (content === before) return;
    this.content = content;
    const spare = !before && sparePlots.get(content);
    if (spare) {
      sparePlots.delete(content);
      this.plot.replaceWith(spare);
      this.plot = spare;
    } else {
      await this.Plotly.react(this.plot, ...wanted, PLOTLY_OPTIONS);
    }
    if (!before) this.listen();
    this.show();
  }

  listen() {
    this.plot.on("plotly_relayout", (changes) => {
      this.unzoom.hidden = !Object.keys(changes).some((name) => name.endsWith("range[0]"));
    });
    for (const event of ["plotly_relayout", "plotly_restyle"]) {
      this.plot.on(event, () => Object.assign(this, { isAltered: true }));
    }
    for (const event of ["plotly_afterplot", "plotly_relayouting"]) this.plot.on(event, () => this.show());
    this.plot.on("plotly_click", ({ points }) => this.clicked(points[0]));
  }

  zoomOut() {
    this.view += 1;
    this.unzoom.hidden = true;
    this.draw();
  }

  async save(choices) {
    const { shown: row, review, caption, setting } = this.panel;
    const { data, layout, markers, live, saved } = this.figure;
    const moving = [...live, ...saved.data].map((trace) => {
      return { showlegend: false, cliponaxis: false, ...trace, x: lookedUp(trace.x, row), y: lookedUp(trace.y, row) };
    });
    const uprights = saved.shapes
      .map((shape) => ({ ...shape, x0: row[shape.x0], x1: row[shape.x1] }))
      .filter(({ x0 }) => x0 !== null);
    const still = {
      data: [...this.filled(data), ...moving],
      layout: { ...layout, showlegend: true, shapes: [...(layout.shapes ?? []), ...uprights] },
    };
    const follows = setting === "threshold" || (setting && markers.length);
    const handles = follows ? [`${setting} ${this.shown(row.threshold)}${review ? `, review from ${this.shown(review.threshold)}` : ""}`] : [];
    const title = this.element.ariaLabel.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const heading = { title, source: caption.source, caption: [...saved.remarks, ...caption.facts, ...handles] };
    await savePicture(await this.panel.host.plotly(), still, heading, { ...choices, filename: this.element.dataset.figure });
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
    if (!this.plot.data) return;
    if (this.isAltered || sparePlots.has(this.content)) return this.Plotly.purge(this.plot);
    this.Plotly.Fx.unhover(this.plot);
    this.plot.removeAllListeners();
    this.plot.remove();
    sparePlots.set(this.content, this.plot);
    if (sparePlots.size <= MOST_SPARE_PLOTS) return;
    const [[content, oldest]] = sparePlots;
    sparePlots.delete(content);
    this.Plotly.purge(oldest);
  }
}

/** Null for a value that is undefined, or outside the zoomed range. */
function pixels(axis, value) {
  const along = value == null ? Number.NaN : axis.c2p(value);
  return along >= -1 && along <= axis._length + 1 ? axis._offset + along : null;
}
