// Tables that sort on a click in their heading.

const NUMBER = /^[-+]?\d[\d,]*\.?\d*(e[-+]?\d+)?/;
const NAMES = new Intl.Collator(undefined, { numeric: true });

export function sortBy(heading) {
  const table = heading.closest("table");
  const [first, second] = isText(heading) ? ["ascending", "descending"] : ["descending", "ascending"];
  const direction = heading.getAttribute("aria-sort") === first ? second : first;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction);
  sortRows(heading);
}

/** Rows stay still during a drag, and are put back in order when it ends. */
export function keepSorted(root) {
  for (const heading of root.querySelectorAll("[aria-sort]:has([data-sort])")) sortRows(heading);
}

function isText(heading) {
  return heading.cellIndex === 0 || heading.matches(".is-text");
}

function sortRows(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
  const keyed = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex], isText(heading)) }));
  keyed.sort((one, other) => {
    if (typeof one.key === "string") return sign * NAMES.compare(one.key, other.key);
    const undefinedLast = Number.isNaN(one.key) - Number.isNaN(other.key);
    return undefinedLast || sign * (one.key - other.key);
  });
  if (keyed.some(({ row }, place) => row !== body.rows[place])) body.append(...keyed.map(({ row }) => row));
}

function sortKey(cell, asText) {
  const source = cell?.querySelector("[data-key], [data-col]") ?? cell;
  const text = (cell?.dataset.key ?? source?.dataset.key ?? source?.textContent ?? "").trim();
  return asText ? text : Number(NUMBER.exec(text.replace("−", "-"))?.[0].replaceAll(",", ""));
}
