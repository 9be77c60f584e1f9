// Traces that follow the slider. They are drawn over the chart, as Plotly is too slow to redraw on each frame.

const SVG = "http://www.w3.org/2000/svg";

/** A coordinate is a number, the name of a column, or null for a gap. */
export function lookedUp(coordinates, row) {
  return coordinates.map((each) => (typeof each === "string" ? row[each] : each) ?? null);
}

export class Overlay {
  constructor(element, traces) {
    this.svg = element.appendChild(document.createElementNS(SVG, "svg"));
    this.svg.classList.add("cl-overlay");
    this.strokes = traces.flatMap((trace) => {
      if (trace.mode === "lines") return [this.stroke(trace, trace.line.color, trace.line.width)];
      const { color, size, line } = trace.marker;
      // A dot is a line of no length with round ends; a hollow one is a smaller dot on top.
      const rim = line ? [this.stroke(trace, line.color, size + line.width)] : [];
      return [...rim, this.stroke(trace, color, size - (line?.width ?? 0))];
    });
  }

  stroke(trace, colour, width) {
    const path = this.svg.appendChild(document.createElementNS(SVG, "path"));
    Object.assign(path.style, { stroke: `var(${colour})`, strokeWidth: width, opacity: trace.opacity ?? 1 });
    return { trace, path };
  }

  show(row, xaxis, yaxis) {
    const place = { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
    for (const [side, length] of Object.entries(place)) this.svg.style[side] = `${length}px`;
    for (const { trace, path } of this.strokes) {
      const [x, y] = [lookedUp(trace.x, row), lookedUp(trace.y, row)];
      const isKnown = (index) => x[index] != null && y[index] != null;
      const steps = x.map((_, index) => {
        if (!isKnown(index)) return "";
        const point = `${xaxis.c2p(x[index])} ${yaxis.c2p(y[index])}`;
        return trace.mode === "lines" && isKnown(index - 1) ? `L${point}` : `M${point}h0`;
      });
      path.setAttribute("d", steps.join(""));
    }
  }
}
