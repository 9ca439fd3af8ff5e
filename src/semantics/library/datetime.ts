/** `datetime.fromtimestamp(seconds).strftime(format)` on a Linux host in UTC, with the C locale. */

import { unsupported } from '../../base/fault.js';
import { checkSize } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { ratioOf, roundRatio } from '../numbers/ratio.js';
import { valueError } from '../values/exceptions.js';

const DAY = 86_400_000;
const LONGEST_FIELD = 24;
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

type Numeric = readonly [value: number, width: number, padding?: string];

/** Fails with a ValueError for a time outside the years 1 to 9999. */
export function strftime(seconds: number, format: string): string {
  if (!(seconds >= -62_135_510_400 && seconds < 253_402_300_800))
    throw valueError(say`the timestamp is out of range`);
  const micros = Number(roundRatio(ratioOf((seconds % 1) * 1e6)));
  const carry = Math.floor(micros / 1e6);
  const date = new Date((Math.trunc(seconds) + carry) * 1000);
  // Python fills this in before the C library sees the format.
  const fraction = String(micros - carry * 1e6).padStart(6, '0');
  // To the C library, a NUL ends the format.
  const [kept] = format.split('\0', 1);
  const prepared = kept.replace(/%./gs, (directive) => (directive === '%f' ? fraction : directive));
  const text = expand(date, prepared);
  return text.length < bufferSize(prepared) ? text : '';
}

/** Python gives up on a result that does not fit this, and returns nothing. */
function bufferSize(format: string): number {
  const length = format.replace(/%./gs, (directive) => (/z/i.test(directive) ? '' : directive)).length;
  return Math.max(1024, 2 ** Math.ceil(Math.log2(256 * length)));
}

/** glibc's strftime, with its flags and widths. It copies a directive that it doesn't know. */
function expand(date: Date, format: string): string {
  let size = 0;
  return format.replace(/%([-_0^#]*)(\d*)(.?)/gs, (whole, flags: string, digits: string, letter: string) => {
    if (letter === 'E' || letter === 'O')
      throw unsupported(say`strftime's modifiers E and O are not supported`);
    // The time is naive, so it has no zone.
    if (letter === 'z') return '';
    size += Math.max(Number(digits), LONGEST_FIELD);
    checkSize(size);
    const style = flags.replace(/[#^]/g, '').at(-1);
    const numeric = numericField(date, letter);
    if (!numeric) {
      const text = cased(textField(date, letter) ?? whole, letter, flags);
      return text.padStart(Number(digits), style === '0' ? '0' : ' ');
    }
    const [value, width, padding = '0'] = numeric;
    const fill = style === undefined ? padding : style === '0' ? '0' : ' ';
    return String(value).padStart(Math.max(Number(digits), style === '-' ? 0 : width), fill);
  });
}

function cased(text: string, letter: string, flags: string): string {
  if (letter === 'P' || (letter === 'p' && flags.includes('#'))) return text.toLowerCase();
  return flags.includes('^') || (flags.includes('#') && /[aAbBh]/.test(letter)) ? text.toUpperCase() : text;
}

function textField(date: Date, letter: string): string | undefined {
  if (Object.hasOwn(SHORTHANDS, letter)) return expand(date, SHORTHANDS[letter]);
  const [weekday, month] = [WEEKDAYS[date.getUTCDay()], MONTHS[date.getUTCMonth()]];
  const half = date.getUTCHours() < 12 ? 'AM' : 'PM';
  const fields: Record<string, string> = {
    a: weekday.slice(0, 3),
    A: weekday,
    b: month.slice(0, 3),
    h: month.slice(0, 3),
    B: month,
    p: half,
    P: half,
    Z: '',
    n: '\n',
    t: '\t',
    '%': '%',
  };
  return Object.hasOwn(fields, letter) ? fields[letter] : undefined;
}

/** Counted from 0. */
function dayOfYear(date: Date): number {
  return (date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY;
}

function numericField(date: Date, letter: string): Numeric | undefined {
  const [year, hour, weekday] = [date.getUTCFullYear(), date.getUTCHours(), date.getUTCDay()];
  const sinceMonday = (weekday + 6) % 7;
  // An ISO week belongs to the year of its Thursday.
  const thursday = new Date(date.getTime() + (3 - sinceMonday) * DAY);
  const fields: Record<string, Numeric> = {
    C: [Math.floor(year / 100), 1],
    Y: [year, 1],
    y: [year % 100, 2],
    G: [thursday.getUTCFullYear(), 1],
    g: [thursday.getUTCFullYear() % 100, 2],
    m: [date.getUTCMonth() + 1, 2],
    U: [Math.floor((dayOfYear(date) + 7 - weekday) / 7), 2],
    W: [Math.floor((dayOfYear(date) + 7 - sinceMonday) / 7), 2],
    V: [Math.floor(dayOfYear(thursday) / 7) + 1, 2],
    j: [dayOfYear(date) + 1, 3],
    d: [date.getUTCDate(), 2],
    e: [date.getUTCDate(), 2, ' '],
    u: [sinceMonday + 1, 1],
    w: [weekday, 1],
    H: [hour, 2],
    k: [hour, 2, ' '],
    I: [hour % 12 || 12, 2],
    l: [hour % 12 || 12, 2, ' '],
    M: [date.getUTCMinutes(), 2],
    S: [date.getUTCSeconds(), 2],
    s: [date.getTime() / 1000, 1, ' '],
  };
  return Object.hasOwn(fields, letter) ? fields[letter] : undefined;
}
