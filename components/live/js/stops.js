// The slider's stops in ascending order, each an object that holds every number for its threshold.

export function toRows(columns) {
  const entries = Object.entries(columns);
  return columns.threshold.map((_, index) => Object.fromEntries(entries.map(([name, all]) => [name, all[index]])));
}

export class Stops {
  constructor(columns) {
    this.rows = toRows(columns);
  }

  /** Take in a row that Python computed. Returns whether it is a new stop. */
  merge(row) {
    const index = this.firstFrom("threshold", row.threshold);
    const isKnown = this.rows[index]?.threshold === row.threshold;
    this.rows.splice(index, isKnown ? 1 : 0, row);
    return !isKnown;
  }

  nearest(name, value) {
    const index = this.firstFrom(name, value);
    const [below, above] = [this.rows[index - 1], this.rows[index]];
    if (!below || !above) return below ?? above;
    return value - below[name] < above[name] - value ? below : above;
  }

  beside(row, steps) {
    const from = this.firstFrom("threshold", row.threshold);
    const isBetweenStops = this.rows[from]?.threshold !== row.threshold;
    const index = from + steps - (isBetweenStops && steps > 0 ? 1 : 0);
    return this.rows[Math.min(Math.max(index, 0), this.rows.length - 1)];
  }

  firstFrom(name, value) {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle][name] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
