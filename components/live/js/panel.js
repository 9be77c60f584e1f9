// One live panel. It looks numbers up, formats and positions them; it holds no formula.
import { bandColumns } from "./band.js";
import { bindColumns } from "./bindings.js";
import { Chart } from "./chart.js";
import { showSettings, wireControls } from "./controls.js";
import { present } from "./presenting.js";
import { Slider } from "./slider.js";
import { keepSorted } from "./sorting.js";
import { Stops, toRows } from "./stops.js";

const BLANK_AFTER_MS = 200;
const REFUSAL_MS = 6000;

export class Panel {
  /** `host.plotly()` resolves to Plotly. `host.send(changes, soon)` reaches Python, and is absent in a report. */
  constructor(parent, payload, host) {
    Object.assign(this, { host, setting: payload.setting, band: payload.band, mostPins: payload.most_pins });
    this.stops = new Stops(payload.columns);
    this.root = document.createElement("div");
    this.root.className = `cl cl-panel ${payload.style} ${host.send ? "" : "is-offline"}`;
    this.root.innerHTML = `${payload.html}<div class="cl-toasts"><p role="status"></p><p aria-live="assertive"></p></div>`;
    [this.lineNotice, this.refusal] = this.root.lastChild.children;
    parent.append(this.root);
    this.slots = new Map();
    this.disableUnusable(this.root);
    this.showColumns = bindColumns(this.root);
    this.slider = this.setting ? new Slider(this) : null;
    this.charts = [...this.root.querySelectorAll("[data-figure]")].map(
      (element) => new Chart(element, payload.figures[element.dataset.figure], this),
    );
    this.tablesInView = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) target.classList.toggle("is-away", !isIntersecting);
    });
    for (const table of this.root.querySelectorAll(".cl-scroll")) this.tablesInView.observe(table);
    wireControls(this);
    this.stopPresenting = this.root.matches(".is-presenting") ? present(this) : null;
  }

  /** Take Python's word for where the handles rest. */
  rest(cursor) {
    const rows = toRows(cursor.columns);
    const hasNewStop = rows.map((row) => this.stops.merge(row)).includes(true);
    for (const slot of this.root.querySelectorAll("[data-slot]")) {
      const html = cursor.slots[slot.dataset.slot];
      if (html !== this.slots.get(slot)) keepingFocus(slot, () => refill(slot, html));
      this.slots.set(slot, html);
    }
    for (const slot of this.slots.keys()) this.disableUnusable(slot);
    Object.assign(this, { settings: cursor.settings, caption: cursor.caption, paired: cursor.paired });
    this.pinned = this.root.querySelectorAll("[data-pinned]");
    showSettings(this);
    this.resting = { row: rows[0], review: rows.find((row) => row.threshold === cursor.review_from) ?? null };
    this.place(this.resting);
    keepSorted(this.root);
    if (hasNewStop) this.redraw();
  }

  disableUnusable(part) {
    for (const control of part.querySelectorAll("[data-needs-server]")) control.disabled ||= !this.host.send;
    for (const control of part.querySelectorAll("[data-rows], [data-needs-rows]")) control.disabled = !this.host.hasRows;
  }

  /** Move either handle or both. The threshold pushes the review handle along, which cannot pass it. */
  place({ row = this.row, review = this.review }, { blankSoon = false } = {}) {
    this.row = row;
    this.review = review && review.threshold > row.threshold ? row : review;
    clearTimeout(this.blanking);
    if (blankSoon) this.blanking = setTimeout(() => this.show(), BLANK_AFTER_MS);
    else this.show();
  }

  show() {
    const { row, review, resting } = this;
    const isAtRest = row.threshold === resting.row.threshold && review?.threshold === resting.review?.threshold;
    const shown = review ? { ...row, ...bandColumns(this.band, review, row) } : row;
    for (const name of review ? Object.keys(this.paired) : []) {
      if (isAtRest) shown[name] = this.paired[name];
      else if (!(name in this.band)) shown[name] = undefined;
    }
    this.showColumns(shown);
    this.root.classList.toggle("is-ahead", !isAtRest);
    this.slider?.show(this);
    for (const part of this.pinned) {
      const { pinned, reviewFrom } = part.dataset;
      const isHere = Number(pinned) === row.threshold && (!reviewFrom || Number(reviewFrom) === review?.threshold);
      part.classList.toggle("is-here", isHere);
    }
    for (const chart of this.charts) chart.show();
  }

  /** Tell Python where the handles are. */
  report({ soon = false } = {}) {
    keepSorted(this.root);
    const review = this.slider.review ? { review_from: this.review?.threshold ?? null } : {};
    this.host.send?.({ [this.setting]: this.row.threshold, ...review }, soon);
  }

  goTo(threshold, reviewFrom) {
    const review = reviewFrom === undefined ? this.review : this.stopAt(reviewFrom);
    this.place({ row: this.stopAt(threshold), review });
    this.report();
  }

  /** Between the stops, a stop with no numbers until Python sends them; in a report, the nearest. */
  stopAt(threshold) {
    const nearest = this.stops.nearest("threshold", threshold);
    return nearest.threshold === threshold || !this.host.send ? nearest : { threshold, position: nearest.position };
  }

  /** Returns what to tell the user, if anything. */
  typed(handle, threshold) {
    const stop = this.stopAt(threshold);
    // The answer usually comes at once, and blanks for that moment would only flicker.
    this.place({ [handle]: stop }, { blankSoon: !this.stops.rows.includes(stop) && !this.lineNotice.textContent });
    this.report();
    return stop.threshold === threshold ? "" : "Moved to the nearest threshold in this report.";
  }

  change(changes) {
    this.settings = { ...this.settings, ...changes };
    showSettings(this);
    this.host.send?.(changes);
  }

  /** Say why something was not done, wherever the page is scrolled to. */
  refuse(reason) {
    this.refusal.textContent = reason;
    clearTimeout(this.refusing);
    this.refusing = setTimeout(() => this.refusal.replaceChildren(), REFUSAL_MS);
  }

  listRows(cell) {
    if (this.host.hasRows) this.host.send({ cell, changed: "", search: "", page: "rows" });
  }

  redraw() {
    for (const chart of this.charts) chart.draw();
  }

  destroy() {
    clearTimeout(this.blanking);
    for (const chart of this.charts) chart.destroy();
    this.tablesInView.disconnect();
    this.stopPresenting?.();
    this.root.remove();
  }
}

/** What the reader had unfolded stays so. */
function refill(slot, html) {
  const wereOpen = [...slot.querySelectorAll("details")].map((details) => details.open);
  slot.replaceChildren(document.createRange().createContextualFragment(html));
  for (const [place, details] of slot.querySelectorAll("details").entries()) details.open ||= wereOpen[place];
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
