/** Points in time, with the offset that they were written in. */

import { unsupported } from '../../base/fault.js';
import { say } from '../../base/message.js';

export interface Instant {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  /** Minutes ahead of UTC. */
  readonly offset: number;
}

export const SECOND = 1_000_000_000n;

/** From the groups year, month, day, hour, minute, second, fraction and zone. Nothing if there is no such time. */
export function instantOf(match: RegExpExecArray | null): Instant | undefined {
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((field) => Number(field ?? 0));
  const [fraction = '', zone = 'Z'] = match.slice(7);
  const [hours, minutes] = zone === 'Z' ? [0, 0] : zone.slice(1).split(':').map(Number);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  if (
    date.getUTCMonth() !== month - 1 ||
    hour > 23 ||
    minute > 59 ||
    second > 59 ||
    hours > 24 ||
    minutes > 60
  )
    return undefined;
  const offset = (hours * 60 + minutes) * (zone.startsWith('-') ? -1 : 1);
  const seconds = date.setUTCHours(hour, minute - offset, second) / 1000;
  return { nanoseconds: BigInt(seconds) * SECOND + BigInt(fraction.padEnd(9, '0').slice(0, 9)), offset };
}

/** A Date whose UTC fields are what a clock at the instant's offset shows. */
export function wallClock({ nanoseconds, offset }: Instant): Date {
  const seconds = nanoseconds / SECOND - (nanoseconds % SECOND < 0n ? 1n : 0n);
  return new Date((Number(seconds) + offset * 60) * 1000);
}

export function twoDigits(number: number): string {
  return `${number}`.padStart(2, '0');
}

export function zoneText({ offset }: Instant, separator = ':'): string {
  const size = Math.abs(offset);
  return (offset < 0 ? '-' : '+') + twoDigits(Math.floor(size / 60)) + separator + twoDigits(size % 60);
}

export function rfc3339(instant: Instant): string {
  const text = wallClock(instant).toISOString();
  if (!/^\d/.test(text)) throw unsupported(say`a year before 0 or after 9999 is not supported`);
  return text.slice(0, 19) + (instant.offset === 0 ? 'Z' : zoneText(instant));
}
