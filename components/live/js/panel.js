// One live panel. It looks numbers up, formats and positions them; it computes none.
import { bindColumns } from "./bindings.js";
import { Chart } from "./chart.js";
import { showSettings, wireControls } from "./controls.js";
import { present } from "./presenting.js";
import { Slider } from "./slider.js";
import { keepSorted } from "./sorting.js";
import { Stops, toRows } from "./stops.js";

export class Panel {
  /** `host.plotly()` resolves to Plotly. `host.send(changes, soon)` reaches Python, and is absent offline. */
  constructor(parent, payload, host) {
    this.id = payload.id;
    this.setting = payload.setting;
    this.host = host;
    this.stops = new Stops(payload.columns);
    this.root = document.createElement("div");
    this.root.className = `cl cl-panel ${payload.style} ${host.send ? "" : "is-offline"}`;
    this.root.innerHTML = payload.html;
    parent.append(this.root);
    this.slots = new Map();
    this.showColumns = bindColumns(this.root);
    this.slider = this.setting ? new Slider(this) : null;
    this.charts = [...this.root.querySelectorAll("[data-figure]")].map(
      (element) => new Chart(element, payload.figures[element.dataset.figure], this),
    );
    wireControls(this);
    for (const control of this.root.querySelectorAll("[data-needs-server]")) control.disabled = !host.send;
    for (const control of this.root.querySelectorAll("[data-rows]")) control.disabled = !host.hasRows;
    this.stopPresenting = this.root.matches(".is-presenting") ? present(this) : null;
  }

  /** Take Python's word for where the slider rests. */
  rest(cursor) {
    const rows = toRows(cursor.columns);
    const hasNewStop = rows.map((row) => this.stops.merge(row)).includes(true);
    for (const slot of this.root.querySelectorAll("[data-slot]")) {
      const html = cursor.slots[slot.dataset.slot];
      if (html !== this.slots.get(slot)) keepingFocus(slot, () => slot.replaceChildren(fragmentOf(html)));
      this.slots.set(slot, html);
    }
    this.settings = cursor.settings;
    this.pinned = this.root.querySelectorAll("[data-pinned]");
    showSettings(this);
    this.show(rows[0]);
    keepSorted(this.root);
    if (hasNewStop) this.redraw();
  }

  show(row) {
    this.row = row;
    this.showColumns(row);
    this.slider?.show(row);
    for (const part of this.pinned) part.classList.toggle("is-here", Number(part.dataset.pinned) === row.threshold);
    for (const chart of this.charts) chart.show();
  }

  moveTo(row, { soon = false } = {}) {
    this.show(row);
    keepSorted(this.root);
    this.host.send?.({ [this.setting]: row.threshold }, soon);
  }

  goTo(threshold) {
    this.moveTo(this.stops.nearest("threshold", threshold));
  }

  /** Returns what to tell the user, if anything. */
  typed(threshold) {
    const nearest = this.stops.nearest("threshold", threshold);
    if (nearest.threshold !== threshold && this.host.send) {
      this.host.send({ [this.setting]: threshold });
      return "";
    }
    this.moveTo(nearest);
    return nearest.threshold === threshold ? "" : "Moved to the nearest threshold in this report.";
  }

  change(changes) {
    this.settings = { ...this.settings, ...changes };
    showSettings(this);
    this.host.send?.(changes);
  }

  listRows(cell) {
    if (this.host.hasRows) this.host.send({ cell, page: "rows" });
  }

  redraw() {
    for (const chart of this.charts) chart.draw();
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
    this.stopPresenting?.();
    this.root.remove();
  }
}

function fragmentOf(html) {
  return document.createRange().createContextualFragment(html);
}

/** After `rebuild`, the control in the same place has the focus, and any text being typed in it. */
export function keepingFocus(container, rebuild) {
  const controls = () => [...container.querySelectorAll("button, input, select, summary, [tabindex]")];
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  rebuild();
  const successor = controls()[place];
  successor?.focus({ preventScroll: true });
  if (successor?.dataset.rename) {
    successor.value = focused.value;
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}
