// Copy any table of a panel, or save it as CSV, with the numbers that it shows just now.
import { copyText } from "./copying.js";

const GROUPED_NUMBER = /^-?\d{1,3}(,\d{3})+(\.\d+)?$/;
const FORMULA = /^[=+\-@]/;
const NEGATIVE = /^-\d[\d.]*%?$/;
const ASIDE = ".cl-interval, .cl-few";

export function addTableButtons(part) {
  for (const table of part.querySelectorAll("table.cl-table")) {
    const holder = table.closest(".cl-scroll") ?? table;
    if (holder.nextElementSibling?.matches(".cl-take")) continue;
    const name = holder.ariaLabel ?? table.closest(".cl-card")?.querySelector("h2")?.textContent ?? "Table";
    const buttons = Object.assign(document.createElement("div"), { className: "cl-take" });
    buttons.append(
      tableButton("Copy", `Copy table: ${name}`, (event) => copyText(delimited(table, "\t"), event.target)),
      tableButton("CSV", `CSV of table: ${name}`, () => saveCsv(table, name)),
    );
    holder.after(buttons);
  }
}

function tableButton(textContent, ariaLabel, onclick) {
  const button = document.createElement("button");
  return Object.assign(button, { type: "button", className: "is-quiet", textContent, ariaLabel, onclick });
}

function saveCsv(table, name) {
  const file = new Blob([`\ufeff${delimited(table, ",")}`], { type: "text/csv" }); // the mark tells Excel it is UTF-8
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

/** A cell's interval, and whatever else stands beside its number, goes in a column of its own. */
function delimited(table, separator) {
  const [headings, ...rows] = [...table.rows].filter(isShown).map(cellsOf);
  const columns = headings.flatMap(([heading], at) => {
    const values = [heading, ...rows.map((row) => row[at]?.[0] ?? "")];
    const asides = rows.map((row) => row[at]?.[1] ?? "");
    if (!values.some(Boolean) && !asides.some(Boolean)) return [];
    return [values, [`${heading}, detail`, ...asides]].slice(0, asides.some(Boolean) ? 2 : 1);
  });
  const line = (_, row) => columns.map((column) => field(column[row], separator)).join(separator);
  return `${columns[0].map(line).join("\r\n")}\r\n`;
}

function isShown(element) {
  return getComputedStyle(element).display !== "none";
}

/** For each column, its text and its asides. */
function cellsOf(row) {
  return [...row.cells].filter(isShown).flatMap((cell) => {
    const asides = [...cell.querySelectorAll(ASIDE)].filter(isShown).map((aside) => tidy(textIn(aside)));
    const parts = [tidy(textIn(cell)), ...asides].filter(Boolean);
    const own = cell.matches(".cl-online") ? [] : [parts[0] ?? "", parts.slice(1).join("; ")];
    return [own, ...Array(cell.colSpan - 1).fill([])];
  });
}

function textIn(element) {
  const texts = [...element.childNodes].map((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || !isShown(node) || node.matches(ASIDE)) return "";
    return node.matches("input") ? ` ${node.value}` : textIn(node);
  });
  return texts.join("");
}

function tidy(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** A spreadsheet must take numbers for numbers, and no name for a formula. */
function field(text, separator) {
  if (GROUPED_NUMBER.test(text)) return text.replaceAll(",", "");
  const safe = FORMULA.test(text) && !NEGATIVE.test(text) ? `'${text}` : text;
  return safe.includes(separator) || safe.includes('"') ? `"${safe.replaceAll('"', '""')}"` : safe;
}
