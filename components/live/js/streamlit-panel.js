// The panel in Cutline's own dashboard, where its cursor comes through a component of its own.
import { connectionIn, disconnect } from "./streamlit-line.js";

class CursorListener {
  constructor(connection) {
    this.connection = connection;
    this.listening = new AbortController();
    const { signal } = this.listening;
    window.addEventListener("cutline-cursor", () => this.refresh(), { signal });
    window.addEventListener("click", (event) => this.holdBack(event), { signal, capture: true });
  }

  /** The header's links and buttons carry the settings, so a click on one waits until Python has the latest. */
  holdBack(event) {
    const control = event.target.closest?.(".st-key-header :is(a, button)");
    if (!control || !this.connection.isWaiting) return;
    event.preventDefault();
    event.stopPropagation();
    this.heldBack = control;
    this.connection.send({});
  }

  take(text) {
    if (text !== this.text) Object.assign(this, JSON.parse(text), { text });
    this.refresh();
  }

  refresh() {
    const cursor = window.cutlineCursor;
    if (cursor?.panel !== this.id) return;
    if (window.cutlineLate?.cursor === cursor.text) Object.assign(cursor.slots, window.cutlineLate.slots);
    this.connection.receive(this.payload, cursor);
    const control = this.heldBack;
    if (!control || this.connection.isWaiting) return;
    this.heldBack = null;
    setTimeout(() => control.click());
  }
}

export default function mountPanel(component) {
  const connection = connectionIn(component);
  connection.listener ??= new CursorListener(connection);
  connection.listener.take(new TextDecoder().decode(component.data));
  return () => {
    connection.listener.listening.abort();
    disconnect(component.parentElement);
  };
}
