// The track, and its handles: the threshold, and where asked for, the start of a review band below it.

const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };
const KEY_LEAPS = { PageUp: 1, PageDown: -1 };
const LEAP = 0.05;
const PAUSE_MS = 100;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export class Slider {
  constructor(panel) {
    this.panel = panel;
    this.track = panel.root.querySelector(".cl-track");
    this.problem = panel.root.querySelector(".cl-typing-problem");
    this.sign = Number(this.track.dataset.sign); // -1 on a negated score, to show the file's own numbers
    const boxes = panel.root.querySelectorAll(".cl-threshold");
    [this.main, this.review] = ["row", "review"].map(
      (name, index) => boxes[index] && new Handle(this, name, boxes[index]),
    );
    this.held = null;
    this.track.addEventListener("pointerdown", (event) => this.grab(event));
    this.track.addEventListener("pointermove", (event) => this.held && this.follow(event));
    this.track.addEventListener("lostpointercapture", () => this.release());
    // The press would move the focus to the track, whichever handle it took.
    this.track.addEventListener("mousedown", (event) => event.preventDefault());
  }

  show({ row, review }) {
    this.main.show(row);
    if (review) this.review.show(review);
    this.track.style.setProperty("--review-position", (review ?? row).position);
  }

  positionOf(event) {
    return (event.clientX - this.bounds.left) / this.bounds.width;
  }

  grab(event) {
    if (event.button !== 0) return;
    this.track.setPointerCapture(event.pointerId);
    this.bounds = this.track.getBoundingClientRect();
    const { row, review } = this.panel;
    const isNearerReview =
      review && !this.panel.isByGroup && this.positionOf(event) < (row.position + review.position) / 2;
    const handle = isNearerReview ? this.review : this.main;
    handle.isTyping = false;
    handle.element.focus({ preventScroll: true });
    this.held = handle;
    this.problem.textContent = "";
    this.follow(event);
  }

  follow(event) {
    const { classList } = this.panel.root;
    classList.toggle("is-moving", true);
    clearTimeout(this.pausing);
    this.pausing = setTimeout(() => classList.remove("is-moving"), PAUSE_MS);
    this.panel.place({ [this.held.name]: this.panel.stops.nearest("position", this.positionOf(event)) });
  }

  release() {
    this.held = null;
    this.panel.report();
  }
}

/** One handle, with its keys and the box for typing its value. `name` is the panel's field that holds its stop. */
class Handle {
  constructor(slider, name, box) {
    Object.assign(this, { slider, panel: slider.panel, name, box, isTyping: false });
    this.element = this.panel.root.querySelector(`[data-handle=${name}]`);
    this.element.addEventListener("keydown", (event) => this.press(event));
    box.addEventListener("input", () => {
      this.isTyping = true;
    });
    box.addEventListener("blur", () => this.enter());
    box.addEventListener("keydown", (event) => this.pressInBox(event));
  }

  show(stop) {
    this.element.style.setProperty("--position", stop.position);
    this.element.setAttribute("aria-valuenow", stop.threshold);
    this.element.setAttribute("aria-valuemin", this.panel.stops.rows[0].threshold);
    this.element.setAttribute("aria-valuemax", this.panel.stops.rows.at(-1).threshold);
    if (!this.isTyping) this.box.value = this.slider.sign * stop.threshold;
  }

  press(event) {
    const { stops, [this.name]: here } = this.panel;
    const direction = KEY_STEPS[event.key] ?? KEY_LEAPS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const leaps = event.key in KEY_LEAPS || (event.shiftKey && Number.isFinite(direction));
    const far = leaps ? stops.nearest("position", here.position + LEAP * direction) : here;
    this.panel.place({ [this.name]: far.threshold === here.threshold ? stops.beside(here, direction) : far });
    this.panel.report({ soon: true });
  }

  pressInBox(event) {
    if (event.key === "Enter") this.enter();
    else if (["ArrowUp", "ArrowDown"].includes(event.key) && this.enter()) this.press(event);
    else if (event.key === "Escape" && this.isTyping) {
      event.preventDefault();
      this.isTyping = false;
      this.show(this.panel[this.name]);
    }
  }

  /** Take in what was typed. Returns whether the box held a number. */
  enter() {
    if (!this.isTyping) return true;
    this.isTyping = false;
    const value = this.slider.sign * typedNumber(this.box.value) + 0; // the sum turns -0 into 0
    const problem = this.objection(value);
    this.slider.problem.textContent = problem || this.panel.typed(this.name, value);
    if (problem) this.show(this.panel[this.name]);
    return !problem;
  }

  objection(value) {
    if (Number.isNaN(value)) return "Type a plain number, such as 0.35.";
    const isAbove = this.name === "review" && !this.panel.isByGroup && value > this.panel.row.threshold;
    return isAbove ? `Review must start ${this.slider.sign < 0 ? "above" : "below"} the threshold.` : "";
  }
}

/** NaN for anything else. 0,35 can only be a decimal; 1,250 could be either, and is refused. */
export function typedNumber(typed) {
  const text = typed.trim().replace("−", "-");
  const decimal = /^-?[1-9]\d{0,2},\d{3}$/.test(text) ? text : text.replace(",", ".");
  return DECIMAL.test(decimal) && Number.isFinite(Number(decimal)) ? Number(decimal) : Number.NaN;
}
