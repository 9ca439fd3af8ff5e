import type { Place } from '../../../base/fault.js';
import { type Message, say, term } from '../../../base/message.js';
import type { SourceMap } from '../../../jinja/runtime/source-map.js';
import { str } from '../../../semantics/operations/print.js';
import { typeName, type Value } from '../../../semantics/values/object.js';
import { Float, Markup } from '../../../semantics/values/types.js';

/** Salt's states put the leading zero back for these. */
const OCTAL_KEY = /mode|mask|perm/i;
/** Only the number counts for these, as in a cron job's `minute: 05`. */
const COUNTED_KEY = /minute|hour|day|month|order|^[ug]id$/i;

/**
 * Whether YAML changed an interpolated value, or a number with a leading zero, in reading the plain scalar
 * between `start` and `end`.
 * A change of type that loses nothing, as from '80' to 80 or 'true' to True, is what authors mean.
 */
export function retyping(
  map: SourceMap,
  start: number,
  end: number,
  loaded: Value,
  key: Value,
): { detail: Message; place: Place } | undefined {
  const text = map.text.slice(start, end);
  const written = text === '' ? undefined : map.within(start, end).find(({ value }) => value !== undefined);
  if (!written)
    return /^0\d+$/.test(text) ? droppedZero(map.placeOf({ start, end }), loaded, str(key)) : undefined;
  // Markup comes from a serializer, which has spelled the value for YAML already.
  if (written.value instanceof Markup) return undefined;
  const { place, value, data } = written;
  if (typeof loaded === 'string') {
    const lost =
      text === 'None' ? value === null || value === data : value instanceof Float && text === str(value);
    if (!lost) return undefined;
    return {
      place,
      detail: say`YAML reads the interpolated ${text === 'None' ? say`None` : say`float`} as a string: print it with \`| json\``,
    };
  }
  const same = loaded === null ? text === 'null' : str(loaded).toLowerCase() === text.toLowerCase();
  if (same || (/^0[0-7]+$/.test(text) && OCTAL_KEY.test(str(key)))) return undefined;
  const type = loaded === null ? 'None' : `${typeName(loaded) === 'int' ? 'an' : 'a'} ${typeName(loaded)}`;
  return {
    place,
    detail: say`YAML reads the interpolated text as ${term(type)}, which changes it: quote it, or print it with \`| json\``,
  };
}

function droppedZero(
  place: Place | undefined,
  loaded: Value,
  key: string,
): { detail: Message; place: Place } | undefined {
  if (!place || typeof loaded === 'string' || OCTAL_KEY.test(key) || COUNTED_KEY.test(key)) return undefined;
  return { place, detail: say`YAML reads this as an int, which drops its leading zero: quote it` };
}
