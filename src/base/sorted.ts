/** The index of the last of the sorted `items` that starts at or before `offset`, else 0. */
export function lastAtOrBefore<T>(items: readonly T[], offset: number, startOf: (item: T) => number): number {
  let low = 0;
  for (let high = items.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (startOf(items[middle]) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
