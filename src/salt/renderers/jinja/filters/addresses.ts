/** Arithmetic on addresses and networks, which came with Salt 3008. */
import { say } from '../../../../base/message.js';
import {
  IpAddress,
  IpNetwork,
  type IpVersion,
  ipAddress,
  ipNetwork,
} from '../../../../semantics/library/ipaddress.js';
import { toInt } from '../../../../semantics/operations/convert.js';
import { toList } from '../../../../semantics/operations/iterate.js';
import { str } from '../../../../semantics/operations/print.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { attempt, pyError, typeError, valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { int } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';

const networkOf = (value: Value): IpNetwork => ipNetwork(str(value), false);
const widthOf = (version: IpVersion): number => (version === 4 ? 32 : 128);
const endOf = ({ address, size }: IpNetwork): bigint => address.bits + size;

function fromInt(version: IpVersion): Builtin<SaltContext> {
  return builtin('value', (_, value) => {
    const bits = BigInt(toInt(value));
    if (bits >> BigInt(widthOf(version)) !== 0n)
      throw valueError(say`the number is no IPv${version} address`);
    return String(new IpAddress(version, bits));
  });
}

/** A negative index counts from the end. */
function positionIn(count: bigint, index: Value): bigint {
  const given = BigInt(toInt(index));
  if (given >= count || given < -count) throw pyError('IndexError', say`the index lies outside the network`);
  return given < 0n ? given + count : given;
}

function subnets(network: IpNetwork, length: Value, index: Value): Value {
  const prefix = Number(toInt(length));
  if (prefix < network.prefix || prefix > widthOf(network.address.version))
    throw valueError(say`the prefix is out of range for the network`);
  const count = 1n << BigInt(prefix - network.prefix);
  if (index === null) return int(count);
  return String(new IpNetwork(network.at(positionIn(count, index) * (network.size / count)), prefix));
}

function supernet({ address, prefix }: IpNetwork): IpNetwork {
  return new IpNetwork(new IpNetwork(address, prefix - 1).at(0n), prefix - 1);
}

/** The fewest networks that cover `sorted`. */
function collapsed(sorted: readonly IpNetwork[]): IpNetwork[] {
  const merged: IpNetwork[] = [];
  for (let network of sorted) {
    if (merged.at(-1)?.contains(network.address)) continue;
    while (
      merged.at(-1)?.prefix === network.prefix &&
      supernet(network).contains(merged[merged.length - 1].address)
    ) {
      merged.pop();
      network = supernet(network);
    }
    merged.push(network);
  }
  return merged;
}

function merge(items: Value, action: Value): Value {
  const networks = toList(items).map(networkOf);
  if (networks.length === 0) throw valueError(say`cidr_merge requires at least one address or network`);
  if (action !== 'merge' && action !== 'span')
    throw valueError(say`the action is neither 'merge' nor 'span'`);
  if (networks.some(({ address }) => address.version !== networks[0].address.version))
    throw typeError(say`cidr_merge cannot mix IPv4 and IPv6`);
  const merged = collapsed(
    networks.sort((a, b) => Number(a.address.bits - b.address.bits) || a.prefix - b.prefix),
  );
  if (action === 'merge') return merged.map(String);
  let [span] = merged;
  while (endOf(span) < endOf(merged[merged.length - 1])) span = supernet(span);
  return String(span);
}

function slaac({ address }: IpNetwork, mac: Value): string {
  if (address.version !== 6) throw valueError(say`slaac requires an IPv6 network`);
  const spaced = str(mac).replace(/[:.-]/g, '');
  if (!/^\s*([\da-f]{2}\s*){6}$/i.test(spaced)) throw valueError(say`the value is not a MAC address`);
  const hex = spaced.replace(/\s/g, '');
  const identifier = BigInt(`0x${hex.slice(0, 6)}fffe${hex.slice(6)}`) ^ (2n << 56n);
  return String(new IpAddress(6, address.bits | identifier));
}

export const ADDRESS_FILTERS: Builtins<SaltContext> = {
  // 24 | cidr_to_ipv4_netmask -> '255.255.255.0'
  cidr_to_ipv4_netmask: builtin('cidr_bits', (_, bits) => {
    const prefix = Number(attempt(() => toInt(bits), 'ValueError') ?? 0);
    return prefix < 1 || prefix > 32 ? '' : String(new IpNetwork(new IpAddress(4, 0n), prefix).netmask);
  }),
  // '10.0.0.1' | ip_to_int -> 167772161
  ip_to_int: builtin('addr', (_, address) => int(ipAddress(str(address)).bits)),
  // 167772161 | int_to_ipv4 -> '10.0.0.1'
  int_to_ipv4: fromInt(4),
  // 1 | int_to_ipv6 -> '::1'
  int_to_ipv6: fromInt(6),
  // '10.0.0.0/24' | nth_host(-2) -> '10.0.0.254'
  nth_host: builtin('value, nth', (_, value, nth) => {
    const network = networkOf(value);
    return String(network.at(positionIn(network.size, nth)));
  }),
  // '10.0.0.0/16' | network_subnets(24, 3) -> '10.0.3.0/24'; without an index, their number
  network_subnets: builtin('value, prefix, index?', (_, value, prefix, index = null) =>
    subnets(networkOf(value), prefix, index),
  ),
  // ['10.0.0.0/25', '10.0.0.128/25'] | cidr_merge -> ['10.0.0.0/24']
  cidr_merge: builtin('value, action?', (_, value, action = 'merge') => merge(value, action)),
  // '2001:db8::/64' | slaac('52:54:00:12:34:56') -> '2001:db8::5054:ff:fe12:3456'
  slaac: builtin('value, mac', (_, value, mac) => slaac(networkOf(value), mac)),
};
