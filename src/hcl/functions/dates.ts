import { say } from '../../base/message.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { NUMBER, STRING } from '../values/types.js';
import { type Functions, fixed, type HclFunction, type Parameter, TEXT } from './define.js';
import { type Instant, instantOf, rfc3339, SECOND, twoDigits, wallClock, zoneText } from './instants.js';

const STRICT = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[-+](?:[01]\d|2[0-3]):[0-5]\d)$/;
/** What Go's own parser lets through, which `timecmp` uses. */
const LENIENT = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)$/;

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};
const DURATION_PART = /(?=\.?\d)(\d*)(?:\.(\d*))?([nuµμm]?s|m|h)/gy;

function time(form: RegExp): Parameter<Instant> {
  return {
    type: STRING,
    read(value) {
      const instant = instantOf(form.exec(value as string));
      if (!instant) throw invalid(say`the string is not a time such as 2024-01-31T12:00:00Z`);
      return instant;
    },
  };
}

function verbsOf(instant: Instant): Map<string, string> {
  const date = wallClock(instant);
  const [year, month, day, hour] = [
    date.getUTCFullYear(),
    MONTHS[date.getUTCMonth()],
    DAYS[date.getUTCDay()],
    date.getUTCHours(),
  ];
  const verbs = new Map(
    Object.entries({
      YYYY: `${year}`.padStart(4, '0'),
      YY: twoDigits(year % 100),
      MMMM: month,
      MMM: month.slice(0, 3),
      EEEE: day,
      EEE: day.slice(0, 3),
      AA: hour < 12 ? 'AM' : 'PM',
      aa: hour < 12 ? 'am' : 'pm',
      ZZZZZ: zoneText(instant),
      ZZZZ: zoneText(instant, ''),
      ZZZ: instant.offset === 0 ? 'UTC' : zoneText(instant, ''),
      Z: instant.offset === 0 ? 'Z' : zoneText(instant),
    }),
  );
  const numbers = {
    M: date.getUTCMonth() + 1,
    D: date.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: date.getUTCMinutes(),
    s: date.getUTCSeconds(),
  };
  for (const [letter, number] of Object.entries(numbers))
    verbs.set(letter, `${number}`).set(letter + letter, twoDigits(number));
  return verbs;
}

function formatdate(pattern: string, instant: Instant): string {
  const verbs = verbsOf(instant);
  return pattern.replace(/''|'(?:[^']|'')*'?|([a-zA-Z])\1*/g, (token, letter) => {
    if (!letter) {
      if (token.length < 2 || !token.endsWith("'")) throw invalid(say`a quote in the format is not closed`);
      return token.slice(1, -1).replaceAll("''", "'") || "'";
    }
    const text = verbs.get(token);
    if (text === undefined)
      throw invalid(
        say`the format has a letter that is no verb: put plain letters between quotes, as in 'T'`,
      );
    return text;
  });
}

/** In nanoseconds, by Go's `time.ParseDuration`. */
function duration(text: string): bigint {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0n;
  if (!unsigned || unsigned.replace(DURATION_PART, ''))
    throw invalid(say`the string is not a duration such as 1h30m`);
  let size = 0n;
  for (const [, whole, fraction = '', unit] of unsigned.matchAll(DURATION_PART))
    size += (BigInt(whole + fraction) * UNITS[unit]) / 10n ** BigInt(fraction.length);
  const signed = text.startsWith('-') ? -size : size;
  if (BigInt.asIntN(64, signed) !== signed) throw invalid(say`the duration is longer than 292 years`);
  return signed;
}

const timestamp: HclFunction = {
  ...fixed([], STRING, function () {
    return rfc3339({ nanoseconds: BigInt(Math.floor(this.host.now() / 1000)) * SECOND, offset: 0 });
  }),
  effect: true,
};

export const dateFunctions: Functions = {
  /** formatdate("D MMM YYYY", "2024-01-31T12:00:00Z") is "31 Jan 2024" */
  formatdate: fixed([TEXT, time(STRICT)], STRING, formatdate),
  plantimestamp: timestamp,
  /** timeadd("2024-01-31T12:00:00Z", "-90m") is "2024-01-31T10:30:00Z" */
  timeadd: fixed([time(STRICT), TEXT], STRING, ({ nanoseconds, offset }, text) =>
    rfc3339({ nanoseconds: nanoseconds + duration(text), offset }),
  ),
  timecmp: fixed([time(LENIENT), time(LENIENT)], NUMBER, (a, b) =>
    Num.whole(Math.sign(Number(a.nanoseconds - b.nanoseconds))),
  ),
  timestamp,
};
