// A panel kept in step with Python, in any host.
import { keepingPlace, Panel } from "./panel.js";

const KEY_PAUSE_MS = 150;
const CHECK_EVERY_MS = 500;
const RESEND_AFTER_MS = 1500;
const SCALE = ["positive", "model", "reverse"];
const OFFLINE = "Offline. The slider still works, and your changes will be saved when the connection is back.";

export class Connection {
  /** `line` has `transmit(changes)` and `plotly(cursor)`; and `state()`, if it can lose messages: "down", "busy" or "idle". */
  constructor(parent, line) {
    Object.assign(this, { parent, line, unconfirmed: {}, sent: 0, transmitted: 0 });
    if (line.state) this.checks = setInterval(() => this.check(), CHECK_EVERY_MS);
  }

  get isWaiting() {
    return Boolean(this.unconfirmed.sent);
  }

  /** Changes are sent again until Python confirms them, as Streamlit drops a run that a newer one overtakes. */
  send(changes, soon) {
    this.sent = Math.max(Date.now(), this.sent + 1);
    // A threshold that is still on its way belongs to the old scale.
    const isNewScale = SCALE.some((name) => name in changes);
    const stale = isNewScale ? { threshold: undefined, review_from: undefined, pins: undefined, held: undefined } : {};
    this.unconfirmed = { ...this.unconfirmed, ...stale, ...changes, sent: this.sent };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.transmit(), soon ? KEY_PAUSE_MS : 0);
  }

  transmit() {
    this.transmitted = Date.now();
    if (this.line.state?.() !== "down") this.line.transmit(this.unconfirmed);
  }

  check() {
    const state = this.line.state();
    const notice = state === "down" ? OFFLINE : "";
    if (this.panel && this.panel.lineNotice.textContent !== notice) this.panel.lineNotice.textContent = notice;
    const isOverdue = Date.now() - Math.max(this.sent, this.transmitted) > RESEND_AFTER_MS;
    if (this.isWaiting && state === "idle" && isOverdue) this.transmit();
  }

  /** `cursor.panel` is the id of the payload that it belongs to. */
  receive(payload, cursor) {
    const isAnswer = this.isWaiting && cursor.confirmed >= this.sent;
    if (isAnswer) this.unconfirmed = {};
    if (this.shown !== cursor.panel) keepingPlace(this.parent, () => this.rebuild(payload, cursor));
    // An answer to an earlier move would make the slider jump back.
    else if (!this.isWaiting && !this.panel.slider?.held) this.panel.rest(cursor);
    if (isAnswer && cursor.refusal) this.panel.refuse(cursor.refusal);
  }

  rebuild(payload, cursor) {
    const old = this.panel;
    const host = { send: this.send.bind(this), plotly: () => this.line.plotly(cursor), hasRows: cursor.has_rows };
    this.panel = new Panel(this.parent, payload, host);
    this.shown = cursor.panel;
    this.panel.rest(cursor);
    old?.destroy();
  }

  /** Charts are drawn in fixed colours. */
  followTheme() {
    const { color, colorScheme } = getComputedStyle(this.parent);
    if (this.theme && this.theme !== color + colorScheme) this.panel?.redraw();
    this.theme = color + colorScheme;
  }

  close() {
    clearTimeout(this.timer);
    clearInterval(this.checks);
    this.panel?.destroy();
  }
}
