// The buttons and fields inside a panel, other than the slider.
import { copyText } from "./copying.js";
import { sortBy } from "./sorting.js";

const CLICKS = {
  copy: (_, text, button) => copyText(text, button),
  sort: (_, __, button) => sortBy(button.closest("th")),
  goto: (panel, threshold) => panel.goTo(Number(threshold)),
  set: (panel, changes) => panel.change(JSON.parse(changes)),
  open: (panel, positive) => {
    panel.change({ positive });
    panel.root.closest("[data-testid=stMain]").scrollTo(0, 0);
  },
  rows: (panel, cell) => panel.listRows(cell),
  pin: (panel) => {
    const { pins } = panel.settings;
    if (pins.some(([, threshold]) => threshold === panel.row.threshold)) return;
    panel.change({ pins: [...pins, ["", panel.row.threshold]] });
  },
  unpin: (panel, index) => panel.change({ pins: panel.settings.pins.filter((_, at) => at !== Number(index)) }),
};

const EDITS = {
  setting: (panel, name, field) => panel.change({ [name]: field.type === "checkbox" ? field.checked : field.value }),
  rename: (panel, index, field) =>
    panel.change({ pins: panel.settings.pins.map((pin, at) => (at === Number(index) ? [field.value, pin[1]] : pin)) }),
  presents: (panel) => {
    const ticked = panel.root.querySelectorAll("[data-presents]:checked");
    panel.change({ presented: [...ticked].map((box) => box.dataset.presents) });
  },
};

export function wireControls(panel) {
  const dispatch = (handlers) => (event) => {
    for (const [name, handle] of Object.entries(handlers)) {
      const element = event.target.closest(`[data-${name}]`);
      if (element) handle(panel, element.dataset[name], element);
    }
  };
  const { root } = panel;
  root.addEventListener("click", dispatch(CLICKS));
  root.addEventListener("change", dispatch(EDITS));
  root.addEventListener("keydown", (event) => leaveName(root, event));
  root.addEventListener("pointerover", (event) => explain(root, event.target));
  root.addEventListener("pointerleave", () => explain(root, null));
  root.addEventListener("focusin", (event) => explain(root, event.target));
  root.addEventListener("focusout", () => explain(root, null));
}

/** Enter keeps a pin's name and Escape drops the edit. Either way the next keys move the slider. */
function leaveName(root, event) {
  if (!event.target.matches("[data-rename]") || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Escape") event.target.value = event.target.defaultValue;
  root.querySelector("[role=slider]").focus({ preventScroll: true });
}

/** Open the explanation of the score under the pointer, else the focused one, and light its cells. */
function explain(root, target) {
  const score = target?.closest(".cl-score") ?? root.querySelector(".cl-score:focus");
  if (score?.classList.contains("is-explained")) return;
  root.querySelector(".is-explained")?.classList.remove("is-explained");
  score?.classList.add("is-explained");
  for (const cell of root.querySelectorAll("[data-cell]")) {
    const sides = ["above", "below"].filter((side) => score?.dataset[side]?.includes(cell.dataset.cell));
    cell.dataset.lit = score?.dataset.above ? sides.join(" ") || "neither" : "";
  }
}

export function showSettings({ root, settings }) {
  root.dataset.cells = settings.cells;
  root.classList.toggle("is-positives-first", settings.positives_first);
  for (const field of root.querySelectorAll("[data-setting]")) {
    const value = settings[field.dataset.setting];
    if (value !== undefined) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
  for (const box of root.querySelectorAll("[data-presents]")) {
    box.checked = settings.presented.includes(box.dataset.presents);
    root.querySelector(`[data-tile=${box.dataset.presents}]`).hidden = !box.checked;
  }
}
