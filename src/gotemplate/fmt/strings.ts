/** The verbs for strings, and Go's quoting. */
import { checkSize } from '../../base/limits.js';
import { codeOf, hex, isPrint, runesOf } from '../bytes.js';
import { pad, type Spec } from './spec.js';

const NAMED_ESCAPES = '\x07\b\f\n\r\t\v';

/** Nothing, if the verb is not one for strings. */
export function formatString(text: string, spec: Spec): string | undefined {
  const { verb, precision } = spec;
  if (verb === 'x' || verb === 'X') return pad(hexBytes(text.slice(0, precision), spec), spec);
  if (verb !== 's' && verb !== 'v' && verb !== 'q') return undefined;
  const kept = precision === undefined ? text : runesOf(text).slice(0, precision).join('');
  if (verb !== 'q' && !spec.goSyntax) return pad(kept, spec);
  return pad(
    spec.sharp && runesOf(kept).every(fitsBackquotes) ? `\`${kept}\`` : quote(kept, '"', spec),
    spec,
  );
}

function hexBytes(text: string, { verb, sharp, space }: Spec): string {
  checkSize(2 * text.length);
  const prefix = sharp && text !== '' ? '0x' : '';
  const digits = Buffer.from(text, 'latin1').toString('hex');
  const joined = prefix + (space ? digits.replace(/..(?!$)/g, `$& ${prefix}`) : digits);
  return verb === 'X' ? joined.toUpperCase() : joined;
}

function fitsBackquotes(rune: string): boolean {
  if (rune.length > 1) return codeOf(rune) !== 0xfeff;
  return rune === '\t' || (rune >= ' ' && rune < '\x7f' && rune !== '`');
}

/** `strconv.Quote`. The flag `+` escapes all that is not ASCII. */
export function quote(text: string, mark: string, { plus }: Spec): string {
  const escaped = (rune: string): string => {
    if (rune === mark || rune === '\\') return `\\${rune}`;
    if (rune.length === 1) {
      if (rune >= ' ' && rune < '\x7f') return rune;
      return `\\${'abfnrtv'[NAMED_ESCAPES.indexOf(rune)] ?? `x${hex(rune.charCodeAt(0), 2)}`}`;
    }
    const code = codeOf(rune);
    if (!plus && isPrint(code)) return rune;
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  };
  return mark + runesOf(text).map(escaped).join('') + mark;
}
