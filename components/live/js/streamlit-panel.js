// The panel as a Streamlit component. Streamlit calls this again whenever the data or the theme changes.
import { keepingFocus, Panel } from "./panel.js";
import { loadPlotly } from "./plotly-loader.js";

const KEY_PAUSE_MS = 150;
const SCALE = ["positive", "model", "reverse"];

class Connection {
  constructor(parent) {
    this.parent = parent;
    this.unconfirmed = {};
    this.sent = 0;
    this.listening = new AbortController();
    const { signal } = this.listening;
    window.addEventListener("cutline-cursor", () => this.refresh(), { signal });
    window.addEventListener("click", (event) => this.holdBack(event), { signal, capture: true });
  }

  /** The header's links and buttons carry the settings, so a click on one waits until Python has the latest. */
  holdBack(event) {
    const control = event.target.closest?.(".st-key-header :is(a, button)");
    if (!control || !this.unconfirmed.sent) return;
    event.preventDefault();
    event.stopPropagation();
    this.heldBack = control;
    this.send({});
  }

  /** Changes are sent again until Python confirms them, as Streamlit drops a run that a newer one overtakes. */
  send(changes, soon) {
    this.sent = Math.max(Date.now(), this.sent + 1);
    // A threshold that is still on its way belongs to the old scale.
    const stale = SCALE.some((name) => name in changes) ? { threshold: undefined, pins: undefined } : {};
    this.unconfirmed = { ...this.unconfirmed, ...stale, ...changes, sent: this.sent };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.trigger("changes", this.unconfirmed), soon ? KEY_PAUSE_MS : 0);
  }

  refresh() {
    const cursor = window.cutlineCursor;
    if (cursor?.panel !== this.payload.id) return;
    if (cursor.confirmed >= this.sent) {
      const control = this.heldBack;
      [this.unconfirmed, this.heldBack] = [{}, null];
      if (control) setTimeout(() => control.click());
    }
    const isNew = this.panel?.id !== this.payload.id;
    if (isNew) keepingFocus(this.parent, () => this.rebuild(cursor));
    // An answer to an earlier move would make the slider jump back.
    else if (!this.unconfirmed.sent && !this.panel.slider?.isHeld) this.panel.rest(cursor);
  }

  rebuild(cursor) {
    const old = this.panel;
    const host = { send: this.send.bind(this), plotly: () => loadPlotly(cursor.plotly), hasRows: cursor.has_rows };
    this.panel = new Panel(this.parent, this.payload, host);
    this.panel.rest(cursor);
    old?.destroy();
  }

  close() {
    clearTimeout(this.timer);
    this.listening.abort();
    this.panel?.destroy();
    this.parent.cutline = null;
  }
}

export default function mountPanel({ data, parentElement, setTriggerValue }) {
  parentElement.cutline ??= new Connection(parentElement);
  const connection = parentElement.cutline;
  const text = new TextDecoder().decode(data);
  const theme = getComputedStyle(parentElement).color;
  if (text !== connection.text) connection.payload = JSON.parse(text);
  else if (theme !== connection.theme) connection.panel?.redraw();
  Object.assign(connection, { text, theme, trigger: setTriggerValue });
  connection.refresh();
  return () => connection.close();
}
