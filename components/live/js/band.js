// The cases between two handles. This subtraction of looked-up counts is the only arithmetic on results in the browser.

const decimalsOf = (count) => String(count).split(".")[1]?.length ?? 0;

function difference(more, fewer) {
  if (more === undefined || fewer === undefined) return undefined;
  return Number((more - fewer).toFixed(Math.max(decimalsOf(more), decimalsOf(fewer))));
}

/** For each named column: "lower.NAME" is its value at the review handle, and "band.NAME" what lies between the two. */
export function bandColumns(names, review, row) {
  const columns = { band: true };
  for (const name of names) {
    columns[`lower.${name}`] = review[name];
    columns[`band.${name}`] = difference(review[name], row[name]);
  }
  return columns;
}
