import { randomBytes } from 'node:crypto';
import { Fault } from '../../base/fault.js';
import { Random } from '../../semantics/library/random.js';
import { str } from '../../semantics/operations/print.js';
import type { Value } from '../../semantics/values/object.js';
import { numberOf } from '../../semantics/values/types.js';
import type { Journal } from '../context/journal.js';
import type { MinionRequest } from '../context/request.js';

/** The clock and the random numbers of one request, which its `now` and `seed` can pin. */
export class Chance {
  private generator: Random | undefined = undefined;
  private clock: number | undefined = undefined;

  constructor(
    private readonly request: MinionRequest,
    private readonly journal: Journal,
  ) {}

  now(): number {
    const { now } = this.request;
    if (now === undefined) this.journal.effect();
    this.clock ??= now === undefined ? Date.now() / 1000 : secondsOf(now);
    return this.clock;
  }

  random(): Random {
    const { seed } = this.request;
    this.journal.effect(seed === undefined ? 'impure' : 'stateful');
    this.generator ??= new Random(seed ?? randomBytes(32).toString('hex'));
    return this.generator;
  }
}

function secondsOf(now: Value): number {
  // JavaScript would read a time without a zone as the server's local time.
  const zoned = str(now).replace(/[T ]\d\d:[\d:.]+$/, '$&Z');
  const seconds = Number(numberOf(now) ?? Date.parse(zoned) / 1000);
  if (Number.isFinite(seconds)) return seconds;
  throw new Fault('bad_request', 'now: must be an ISO 8601 time, or seconds since 1970');
}
