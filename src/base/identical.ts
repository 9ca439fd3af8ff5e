/** Whether both lists hold the very same items, by `===` and not by Python's equality. */
export function areIdentical(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}
