import { checkSize } from '../../base/limits.js';
import { runeCount } from '../bytes.js';

/** One directive of a format, such as `%-8.2f`. */
export interface Spec {
  readonly verb: string;
  readonly width?: number;
  readonly precision?: number;
  readonly plus?: boolean;
  readonly minus?: boolean;
  readonly space?: boolean;
  readonly zero?: boolean;
  readonly sharp?: boolean;
  /** `%#v`: the value as Go's source would spell it. */
  readonly goSyntax?: boolean;
}

/** Fills `text` up to the width, which counts characters. */
export function pad(text: string, { width = 0, minus, zero }: Spec, zeros = zero): string {
  if (width === 0) return text;
  checkSize(width);
  const fill = (zeros && !minus ? '0' : ' ').repeat(Math.max(width - runeCount(text), 0));
  return minus ? text + fill : fill + text;
}
