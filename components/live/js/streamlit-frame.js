// What the frame around every page needs of the browser. It is set up once, and outlasts a change of page.

const LONGEST_HOLD_MS = 2500;

/** The header's links carry the settings, so a click on one waits until Python has what was just typed. */
class TypedValues {
  constructor() {
    window.addEventListener("input", (event) => this.note(event.target), true);
    window.addEventListener("click", (event) => this.holdBack(event), true);
  }

  note(field) {
    if (field.matches("[data-testid=stTextInput] input:not([data-testid=stForm] *)")) this.isUnconfirmed = true;
  }

  holdBack(event) {
    const control = event.target.closest?.(".st-key-header :is(a, button), [data-testid=stPageLink] a");
    if (!control || !this.isUnconfirmed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.heldBack = control;
    // No answer comes if the text ended as it began.
    this.timer ??= setTimeout(() => this.release(), LONGEST_HOLD_MS);
  }

  confirm(edits) {
    if (edits !== this.edits) this.release();
    this.edits = edits;
  }

  release() {
    const control = this.heldBack;
    clearTimeout(this.timer);
    Object.assign(this, { isUnconfirmed: false, heldBack: null, timer: null });
    if (control) setTimeout(() => control.click());
  }
}

export default function mountFrame({ data }) {
  window.cutlineTyped ??= new TypedValues();
  window.cutlineTyped.confirm(data.edits);
}
