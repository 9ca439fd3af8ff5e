/** Python's ipaddress. The `parse*` functions give `undefined` where the others raise its ValueError. */

import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { say } from '../../base/message.js';
import { intOf } from '../operations/convert.js';
import { str } from '../operations/print.js';
import { valueError } from '../values/exceptions.js';
import type { Value } from '../values/object.js';
import { Bytes, Tuple } from '../values/types.js';

export type IpVersion = 4 | 6;

const WIDTH = { 4: 32, 6: 128 } as const;

/** An address as one number. It prints in its shortest form. */
export class IpAddress {
  constructor(
    readonly version: IpVersion,
    readonly bits: bigint,
    /** The `%eth0` of a scoped IPv6 address. */
    readonly scope = '',
  ) {}

  /** The IPv4 address inside `::ffff:a.b.c.d`. */
  get mapped(): IpAddress | undefined {
    return this.bits >> 32n === 0xffffn ? new IpAddress(4, this.bits & 0xffffffffn) : undefined;
  }

  get hex(): string {
    return this.bits.toString(16).padStart(WIDTH[this.version] / 4, '0');
  }

  toString(): string {
    const { mapped } = this;
    const text = mapped ? `::ffff:${mapped}` : ipaddr.fromByteArray([...Buffer.from(this.hex, 'hex')]);
    return `${text}${this.scope}`;
  }
}

/** An address with a prefix length. As a network, its address is the first of its range. */
export class IpNetwork {
  constructor(
    readonly address: IpAddress,
    readonly prefix: number,
  ) {}

  get size(): bigint {
    return 1n << BigInt(WIDTH[this.address.version] - this.prefix);
  }

  get netmask(): IpAddress {
    const { version } = this.address;
    return new IpAddress(version, (1n << BigInt(WIDTH[version])) - this.size);
  }

  /** The address `offset` places into the range. */
  at(offset: bigint): IpAddress {
    const { version, bits } = this.address;
    return new IpAddress(version, bits - (bits % this.size) + offset);
  }

  contains({ version, bits }: IpAddress): boolean {
    return version === this.address.version && (bits ^ this.address.bits) < this.size;
  }

  toString(): string {
    return `${this.address}/${this.prefix}`;
  }
}

/** Takes text, an int or packed bytes. */
export function parseAddress(value: Value): IpAddress | undefined {
  if (value instanceof Bytes) return unpack(value.data);
  const number = intOf(value);
  if (number === undefined) return readAddress(str(value));
  const bits = BigInt(number);
  return bits >> 128n === 0n ? new IpAddress(bits >> 32n === 0n ? 4 : 6, bits) : undefined;
}

/** `address/prefix`, or a tuple of the two, with the address's host bits kept. */
export function parseInterface(value: Value): IpNetwork | undefined {
  const whole = parseAddress(value);
  if (whole) return new IpNetwork(whole, WIDTH[whole.version]);
  const parts = value instanceof Tuple ? value.items : str(value).split('/');
  const address = parts.length === 2 && parseAddress(parts[0]);
  if (!address) return undefined;
  const prefix = readPrefix(str(parts[1]), address.version);
  return prefix === undefined ? undefined : new IpNetwork(address, prefix);
}

/** If `strict`, an address with host bits set is no network; otherwise they are cleared. */
export function parseNetwork(value: Value, strict = true): IpNetwork | undefined {
  const given = parseInterface(value);
  if (!given || given.address.bits % given.size === 0n) return given;
  return strict ? undefined : new IpNetwork(given.at(0n), given.prefix);
}

/** `parseAddress`, failing with a ValueError. */
export function ipAddress(value: Value): IpAddress {
  const address = parseAddress(value);
  if (!address) throw valueError(say`the value is not an IPv4 or IPv6 address`);
  return address;
}

/** `parseNetwork`, failing with a ValueError. */
export function ipNetwork(value: Value, strict = true): IpNetwork {
  const network = parseNetwork(value, strict);
  if (network) return network;
  throw valueError(
    parseInterface(value)
      ? say`the network has host bits set`
      : say`the value is not an IPv4 or IPv6 network`,
  );
}

function unpack(packed: Buffer): IpAddress | undefined {
  if (packed.length !== 4 && packed.length !== 16) return undefined;
  return new IpAddress(packed.length === 4 ? 4 : 6, BigInt(`0x${packed.toString('hex')}`));
}

function bitsOf(text: string): bigint {
  return BigInt(`0x${Buffer.from(ipaddr.parse(text).toByteArray()).toString('hex')}`);
}

// Node's checks are as strict as Python's; the library alone would take `127.1` and `0x7f.0.0.1`.
function readAddress(text: string): IpAddress | undefined {
  if (isIPv4(text)) return new IpAddress(4, bitsOf(text));
  const [, body, scope] = /^([^%]*)(%[^%/]+)?$/.exec(text) ?? [];
  if (body === undefined || !isIPv6(body)) return undefined;
  // The library reads `::1.2.3.4` as `::ffff:1.2.3.4`.
  return new IpAddress(6, bitsOf(/^::\d+\./.test(body) ? `0${body}` : body), scope);
}

/** A length, or for IPv4 a netmask or a hostmask. */
function readPrefix(mask: string, version: IpVersion): number | undefined {
  if (/^\d+$/.test(mask)) return Number(mask) <= WIDTH[version] ? Number(mask) : undefined;
  if (version === 6 || !isIPv4(mask)) return undefined;
  const binary = bitsOf(mask).toString(2).padStart(32, '0');
  return (/^(1*)0*$/.exec(binary) ?? /^(0*)1*$/.exec(binary))?.[1].length;
}
