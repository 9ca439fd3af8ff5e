import { ipAddress, ipNetwork, parseNetwork } from '../../python/library/ipaddress.js';
import { isLoopback, isPrivate } from '../../python/library/ipaddress-ranges.js';
import { str } from '../../python/operations/print.js';
import { type Builtins, builtin } from '../../python/values/builtin.js';
import { Dict } from '../../python/values/dict.js';
import { itemsOf, Unknown } from '../../python/values/types.js';
import type { Minion } from '../context/minion.js';

export const NETWORK_FUNCTIONS: Builtins<Minion> = {
  'network.calc_net': builtin('ip_addr, netmask?', (_, address, netmask = null) =>
    String(ipNetwork(netmask === null ? address : `${str(address)}/${str(netmask)}`, false)),
  ),
  'network.convert_cidr': builtin('cidr', (_, cidr) => {
    const network = ipNetwork(cidr, false);
    return Dict.of({
      network: String(network.address),
      netmask: String(network.netmask),
      broadcast: String(network.at(network.size - 1n)),
    });
  }),
  'network.ip_in_subnet': builtin('ip_addr, cidr', (minion, addresses, cidr) => {
    const given = itemsOf(addresses) ?? [addresses];
    const unknown = [cidr, ...given].find((value) => value instanceof Unknown);
    if (unknown) return unknown;
    const network = parseNetwork(cidr);
    if (!network) return false;
    // None stands for the addresses of the minion's own interfaces.
    if (addresses === null) return minion.ask('network.ip_in_subnet', [addresses, cidr]);
    return given.some((address) => network.contains(ipAddress(address)));
  }),
  'network.is_loopback': builtin('ip_addr', (_, address) => isLoopback(ipAddress(address))),
  'network.is_private': builtin('ip_addr', (_, address) => isPrivate(ipAddress(address))),
};
