// Elements name the column that they show. Each is touched only when its value changes.
import { valueWriter } from "./format.js";

const hiddenIf = (test) => (element) => (value) => element.toggleAttribute("hidden", test(value));
const variable = (name) => (element) => (value) => {
  element.style.setProperty(name, value ?? 0);
  element.classList.toggle("is-nowhere", value == null);
};

// Out of the document rather than hidden, for an alternative that would otherwise be found twice by a search.
function presentIf(element) {
  const placeholder = document.createComment("");
  return (value) => (value ? placeholder.replaceWith(element) : element.replaceWith(placeholder));
}

const WRITERS = {
  col: valueWriter,
  fill: (element) => (value) => element.style.setProperty("--fill", value ?? 0),
  at: variable("--at"),
  from: variable("--from"),
  to: variable("--to"),
  on: (element) => (value) => element.classList.toggle("is-on", Boolean(value)),
  if: presentIf,
  when: hiddenIf((value) => !value),
  unless: hiddenIf(Boolean),
  "when-defined": hiddenIf((value) => value === null),
  "when-undefined": hiddenIf((value) => value !== null),
  plural: hiddenIf((value) => value === 1),
};

/** Returns a function that shows one stop's numbers under `root`. */
export function bindColumns(root) {
  const bindings = Object.entries(WRITERS).flatMap(([kind, writerFor]) =>
    [...root.querySelectorAll(`[data-${kind}]`)].map((element) => ({
      write: writerFor(element),
      column: element.getAttribute(`data-${kind}`),
      shown: Number.NaN,
    })),
  );
  return (row) => {
    for (const binding of bindings) {
      const value = row[binding.column];
      if (value === binding.shown) continue;
      binding.shown = value;
      binding.write(value);
    }
  };
}
