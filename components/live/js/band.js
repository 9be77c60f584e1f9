// Numbers that depend on both handles: a column at one, plus or minus a column at the other. Python names the columns,
// and this is the only arithmetic on results in the browser.

const decimalsOf = (number) => String(number).split(".")[1]?.length ?? 0;

function combined(lower, sign, upper) {
  if (lower === undefined || upper === undefined) return undefined;
  if (lower === null || upper === null) return null;
  return Number((lower + sign * upper).toFixed(Math.max(decimalsOf(lower), decimalsOf(upper))));
}

export function bandColumns(terms, review, row) {
  const columns = { band: true };
  for (const [name, [lower, sign, upper]] of Object.entries(terms)) {
    columns[name] = sign ? combined(review[lower], sign, row[upper]) : review[lower];
  }
  return columns;
}
