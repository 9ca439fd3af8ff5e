/** Whether both lists hold the very same items, by `===` and not by Python's equality. */
export function areIdentical(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
