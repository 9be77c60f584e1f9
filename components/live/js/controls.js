// The buttons and fields inside a panel, other than the slider.
import { copyText } from "./copying.js";
import { typedNumber } from "./slider.js";
import { sortBy } from "./sorting.js";

const CLICKS = {
  copy: (_, text, button) => copyText(text, button),
  sort: (_, __, button) => sortBy(button.closest("th")),
  goto: (panel, threshold, { dataset }) => panel.goTo(Number(threshold), dataset.reviewFrom && JSON.parse(dataset.reviewFrom)),
  "to-pin": (panel, _, button) => panel.goToPin(panel.settings.pins.find(panel.isPinOf(button))),
  set: (panel, changes) => panel.change(JSON.parse(changes)),
  open: (panel, positive) => {
    panel.change({ positive });
    if (!panel.root.closest(".cl-host")) panel.root.closest("[data-testid=stMain]").scrollTo(0, 0);
  },
  rows: (panel, cell) => panel.listRows(cell),
  band: (panel, action) => {
    const below = panel.stops.nearest("position", Math.max(panel.row.position - 0.15, panel.row.position / 2));
    panel.place({ review: action === "add" ? below : null });
    panel.report();
    (panel.review && !panel.isByGroup ? panel.slider.review : panel.slider.main).element.focus({ preventScroll: true });
  },
  pin: (panel) => {
    const { pins } = panel.settings;
    if (pins.some((pin) => JSON.stringify(pin.slice(1)) === JSON.stringify(panel.policy))) return;
    if (pins.length < panel.mostPins) panel.change({ pins: [...pins, ["", ...panel.policy]] });
    else panel.refuse(`There is room for ${panel.mostPins} pins. Remove one first.`);
  },
  unpin: (panel, _, button, event) => {
    if (event.detail > 1) return; // the second click of a pair lands on the row that moved up
    panel.change({ pins: panel.settings.pins.filter((pin) => !panel.isPinOf(button)(pin)) });
  },
};

const EDITS = {
  setting: (panel, name, field) => panel.change({ [name]: field.type === "checkbox" ? field.checked : field.value }),
  number: (panel, name, field) => {
    const value = typedNumber(field.value);
    const { least, most } = field.dataset;
    const isUsable = value >= Number(least) && value <= Number(most);
    field.setAttribute("aria-invalid", !isUsable);
    field.closest("label").nextElementSibling.textContent = isUsable ? "" : `Type a number from ${least} to ${most}.`;
    if (isUsable) panel.change({ [name]: value });
  },
  rename: (panel, _, field) =>
    panel.change({ pins: panel.settings.pins.map((pin) => (panel.isPinOf(field)(pin) ? pin.with(0, field.value) : pin)) }),
  "name-model": (panel, model, field) => {
    const others = panel.settings.model_names.filter(([name]) => name !== model);
    panel.change({ model_names: field.value.trim() ? [...others, [model, field.value.trim()]] : others });
  },
  presents: (panel) => {
    const ticked = panel.root.querySelectorAll("[data-presents]:checked");
    panel.change({ presented: [...ticked].map((box) => box.dataset.presents) });
  },
};

export function wireControls(panel) {
  const dispatch = (handlers) => (event) => {
    for (const [name, handle] of Object.entries(handlers)) {
      const element = event.target.closest(`[data-${name}]`);
      if (element && panel.root.contains(element)) handle(panel, element.getAttribute(`data-${name}`), element, event);
    }
  };
  const { root } = panel;
  root.addEventListener("click", dispatch(CLICKS));
  root.addEventListener("change", dispatch(EDITS));
  root.addEventListener("click", (event) => closeMenus(root, event.target));
  root.addEventListener("keydown", (event) => leaveName(root, event) || closeInnermost(root, event));
  root.addEventListener("pointerover", (event) => explain(root, event.target));
  root.addEventListener("pointerleave", () => explain(root, null));
  root.addEventListener("focusin", (event) => explain(root, event.target));
  root.addEventListener("focusout", () => explain(root, null));
}

/** Enter keeps a pin's name and Escape drops the edit. Either way the next keys move the slider. */
function leaveName(root, event) {
  if (!event.target.matches("[data-rename], [data-name-model]") || !["Enter", "Escape"].includes(event.key)) return false;
  event.preventDefault();
  if (event.key === "Escape") event.target.value = event.target.defaultValue;
  (root.querySelector("[role=slider]") ?? event.target).focus({ preventScroll: true });
  return true;
}

function closeMenus(root, clicked) {
  for (const menu of root.querySelectorAll(".cl-menu[open]")) {
    if (!menu.contains(clicked)) menu.open = false;
  }
}

/** Escape closes a menu, else the focused metric's explanation, before it can leave Present. */
function closeInnermost(root, event) {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  const [menu, explained] = [root.querySelector(".cl-menu[open]"), root.querySelector(".is-explained:focus")];
  if (!menu && !explained) return;
  event.preventDefault();
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else lightUp(root, null);
}

/** Open the explanation of the metric under the pointer, else the focused one, and light its cells. */
function explain(root, target) {
  const score = target?.closest(".cl-score") ?? root.querySelector(".cl-score:focus");
  if (!score?.classList.contains("is-explained")) lightUp(root, score);
}

function lightUp(root, score) {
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
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  for (const box of root.querySelectorAll("[data-presents]")) {
    box.checked = settings.presented.includes(box.dataset.presents);
    root.querySelector(`[data-tile=${box.dataset.presents}]`).hidden = !box.checked;
  }
}
