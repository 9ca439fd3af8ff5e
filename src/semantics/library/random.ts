import { createHash } from 'node:crypto';
import { unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { abs, bitLength } from '../numbers/ratio.js';
import { intOf } from '../operations/convert.js';
import { encode } from '../text/strings.js';
import { pyError, typeError, valueError } from '../values/exceptions.js';
import { typeName, type Value } from '../values/object.js';
import { Bytes, Float, textOf } from '../values/types.js';

const WORDS = 624;
const SHIFT = 397;

/** The int that `random.seed` makes of its argument. */
function seedNumber(seed: Value): bigint {
  const number = intOf(seed);
  if (number !== undefined) return abs(BigInt(number));
  const text = textOf(seed);
  const data = seed instanceof Bytes ? seed.data : text === undefined ? undefined : encode(text);
  if (data) return BigInt(`0x${data.toString('hex')}${createHash('sha512').update(data).digest('hex')}`);
  if (seed instanceof Float && Number.isSafeInteger(seed.value) && seed.value >= 0) return BigInt(seed.value);
  if (Array.isArray(seed)) throw typeError(say`unhashable type: 'list'`);
  throw unsupported(say`a ${term(typeName(seed))} as a random seed is not supported`);
}

/** CPython's `random.Random`: the Mersenne Twister MT19937, and the same draws from it. */
export class Random {
  private readonly state = new Uint32Array(WORDS);
  private index = 0;

  constructor(seed: Value) {
    const hex = seedNumber(seed).toString(16);
    const key = (hex.padStart(Math.ceil(hex.length / 8) * 8, '0').match(/.{8}/g) as string[])
      .map((word) => Number.parseInt(word, 16))
      .reverse();
    const { state } = this;
    const spread = (at: number, factor: number): number =>
      Math.imul(state[at - 1] ^ (state[at - 1] >>> 30), factor);
    state[0] = 19650218;
    for (let at = 1; at < WORDS; at++) state[at] = spread(at, 1812433253) + at;
    let at = 1;
    const stir = (factor: number, addend: number): void => {
      state[at] = (state[at] ^ spread(at, factor)) + addend;
      if (++at < WORDS) return;
      state[0] = state[WORDS - 1];
      at = 1;
    };
    for (let round = 0; round < Math.max(WORDS, key.length); round++) {
      stir(1664525, key[round % key.length] + (round % key.length));
    }
    for (let round = 1; round < WORDS; round++) stir(1566083941, -at);
    state[0] = 0x80000000;
  }

  private word(): number {
    const { state, index } = this;
    this.index = (index + 1) % WORDS;
    const joined = (state[index] & 0x80000000) | (state[this.index] & 0x7fffffff);
    state[index] = state[(index + SHIFT) % WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    let word = state[index];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  private bits(count: number): bigint {
    let result = 0n;
    for (let done = 0; done < count; done += 32) {
      result |= BigInt(this.word() >>> Math.max(32 - (count - done), 0)) << BigInt(done);
    }
    return result;
  }

  /** A float from 0 up to 1. */
  random(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }

  /** An int from 0 up to `limit`, which must be positive. */
  randbelow(limit: number): number {
    if (limit <= 0) throw valueError(say`empty range for randrange()`);
    if (!Number.isSafeInteger(limit)) throw unsupported(say`a random number beyond 2 ** 53`);
    for (const count = bitLength(BigInt(limit)); ; ) {
      spend(1);
      const drawn = this.bits(count);
      if (drawn < limit) return Number(drawn);
    }
  }

  /** Both ends are included. */
  randint(low: number, high: number): number {
    return low + this.randbelow(high - low + 1);
  }

  choice<Item>(items: ArrayLike<Item>): Item {
    if (items.length === 0) throw pyError('IndexError', say`Cannot choose from an empty sequence`);
    return items[this.randbelow(items.length)];
  }

  /** In place. */
  shuffle<Item>(items: Item[]): void {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.randbelow(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
  }

  /** Python has two ways to draw, and uses the one that takes less memory: a shrinking pool, or a set of the picks. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    if (count < 0 || count > items.length)
      throw valueError(say`Sample larger than population or is negative`);
    const setSize = 21 + (count > 5 ? 4 ** Math.ceil(Math.log2(count * 3) / 2) : 0);
    if (items.length > setSize) {
      const picked = new Set<number>();
      while (picked.size < count) picked.add(this.randbelow(items.length));
      return Array.from(picked, (index) => items[index]);
    }
    const pool = items.slice();
    return Array.from({ length: count }, () => {
      const index = this.randbelow(pool.length);
      const item = pool[index];
      pool[index] = pool[pool.length - 1];
      pool.pop();
      return item;
    });
  }
}
