// Elements name the column that they show. Each is touched only when its value changes.
import { writeValue } from "./format.js";

const WRITERS = {
  col: writeValue,
  fill: (element, value) => element.style.setProperty("--fill", value ?? 0),
  when: (element, value) => element.toggleAttribute("hidden", !value),
  unless: (element, value) => element.toggleAttribute("hidden", Boolean(value)),
  "when-defined": (element, value) => element.toggleAttribute("hidden", value === null),
  "when-undefined": (element, value) => element.toggleAttribute("hidden", value !== null),
  plural: (element, value) => element.toggleAttribute("hidden", value === 1),
};

/** Returns a function that shows one stop's numbers under `root`. */
export function bindColumns(root) {
  const bindings = Object.entries(WRITERS).flatMap(([kind, write]) =>
    [...root.querySelectorAll(`[data-${kind}]`)].map((element) => ({
      element,
      write,
      column: element.getAttribute(`data-${kind}`),
      shown: Number.NaN,
    })),
  );
  return (row) => {
    for (const binding of bindings) {
      const value = row[binding.column];
      if (value === binding.shown) continue;
      binding.shown = value;
      binding.write(binding.element, value);
    }
  };
}
