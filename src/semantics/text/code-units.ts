const KEPT_UNITS = 256 * 1024;

const keptUnits = new Uint16Array(KEPT_UNITS);
const keptBytes = Buffer.from(keptUnits.buffer);

/**
 * The UTF-16 units of `text` and then a 0, in an array that the next call may overwrite. Reading that array is
 * quicker than calling `charCodeAt` on a string that was built by joining others.
 */
export function codeUnits(text: string): Uint16Array {
  const units = text.length < KEPT_UNITS ? keptUnits : new Uint16Array(text.length + 1);
  (units === keptUnits ? keptBytes : Buffer.from(units.buffer)).write(text, 'utf16le');
  units[text.length] = 0;
  return units;
}
