/** The functions of `network` that read the host, from the grains that Salt makes of the same facts. */
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { type IpAddress, parseAddress, parseNetwork } from '../../semantics/library/ipaddress.js';
import { isLoopback, isPrivate } from '../../semantics/library/ipaddress-ranges.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { Minion } from '../context/minion.js';
import { realGrain } from '../releases/stand-ins.js';
import { CANNOT_TELL, orAsk } from './or-ask.js';

function grain(minion: Minion, name: string): Value | undefined {
  minion.read('grains', [name]);
  return realGrain(minion.grains, name);
}

/** The addresses, as text, of the interfaces that `wanted` names by globs. Null stands for all. */
function listed(minion: Minion, version: 4 | 6, wanted: Value): readonly Value[] | undefined {
  const interfaces = grain(minion, `ip${version}_interfaces`);
  if (!(interfaces instanceof Dict))
    return wanted === null ? itemsOf(grain(minion, `ipv${version}`)) : undefined;
  const globs =
    itemsOf(wanted)?.map(str) ??
    str(wanted)
      .split(',')
      .map((glob) => glob.trim());
  return interfaces
    .entries()
    .filter(([name]) => wanted === null || globs.some((glob) => fnmatch(str(name), glob)))
    .flatMap(([, addresses]) => itemsOf(addresses) ?? [addresses]);
}

/** Each once, in the order of their numbers. Nothing if the grains do not say. */
function addressesOf(
  minion: Minion,
  version: 4 | 6,
  wanted: Value,
  loopback: Value,
): IpAddress[] | undefined {
  const parsed = listed(minion, version, wanted)?.map(parseAddress);
  if (!parsed?.every((address) => address !== undefined)) return undefined;
  return [...new Map(parsed.map((address) => [String(address), address])).values()]
    .filter((address) => truthy(loopback) || !isLoopback(address))
    .sort((a, b) => Number(a.bits - b.bits));
}

/** As in Salt's `in_subnet`, a network that cannot be read holds nothing. */
function within(cidr: Value): (address: IpAddress) => boolean {
  const network = parseNetwork(cidr);
  return (address) => network?.contains(address) ?? false;
}

const ipAddrs = builtin<Minion>(
  'interface?, include_loopback?, cidr?, type?',
  (minion, wanted = null, loopback = false, cidr = null, type = null) => {
    const ofType = (address: IpAddress): boolean => type !== (isPrivate(address) ? 'public' : 'private');
    const addresses = addressesOf(minion, 4, wanted, loopback);
    return addresses?.filter(truthy(cidr) ? within(cidr) : ofType).map(String) ?? CANNOT_TELL;
  },
);

const ipAddrs6 = builtin<Minion>(
  'interface?, include_loopback?, cidr?',
  (minion, wanted = null, loopback = false, cidr = null) => {
    const addresses = addressesOf(minion, 6, wanted, loopback);
    return (truthy(cidr) ? addresses?.filter(within(cidr)) : addresses)?.map(String) ?? CANNOT_TELL;
  },
);

/** One interface's entry in a grain. For a missing one, Salt's result lists the host's interfaces. */
function entryOf(minion: Minion, name: string, iface: Value): Value | undefined {
  const entries = grain(minion, name);
  return entries instanceof Dict ? entries.get(iface) : undefined;
}

const hwAddr = builtin<Minion>(
  'iface',
  (minion, iface) => textOf(entryOf(minion, 'hwaddr_interfaces', iface)) ?? CANNOT_TELL,
);

export const INTERFACE_FUNCTIONS = orAsk({
  // network.ip_addrs(cidr='10.0.0.0/8') -> ['10.0.0.5']
  'network.ip_addrs': ipAddrs,
  'network.ipaddrs': ipAddrs,
  // network.ip_addrs6('eth0') -> ['2001:db8::5', 'fe80::5']
  'network.ip_addrs6': ipAddrs6,
  'network.ipaddrs6': ipAddrs6,
  // network.in_subnet('10.0.0.0/8') -> True
  'network.in_subnet': builtin('cidr', (minion: Minion, cidr) => {
    const network = parseNetwork(cidr);
    if (!network) return false;
    return addressesOf(minion, network.address.version, null, false)?.some(within(cidr)) ?? CANNOT_TELL;
  }),
  // network.interface_ip('eth0') -> '10.0.0.5'
  'network.interface_ip': builtin('iface', (minion: Minion, iface) => {
    const addresses = itemsOf(entryOf(minion, 'ip4_interfaces', iface));
    return addresses ? (addresses[0] ?? '') : CANNOT_TELL;
  }),
  // network.hw_addr('eth0') -> '00:00:5e:00:53:01'
  'network.hw_addr': hwAddr,
  'network.hwaddr': hwAddr,
  // network.get_hostname() -> 'web1'
  'network.get_hostname': builtin('', (minion: Minion) => textOf(grain(minion, 'localhost')) ?? CANNOT_TELL),
  // network.get_fqdn() -> 'web1.example.com'
  'network.get_fqdn': builtin('', (minion: Minion) => {
    const fqdn = textOf(grain(minion, 'fqdn'));
    // The grain is the resolver's canonical name. Where that has no dot, Python looks on among the aliases.
    return fqdn?.includes('.') ? fqdn : CANNOT_TELL;
  }),
});
