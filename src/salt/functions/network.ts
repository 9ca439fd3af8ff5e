import { say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { ipAddress, ipNetwork, parseNetwork } from '../../semantics/library/ipaddress.js';
import { isLoopback, isPrivate } from '../../semantics/library/ipaddress-ranges.js';
import { toInt } from '../../semantics/operations/convert.js';
import { str } from '../../semantics/operations/print.js';
import { percentFormat } from '../../semantics/text/percent.js';
import { type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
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
  // network.iphexval('10.0.0.1') -> '0A000001'
  'network.iphexval': builtin('ip', (_, address) =>
    requireText(address, say`the address`)
      .split('.')
      .map((part) => percentFormat('%02X', toInt(part)))
      .join(''),
  ),
  // network.reverse_ip('192.0.2.1') -> '1.2.0.192.in-addr.arpa'
  'network.reverse_ip': builtin('ip_addr', (minion, given) => {
    const address = ipAddress(given);
    if (address.version === 4) return `${String(address).split('.').reverse().join('.')}.in-addr.arpa`;
    // What Python makes of these depends on its release.
    if (address.mapped || address.scope) return minion.ask('network.reverse_ip', [given]);
    return `${[...address.hex].reverse().join('.')}.ip6.arpa`;
  }),
  'network.is_loopback': builtin('ip_addr', (_, address) => isLoopback(ipAddress(address))),
  'network.is_private': builtin('ip_addr', (_, address) => isPrivate(ipAddress(address))),
};
