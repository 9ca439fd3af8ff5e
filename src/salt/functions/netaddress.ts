/** Salt's `netaddress`. Its library takes further spellings, which differ by version, so those need an answer. */
import { checkSize, spend } from '../../base/limits.js';
import { IpAddress, type IpNetwork, parseInterface } from '../../semantics/library/ipaddress.js';
import { type Builtin, builtin } from '../../semantics/values/builtin.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { CANNOT_TELL, orAsk } from './or-ask.js';

function onNetwork(run: (network: IpNetwork) => Value): Builtin<unknown> {
  return builtin('cidr', (_, cidr) => {
    const text = textOf(cidr);
    const network = text !== undefined && !text.includes('%') && parseInterface(text);
    // The library writes an IPv6 address that starts with 96 zeros in the dotted form.
    const isDotted = network && network.address.version === 6 && network.at(0n).bits >> 32n === 0n;
    return network && !isDotted ? run(network) : CANNOT_TELL;
  });
}

function everyAddress(network: IpNetwork): IpAddress[] {
  const size = Number(network.size);
  checkSize(size * 16);
  spend(size * 16);
  return Array.from({ length: size }, (_, offset) => network.at(BigInt(offset)));
}

export const NETADDRESS_FUNCTIONS = orAsk({
  // netaddress.list_cidr_ips('192.0.2.0/31') -> ['192.0.2.0', '192.0.2.1']
  'netaddress.list_cidr_ips': onNetwork((network) => everyAddress(network).map(String)),
  // netaddress.list_cidr_ips_ipv6('192.0.2.1/32') -> ['::ffff:192.0.2.1']
  'netaddress.list_cidr_ips_ipv6': onNetwork((network) =>
    everyAddress(network).map(({ version, bits }) =>
      String(new IpAddress(6, version === 4 ? (0xffffn << 32n) + bits : bits)),
    ),
  ),
  // netaddress.cidr_netmask('192.0.2.0/24') -> '255.255.255.0'
  'netaddress.cidr_netmask': onNetwork((network) => String(network.netmask)),
  // netaddress.cidr_broadcast('192.0.2.0/24') -> '192.0.2.255'
  'netaddress.cidr_broadcast': onNetwork((network) => {
    if (network.size > 2n) return String(network.at(network.size - 1n));
    return network.address.version === 4 ? 'None' : CANNOT_TELL;
  }),
});
