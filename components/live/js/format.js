// Numbers arrive rounded. These only pad and group their digits.

const THOUSANDS = /(?<=^-?\d+)(?=(?:\d{3})+(?:\.|$))/;

function padded(value, leastDecimals) {
  const text = String(value);
  if (text.includes("e")) return Math.abs(value) < 1 ? value.toFixed(12).replace(/0+$/, "") : text;
  return (text.split(".")[1]?.length ?? 0) < leastDecimals ? value.toFixed(leastDecimals) : text;
}

const FORMATS = {
  score: (value) => padded(value, 3),
  amount: (value) => padded(value, 0).split(THOUSANDS).join(","),
  percent: (value) => `${padded(value, 1)}%`,
  points: (value) => padded(value, 1),
  exact: String,
  negated: (value) => (typeof value === "number" ? String(-value) : value),
};

/** Returns a function that writes a value into the element: null is undefined, and a missing one is on its way. */
export function valueWriter(element) {
  const { format, choices, metric } = element.dataset;
  const names = choices && JSON.parse(choices);
  const asText = names ? (index) => names[index] : FORMATS[format];
  const node = element.appendChild(document.createTextNode(""));
  return (value) => {
    const text = value === undefined ? "…" : value === null ? "undefined" : asText(value);
    element.classList.toggle("is-undefined", value === null);
    if (metric) element.replaceChildren(...digitGroups(text));
    else node.data = text;
  };
}

// The stylesheet draws the commas, so the element's text stays a bare number that any program can read.
function digitGroups(text) {
  const [first, ...rest] = text.split(",");
  const groups = rest.map((digits) =>
    Object.assign(document.createElement("span"), { className: "cl-thousands", textContent: digits }),
  );
  return [first, ...groups];
}
