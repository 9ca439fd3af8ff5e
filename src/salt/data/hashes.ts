import { isUtf8 } from 'node:buffer';
import { createHash, createHmac } from 'node:crypto';
import { checkSize } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import { valueError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes } from '../../semantics/values/types.js';
import { requireBytes, requireDecoded } from './arguments.js';

const SALT_UUID_NAMESPACE = Buffer.from('91633ebf1c865e33935a28061f4b480e', 'hex');

export function hexDigest(algorithm: string, value: Value): string {
  return createHash(algorithm).update(requireBytes(value)).digest('hex');
}

export function toBase64(value: Value): string {
  const data = requireBytes(value);
  checkSize((data.length * 4) / 3);
  return data.toString('base64');
}

/** As `binascii`: foreign characters and stray `=` are skipped, and proper padding ends the data. */
function fromBase64(value: Value): Value {
  let digits = '';
  let padded = false;
  const text = requireBytes(value).toString('latin1');
  for (const [, run, padding] of text.replace(/[^A-Za-z0-9+/=]/g, '').matchAll(/([^=]+)(=*)/g)) {
    digits += run;
    padded = digits.length % 4 >= 2 && (digits.length % 4) + padding.length >= 4;
    if (padded) break;
  }
  if (!padded && digits.length % 4 !== 0)
    throw valueError(say`the base64 text is cut short or lacks its padding`);
  const data = Buffer.from(digits, 'base64');
  return isUtf8(data) ? data.toString() : new Bytes(data);
}

function sign(message: Value, secret: Value): Buffer {
  return createHmac('sha256', requireBytes(secret)).update(requireBytes(message)).digest();
}

function uuid5(name: Value): string {
  const hash = createHash('sha1')
    .update(SALT_UUID_NAMESPACE)
    .update(requireDecoded(name, say`the value`))
    .digest();
  hash[6] = (hash[6] & 0x0f) | 0x50;
  hash[8] = (hash[8] & 0x3f) | 0x80;
  return hash.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function digestFilter(algorithm: string): Builtin<unknown> {
  return builtin('instr', (_, value) => hexDigest(algorithm, value));
}

/** They need no context, so the hashutil module shares them. */
export const HASH_FILTERS: Builtins<unknown> = {
  // 'salt' | base64_encode -> 'c2FsdA=='
  base64_encode: builtin('instr', (_, value) => toBase64(value)),
  // 'c2FsdA==' | base64_decode -> 'salt'
  base64_decode: builtin('instr', (_, value) => fromBase64(value)),
  // 'a' | md5 -> '0cc175b9…'
  md5: digestFilter('md5'),
  // 'a' | sha1 -> '86f7e437…'
  sha1: digestFilter('sha1'),
  // 'a' | sha256 -> 'ca978112…'
  sha256: digestFilter('sha256'),
  // 'a' | sha512 -> '1f40fc92…'
  sha512: digestFilter('sha512'),
  // body | hmac(secret, signature_in_base64) -> True
  hmac: builtin('string, shared_secret, challenge_hmac', (_, message, secret, challenge) =>
    requireBytes(challenge).equals(Buffer.from(sign(message, secret).toString('base64'))),
  ),
  // body | hmac_compute(secret) -> the HMAC-SHA256 in hex
  hmac_compute: builtin('string, shared_secret', (_, message, secret) =>
    sign(message, secret).toString('hex'),
  ),
  // 'web1' | uuid -> a version 5 UUID, the same each time
  uuid: builtin('val', (_, name) => uuid5(name)),
};
