import { createHash } from 'node:crypto';
import { say } from '../../base/message.js';
import { invalid } from '../values/faults.js';
import { STRING } from '../values/types.js';
import { type Functions, fixed, TEXT } from './define.js';
import { readBytes } from './files.js';

const DIGESTS = ['md5', 'sha1', 'sha256', 'sha512', 'base64sha256', 'base64sha512'];

/** RFC 4122's namespaces differ in one digit. */
const NAMESPACES = new Map(
  Object.entries({ dns: 0, url: 1, oid: 2, x500: 4 }).map(([name, digit]) => [
    name,
    `6ba7b81${digit}9dad11d180b400c04fd430c8`,
  ]),
);
const UUID =
  /^(?:urn:uuid:|\{(?=.{36}\}))?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:(?<=^\{.*)\})?$|^([\da-f]{32})$/i;

function digest(name: string, data: string | Buffer): string {
  return createHash(name.replace('base64', ''))
    .update(data)
    .digest(name.startsWith('base64') ? 'base64' : 'hex');
}

function uuidText(bytes: Buffer): string {
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function uuidv5(namespace: string, name: string): string {
  const [, dashed, bare] = UUID.exec(NAMESPACES.get(namespace) ?? namespace) ?? [];
  if (!dashed && !bare) throw invalid(say`the namespace must be dns, url, oid, x500 or a UUID`);
  const seed = Buffer.concat([Buffer.from(bare ?? dashed.replaceAll('-', ''), 'hex'), Buffer.from(name)]);
  const bytes = Buffer.from(digest('sha1', seed), 'hex');
  bytes[6] = (bytes[6] & 0x0f) | 0x50;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return uuidText(bytes);
}

export const hashFunctions: Functions = {
  ...Object.fromEntries(
    DIGESTS.flatMap((name) => [
      [name, fixed([TEXT], STRING, (text) => digest(name, text))],
      [
        `file${name}`,
        fixed([TEXT], STRING, function (path) {
          return digest(name, readBytes(this.host, path));
        }),
      ],
    ]),
  ),
  /** Sixteen random bytes, with no bits set aside for a version. */
  uuid: {
    ...fixed([], STRING, function () {
      const random = this.host.random();
      return uuidText(Buffer.from(Array.from({ length: 16 }, () => random.randbelow(256))));
    }),
    effect: true,
  },
  uuidv5: fixed([TEXT, TEXT], STRING, uuidv5),
};
