import { checkSize, spend } from '../../../../base/limits.js';
import { say } from '../../../../base/message.js';
import { requireText } from '../../../../jinja/arguments.js';
import {
  type IpAddress,
  IpNetwork,
  type IpVersion,
  ipAddress,
  ipNetwork,
  parseAddress,
  parseInterface,
} from '../../../../semantics/library/ipaddress.js';
import * as ranges from '../../../../semantics/library/ipaddress-ranges.js';
import { equals } from '../../../../semantics/operations/compare.js';
import { toInt } from '../../../../semantics/operations/convert.js';
import { toList } from '../../../../semantics/operations/iterate.js';
import { str } from '../../../../semantics/operations/print.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import { codePoints, split, strip } from '../../../../semantics/text/strings.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { Dict } from '../../../../semantics/values/dict.js';
import { valueError } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { Bytes, int, itemsOf, PyIterator, textOf, Unknown } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';
import { wrongType } from '../../../data/arguments.js';

type Entry = IpAddress | IpNetwork;

const BOTH: readonly IpVersion[] = [4, 6];

function addressOf(entry: Entry): IpAddress {
  return entry instanceof IpNetwork ? entry.address : entry;
}

/** For an address with a prefix, Python asks more of these than that the address lies in the range. */
function isLoopback(entry: Entry): boolean {
  const address = addressOf(entry);
  const isSingle = !(entry instanceof IpNetwork) || address.version === 4;
  return (
    ranges.isLoopback(address) &&
    (isSingle || [0n, entry.size - 1n].every((at) => ranges.isLoopback(entry.at(at))))
  );
}

function isUnspecified(entry: Entry): boolean {
  if (entry instanceof IpNetwork) return entry.prefix === 128 && entry.address.bits === 0n;
  return ranges.isUnspecified(entry);
}

/** An option that Salt doesn't know excludes nothing. */
function fits(entry: Entry, option: string): boolean {
  const address = addressOf(entry);
  switch (option) {
    case 'global':
    case 'public':
      return !ranges.isPrivate(address);
    case 'private':
      return ranges.isPrivate(address);
    case 'link-local':
    case 'link_local':
    case 'linklocal':
    case 'll':
      return ranges.isLinkLocal(address);
    case 'site-local':
    case 'site_local':
    case 'sl':
      return ranges.isSiteLocal(address);
    case 'loopback':
    case 'lo':
      return isLoopback(entry);
    case 'multicast':
      return ranges.isMulticast(address);
    case 'reserved':
      return ranges.isReserved(address);
    case 'unspecified':
      return isUnspecified(entry);
    default:
      return true;
  }
}

/** The normal spelling of an address, with its prefix if it has one, provided that it is of the kind wanted. */
function spelling(value: Value, versions: readonly IpVersion[], options: Value = null): string | null {
  spend(1);
  const entry = parseAddress(value) ?? parseInterface(value);
  if (!entry || !versions.includes(addressOf(entry).version)) return null;
  const wanted = truthy(options) ? split(requireText(options, say`the options`), ',') : [];
  return wanted.every((option) => fits(entry, strip(option))) ? String(entry) : null;
}

/** One address, or those of a list with IPv4 first. As in Salt, the pass for IPv4 uses up a generator. */
function select(value: Value, versions: readonly IpVersion[], options?: Value): string | string[] | null {
  if (textOf(value) !== undefined || value instanceof Bytes) return spelling(value, versions, options);
  if (!itemsOf(value) && !(value instanceof PyIterator && value.typeName === 'generator')) return null;
  return versions.flatMap((version) =>
    toList(value).flatMap((item) => spelling(item, [version], options) ?? []),
  );
}

function isOf(versions: readonly IpVersion[]): Builtin<SaltContext> {
  return builtin('ip_addr, options?', (_, value, options) => spelling(value, versions, options) !== null);
}

function selectOf(versions: readonly IpVersion[]): Builtin<SaltContext> {
  return builtin('value, options?', (_, value, options) => select(value, versions, options));
}

function forSelected(convert: (entry: string) => Value): Builtin<SaltContext> {
  return builtin('value, options?, version?', (_, value, options, version = null) => {
    const selected = select(
      value,
      truthy(version) ? BOTH.filter((known) => equals(version, known)) : BOTH,
      options,
    );
    if (typeof selected === 'string') return convert(selected);
    return selected?.length ? selected.map(convert) : null;
  });
}

function hosts(entry: string): string[] {
  const network = ipNetwork(entry, false);
  const { size, address } = network;
  if (size === 1n) return [String(address)];
  // The network's own address is no host, nor is IPv4's broadcast address, except on a link of two.
  const first = size === 2n ? 0 : 1;
  const length = Number(size) - first * (address.version === 4 ? 2 : 1);
  checkSize(length * String(address).length);
  return Array.from({ length }, (_, index) => {
    spend(1);
    return String(network.at(BigInt(first + index)));
  });
}

function filterByNetworks(values: Value, names: Value): Value {
  if (names === null) return values;
  const networks = toList(names).map((name) => ipNetwork(name));
  // An address comes once for each network that holds it.
  const within = (addresses: Value): Value[] =>
    toList(addresses).flatMap((address) => {
      spend(networks.length);
      if (address instanceof Unknown) return [address];
      return networks.filter((network) => network.contains(ipAddress(address))).map(() => address);
    });
  if (values instanceof Dict) return new Dict().update(values).copy(within);
  if (!itemsOf(values) && textOf(values) === undefined)
    throw wrongType(values, say`the addresses`, say`a list or a dict`);
  return within(values);
}

function bracketed(value: Value): Value {
  return spelling(value, [6]) === null ? value : `[${ipAddress(str(value))}]`;
}

function macToBytes(value: Value): Bytes {
  const given = codePoints(requireText(value, say`the MAC address`));
  if (given.length !== 12 && given.length !== 17)
    throw valueError(say`a MAC address has 12 or 17 characters`);
  const digits = given.length === 12 ? given : given.filter((character) => character !== given[2]);
  const octets = [0, 2, 4, 6, 8, 10].map((at) => Number(toInt(digits.slice(at, at + 2).join(''), 16)));
  if (octets.some((octet) => octet < 0)) throw valueError(say`a MAC address has no negative parts`);
  return new Bytes(Buffer.from(octets));
}

export const NETWORK_FILTERS: Builtins<SaltContext> = {
  // '10.0.0.1/8' | is_ip('private') -> True
  is_ip: isOf(BOTH),
  // '::1' | is_ipv4 -> False
  is_ipv4: isOf([4]),
  // '::1' | is_ipv6 -> True
  is_ipv6: isOf([6]),
  // ['::1', 'web', '10.0.0.1'] | ipaddr -> ['10.0.0.1', '::1']
  ipaddr: selectOf(BOTH),
  // ['::1', '10.0.0.1'] | ipv4 -> ['10.0.0.1']
  ipv4: selectOf([4]),
  // ['0::1', '10.0.0.1'] | ipv6 -> ['::1']
  ipv6: selectOf([6]),
  // '10.0.0.1' | ip_host -> '10.0.0.1/32'
  ip_host: forSelected((entry) => String(parseInterface(entry))),
  // '10.0.0.0/30' | network_hosts -> ['10.0.0.1', '10.0.0.2']
  network_hosts: forSelected(hosts),
  // '10.0.0.0/24' | network_size -> 256
  network_size: forSelected((entry) => int(ipNetwork(entry, false).size)),
  // ['10.0.0.1', '192.0.2.1'] | filter_by_networks(['10.0.0.0/8']) -> ['10.0.0.1']
  filter_by_networks: builtin('values, networks', (_, values, networks) =>
    filterByNetworks(values, networks),
  ),
  // ['::1', 'web'] | ipwrap -> ['[::1]', 'web']
  ipwrap: builtin('data', (_, data) => itemsOf(data)?.map(bracketed) ?? bracketed(data)),
  // '00:11:22:33:44:55' | mac_str_to_bytes -> b'\x00\x11"3DU'
  mac_str_to_bytes: builtin('mac_str', (_, value) => macToBytes(value)),
};
