// The track and the box for typing a threshold.

const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };
const KEY_LEAPS = { PageUp: 1, PageDown: -1 };
const LEAP = 0.05;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export class Slider {
  constructor(panel) {
    this.panel = panel;
    this.track = panel.root.querySelector("[role=slider]");
    this.box = panel.root.querySelector(".cl-threshold");
    this.problem = panel.root.querySelector(".cl-typing-problem");
    this.isHeld = false;
    this.isTyping = false;
    this.track.addEventListener("pointerdown", (event) => this.grab(event));
    this.track.addEventListener("pointermove", (event) => this.isHeld && this.follow(event));
    this.track.addEventListener("lostpointercapture", () => this.release());
    this.track.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("input", () => {
      this.isTyping = true;
    });
    this.box.addEventListener("blur", () => this.enter());
    this.box.addEventListener("keydown", (event) => event.key === "Enter" && this.enter());
  }

  show(row) {
    this.track.style.setProperty("--position", row.position);
    this.track.setAttribute("aria-valuenow", row.threshold);
    this.track.setAttribute("aria-valuemin", this.panel.stops.rows[0].threshold);
    this.track.setAttribute("aria-valuemax", this.panel.stops.rows.at(-1).threshold);
    if (!this.isTyping) this.box.value = row.threshold;
  }

  grab(event) {
    if (event.button !== 0) return;
    this.track.setPointerCapture(event.pointerId);
    this.bounds = this.track.getBoundingClientRect();
    this.isHeld = true;
    this.isTyping = false;
    this.problem.textContent = "";
    this.follow(event);
  }

  follow(event) {
    this.panel.show(this.panel.stops.nearest("position", (event.clientX - this.bounds.left) / this.bounds.width));
  }

  release() {
    this.isHeld = false;
    this.panel.moveTo(this.panel.row);
  }

  press(event) {
    const { stops, row } = this.panel;
    const direction = KEY_STEPS[event.key] ?? KEY_LEAPS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const leaps = event.key in KEY_LEAPS || (event.shiftKey && Number.isFinite(direction));
    const far = leaps ? stops.nearest("position", row.position + LEAP * direction) : row;
    this.panel.moveTo(far === row ? stops.beside(row, direction) : far, { soon: true });
  }

  enter() {
    if (!this.isTyping) return;
    this.isTyping = false;
    const text = this.box.value.trim().replace("−", "-");
    // 0,35 can only be a decimal; 1,250 could be either, and is refused.
    const decimal = /^-?[1-9]\d{0,2},\d{3}$/.test(text) ? text : text.replace(",", ".");
    const isNumber = DECIMAL.test(decimal) && Number.isFinite(Number(decimal));
    this.problem.textContent = isNumber ? this.panel.typed(Number(decimal)) : "Type a plain number, such as 0.35.";
    if (!isNumber) this.box.value = this.panel.row.threshold;
  }
}
