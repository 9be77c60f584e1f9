// Numbers arrive rounded. These only pad and group their digits.

function padding(minimumFractionDigits) {
  return new Intl.NumberFormat("en-US", { useGrouping: false, minimumFractionDigits, maximumFractionDigits: 12 }).format;
}

const asAmount = padding(0);
const asPercent = padding(1);
const FORMATS = {
  score: padding(3),
  amount: asAmount,
  percent: (value) => `${asPercent(value)}%`,
  points: asPercent,
  exact: String,
};

export function writeValue(element, value) {
  const { format, choices } = element.dataset;
  element.classList.toggle("is-undefined", value === null);
  if (value === undefined) element.textContent = "…";
  else if (value === null) element.textContent = "undefined";
  else if (choices) element.textContent = JSON.parse(choices)[value];
  else if (format === "amount" && Math.abs(value) >= 1000) element.replaceChildren(...digitGroups(asAmount(value)));
  else element.textContent = FORMATS[format](value);
}

// The stylesheet draws the commas, so the element's text stays a bare number that any program can read.
function digitGroups(text) {
  const [first, ...rest] = text.split(/(?<=^-?\d+)(?=(?:\d{3})+(?:\.|$))/);
  const groups = rest.map((digits) =>
    Object.assign(document.createElement("span"), { className: "cl-thousands", textContent: digits }),
  );
  return [first, ...groups];
}
