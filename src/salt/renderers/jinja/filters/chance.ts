/** The filters that use chance or the clock, which they take from the request so that it can pin them. */

import { unsupported } from '../../../../base/fault.js';
import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { requireText } from '../../../../jinja/arguments.js';
import { strftime } from '../../../../semantics/library/datetime.js';
import { Random } from '../../../../semantics/library/random.js';
import { toFloat, toIndex } from '../../../../semantics/operations/convert.js';
import { len, toList } from '../../../../semantics/operations/iterate.js';
import { str } from '../../../../semantics/operations/print.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { attempt, valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { Range } from '../../../../semantics/values/range.js';
import { SetLike } from '../../../../semantics/values/set.js';
import { Bytes, itemsOf, numberOf, textOf } from '../../../../semantics/values/types.js';
import type { Minion, SaltContext } from '../../../context/minion.js';
import { wrongType } from '../../../data/arguments.js';
import { hexDigest } from '../../../data/hashes.js';

function sample(minion: Minion, population: Value, size: Value, seed: Value): Value[] {
  const isSequence = [Range, Bytes, SetLike].some((type) => population instanceof type);
  if (!isSequence && !itemsOf(population) && textOf(population) === undefined) {
    throw wrongType(population, say`the population`, say`a sequence`);
  }
  const random = seed === null ? minion.random() : new Random(hexDigest('sha512', seed));
  return random.sample(toList(population), toIndex(size));
}

function randomBytes(minion: Minion, count: number): Buffer {
  if (count < 0) throw valueError(say`the size cannot be negative`);
  checkSize(count);
  spend(count);
  const random = minion.random();
  return Buffer.from(Array.from({ length: count }, () => random.randint(0, 255)));
}

/** OpenSSL's name for one of hashlib's functions. */
function hashName(name: string): string {
  if (/^(?:md5|sha(?:1|(?:3_)?(?:224|256|384|512)))$/.test(name)) return name.replace('_', '-');
  if (name === 'blake2b') return 'blake2b512';
  if (name === 'blake2s') return 'blake2s256';
  throw valueError(say`hash_type must name a hash, such as md5 or sha256`);
}

function timestampOf(date: Value): number {
  if (textOf(date) === undefined) {
    if (numberOf(date) === undefined) throw wrongType(date, say`the date`, say`a timestamp or None`);
    return toFloat(date).value;
  }
  const seconds = attempt(() => toFloat(date), 'ValueError');
  if (seconds) return seconds.value;
  throw unsupported(
    say`a date in words is not supported, as Salt needs timelib for it: give a timestamp or None`,
  );
}

const randomHash = builtin<SaltContext>('size, hash_type?', ({ minion }, size, type = null) =>
  hexDigest(
    hashName(truthy(type) ? requireText(type, say`hash_type`) : 'md5'),
    str(minion.random().randint(0, toIndex(size))),
  ),
);

const formatDate = builtin<SaltContext>('date, format?', ({ minion }, date, format = '%Y-%m-%d') =>
  strftime(date === null ? minion.now() : timestampOf(date), requireText(format, say`the format`)),
);

export const CHANCE_FILTERS: Builtins<SaltContext> = {
  // [1, 2, 3] | random_sample(2, seed=grains.id) -> two of them, the same each time for one seed
  random_sample: builtin('value, size, seed?', ({ minion }, items, size, seed = null) =>
    sample(minion, items, size, seed),
  ),
  // [1, 2, 3] | random_shuffle(seed=grains.id) -> all of them, likewise
  random_shuffle: builtin('value, seed?', ({ minion }, items, seed = null) =>
    sample(minion, items, len(items), seed),
  ),
  // 8 | random_str -> eight characters of base64
  random_str: builtin('size', ({ minion }, size) =>
    randomBytes(minion, toIndex(size)).toString('base64').slice(0, toIndex(size)),
  ),
  // 1000 | random_hash('sha256') -> the hash of a number from 0 to 1000
  random_hash: randomHash,
  // 1000 | rand_str -> as random_hash
  rand_str: randomHash,
  // '52:54:00' | gen_mac -> '52:54:00:' and three random octets
  gen_mac: builtin(
    'prefix',
    ({ minion }, prefix) =>
      str(prefix) + randomBytes(minion, 3).toString('hex').toUpperCase().replace(/../g, ':$&'),
  ),
  // None | strftime('%Y') -> this year, in UTC
  strftime: formatDate,
  // 86400 | date_format -> '1970-01-02'
  date_format: formatDate,
};
