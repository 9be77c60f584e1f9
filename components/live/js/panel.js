// One live panel. It looks numbers up, formats and positions them; it holds no formula.
import { bandColumns } from "./band.js";
import { bindColumns } from "./bindings.js";
import { Chart } from "./chart.js";
import { showSettings, wireControls } from "./controls.js";
import { present } from "./presenting.js";
import { Slider } from "./slider.js";
import { keepSorted } from "./sorting.js";
import { Stops, toRows } from "./stops.js";
import { addTableButtons } from "./table-export.js";

const BLANK_AFTER_MS = 200;
const REFUSAL_MS = 6000;

export class Panel {
  /** `host.plotly()` resolves to Plotly. `host.send(changes, soon)` reaches Python, and is absent in a report. */
  constructor(parent, payload, host) {
    Object.assign(this, { host, setting: payload.setting, mostPins: payload.most_pins });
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
      slot.classList.toggle("is-awaited", html === undefined);
      if (html === undefined) continue;
      if (html !== this.slots.get(slot)) keepingPlace(slot, () => slot.replaceChildren(fragmentOf(html)));
      this.slots.set(slot, html);
    }
    for (const slot of this.slots.keys()) this.disableUnusable(slot);
    const { settings, caption, band, groups } = cursor;
    const paired = Object.fromEntries(Object.entries(cursor.paired).map(([name, [value]]) => [name, value]));
    Object.assign(this, { settings, caption, band, paired, groups, leftGroups: false });
    this.pinned = this.root.querySelectorAll("[data-pinned]");
    addTableButtons(this.root);
    showSettings(this);
    this.resting = { row: rows[0], review: rows.find((row) => row.threshold === cursor.review_from) ?? null };
    Object.assign(this, this.resting);
    this.place({});
    keepSorted(this.root);
    if (hasNewStop) this.redraw();
  }

  disableUnusable(part) {
    for (const control of part.querySelectorAll("[data-needs-server]")) control.disabled ||= !this.host.send;
    for (const control of part.querySelectorAll("[data-rows], [data-needs-rows]")) control.disabled = !this.host.hasRows;
  }

  /** Move either handle or both. The threshold pushes the review handle along, which cannot pass it. */
  place({ row, review = this.review }, { blankSoon = false } = {}) {
    if (row) Object.assign(this, { row, leftGroups: Boolean(this.groups) });
    this.review = review && review.threshold > this.row.threshold && !this.isByGroup ? this.row : review;
    clearTimeout(this.blanking);
    if (blankSoon) this.blanking = setTimeout(() => this.show(), BLANK_AFTER_MS);
    else this.show();
  }

  /** Groups keep their own thresholds until the slider is moved, which sets one for all. */
  get isByGroup() {
    return Boolean(this.groups) && !this.leftGroups;
  }

  /** The policy on screen, as a pin spells it after its name. */
  get policy() {
    if (this.isByGroup) return this.groups.pin.slice(1);
    return [this.row.threshold, this.review?.threshold < this.row.threshold ? this.review.threshold : null, [], []];
  }

  show() {
    const { row, review, resting } = this;
    const isThere = row.threshold === resting.row.threshold && review?.threshold === resting.review?.threshold;
    const isAtRest = isThere && !this.leftGroups;
    this.shown = this.isByGroup ? toRows(this.groups.columns)[0] : this.atHandles(isAtRest);
    this.showColumns(this.shown);
    this.root.classList.toggle("is-ahead", !isAtRest);
    this.slider?.show(this);
    const policy = this.pinned.length && JSON.stringify(this.policy);
    for (const part of this.pinned) part.classList.toggle("is-here", policyOf(part) === policy);
    for (const chart of this.charts) chart.show();
  }

  atHandles(isAtRest) {
    const { row, review } = this;
    if (!review) return row;
    const shown = { ...row, ...bandColumns(this.band, review, row) };
    for (const [name, value] of Object.entries(this.paired)) {
      if (isAtRest) shown[name] = value;
      else if (!(name in this.band)) shown[name] = undefined;
    }
    return shown;
  }

  /** Tell Python where the handles are. A band that holds no score is no band. */
  report({ soon = false } = {}) {
    keepSorted(this.root);
    const changes = { [this.setting]: this.row.threshold };
    if (this.slider.review) changes.review_from = this.isByGroup ? (this.review?.threshold ?? null) : this.policy[1];
    if (this.leftGroups) changes.per_group = false;
    this.host.send?.(changes, soon);
  }

  /** Without `reviewFrom`, the review handle stays; null takes it away. */
  goTo(threshold, reviewFrom = this.review?.threshold ?? null) {
    this.place({ row: this.stopAt(threshold), review: reviewFrom === null ? null : this.stopAt(reviewFrom) });
    this.report();
  }

  goToPin(pin) {
    const [, threshold, review_from, [group, crossed = ""]] = pin;
    if (group === undefined) this.goTo(threshold, review_from);
    else this.host.send?.({ threshold, review_from, group, crossed, per_group: true, held: pin });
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

  /** Of the pin in this part of the table, whose place may be out of date. */
  isPinOf(control) {
    const policy = policyOf(control.closest("[data-pinned]"));
    return (pin) => JSON.stringify(pin.slice(1)) === policy;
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

/** In the form of `JSON.stringify`, so that it can be compared. */
const policyOf = (element) => JSON.stringify(JSON.parse(element.dataset.pinned));

const fragmentOf = (html) => document.createRange().createContextualFragment(html);

/** After `rebuild`, the same folds are open, and the control in the same place has the focus and any text being typed. */
export function keepingPlace(container, rebuild) {
  const folds = (kind) => [...container.querySelectorAll(`details${kind}:not(.cl-save) > summary`)];
  const opened = new Set(folds("[open]").map((label) => label.textContent));
  const controls = () => [...container.querySelectorAll("button, input, select, summary, [tabindex]")];
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  rebuild();
  for (const label of folds("")) label.parentElement.open ||= opened.has(label.textContent);
  const successor = controls()[place];
  successor?.focus({ preventScroll: true });
  if (successor?.dataset.rename) {
    successor.value = focused.value;
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}
