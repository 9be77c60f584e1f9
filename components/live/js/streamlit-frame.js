// What the frame around every page needs of the browser. It is set up once, and outlasts a change of page.
import { giveOverlaysTheTheme } from "./overlays.js";

const LONGEST_HOLD_MS = 2500;

/** The header's links carry the settings, so a click on one waits until Python has what was just typed. */
class TypedValues {
  constructor() {
    window.addEventListener("input", (event) => this.note(event.target), true);
    window.addEventListener("focusout", () => this.giveUpSoon(), true);
    window.addEventListener("click", (event) => this.holdBack(event), true);
  }

  note(field) {
    if (!field.matches("[data-testid=stTextInput] input") || field.closest(".stForm, .stDialog")) return;
    clearTimeout(this.timer);
    Object.assign(this, { field, isUnconfirmed: true, timer: null });
  }

  /** No answer comes if the text ended as it began, or is no setting. */
  giveUpSoon() {
    if (this.isUnconfirmed) this.timer ??= setTimeout(() => this.release(), LONGEST_HOLD_MS);
  }

  holdBack(event) {
    const control = event.target.closest?.(".st-key-header :is(a, button), [data-testid=stPageLink] a");
    if (!control || !this.isUnconfirmed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.heldBack = control;
    this.giveUpSoon();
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

/** Streamlit drops what a field reports while the line is down, and asks for no run when it is back. */
function rerunAfterACut(typed) {
  const app = document.querySelector("[data-testid=stApp]");
  new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") return;
    // A field that was disabled in the middle of typing never reported at all.
    if (typed.field && typed.field !== document.activeElement) {
      typed.field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    }
    setTimeout(typed.rerun);
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** Streamlit adds an entry to the history for each change of page and of query. Back should undo one gesture. */
function keepOneStepForEachGesture() {
  const push = history.pushState.bind(history);
  let unanswered = false;
  for (const gesture of ["pointerdown", "pointerup", "keydown", "click", "change", "drop"]) {
    window.addEventListener(
      gesture,
      () => {
        unanswered = true;
      },
      true,
    );
  }
  history.pushState = (...entry) => {
    if (unanswered) push(...entry);
    else history.replaceState(...entry);
    unanswered = false;
  };
}

function fileField() {
  return document.querySelector(".st-key-drop input[type=file]");
}

/** While files are dragged over the page, the uploader covers it, unless a dialog or another uploader is there. */
function takeDropsAnywhere() {
  const cover = (isOn) => document.body.classList.toggle("is-dragging", isOn);
  const hasRival = () => document.querySelector(".stDialog, .stFileUploader:not(.st-key-drop *)");
  const onEnter = (event) => cover(event.dataTransfer.types.includes("Files") && !hasRival());
  window.addEventListener("dragenter", onEnter, true);
  window.addEventListener("dragleave", (event) => event.relatedTarget || cover(false), true);
  window.addEventListener("drop", () => setTimeout(cover, 0, false), true);
  window.addEventListener("pointerdown", () => cover(false), true);
}

/** A menu closes once something in it is chosen. */
function actOnMenus(event) {
  if (!event.target.closest?.(".st-key-menu_load button, .st-key-menu_file a")) return;
  if (event.target.closest(".st-key-choose_files")) {
    event.stopPropagation(); // a browser opens its file chooser only in the course of a click
    fileField().click();
  }
  setTimeout(() => document.querySelector("[data-testid=stPopoverButton][aria-expanded=true]")?.click());
}

/** A menu leaves Esc to a field that says it is expanded. A date field with its calendar open does not say so. */
function closeCalendarFirst({ key, target }) {
  if (key !== "Escape" || !target.closest?.(".stDateInput") || !document.querySelector("[role=grid]")) return;
  if (target.hasAttribute("aria-expanded")) return;
  target.setAttribute("aria-expanded", "true");
  setTimeout(() => target.removeAttribute("aria-expanded"));
}

export default function mountFrame({ data, setTriggerValue }) {
  giveOverlaysTheTheme();
  if (!window.cutlineTyped) {
    window.cutlineTyped = new TypedValues();
    rerunAfterACut(window.cutlineTyped);
    keepOneStepForEachGesture();
    takeDropsAnywhere();
    window.addEventListener("click", actOnMenus, true);
    window.addEventListener("keydown", closeCalendarFirst, true);
  }
  window.cutlineTyped.rerun = () => setTriggerValue("reconnected", Date.now());
  window.cutlineTyped.confirm(data.edits);
}
