import { unsupported } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { type IpAddress, IpNetwork, parseAddress } from '../../semantics/library/ipaddress.js';
import { invalid } from '../values/faults.js';
import { BOOL, STRING } from '../values/types.js';
import { stringList } from '../values/value.js';
import { type Functions, fixed, INT, type Parameter, STRING_LIST, TEXT, variadic, WHOLE } from './define.js';

const MOST_NEW_BITS = 32;

function widthOf({ version }: IpAddress): number {
  return version === 4 ? 32 : 128;
}

/** OpenTofu reads `010` as ten, as Go once did. */
function addressOf(text: string): IpAddress {
  const address = text.includes('%') ? undefined : parseAddress(text.replace(/(?<![\da-f])0+(?=\d)/gi, ''));
  if (!address) throw invalid(say`the string is not an IP address`);
  if (address.version === 6 && address.mapped)
    throw unsupported(say`an IPv4 address inside an IPv6 one is not supported`);
  return address;
}

function networkOf(text: string): IpNetwork {
  const [, host, length] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  const address = host === undefined ? undefined : addressOf(host);
  if (!address || Number(length) > widthOf(address))
    throw invalid(say`the string is not a prefix such as 10.0.0.0/8`);
  return new IpNetwork(new IpNetwork(address, Number(length)).at(0n), Number(length));
}

const NETWORK: Parameter<IpNetwork> = { type: STRING, read: (value) => networkOf(value as string) };

/** The first part of `network` that is `newBits` longer. */
function firstSubnet({ address, prefix }: IpNetwork, newBits: number): IpNetwork {
  if (prefix + newBits > widthOf(address)) throw invalid(say`the prefix would be longer than the address`);
  return new IpNetwork(address, prefix + newBits);
}

function cidrhost(network: IpNetwork, host: bigint): string {
  const offset = host < 0n ? host + network.size : host;
  if (offset < 0n || offset >= network.size)
    throw invalid(say`the prefix has no room for a host of that number`);
  return `${network.at(offset)}`;
}

function cidrsubnet(network: IpNetwork, newBits: number, number: bigint): string {
  if (newBits < 0 || number < 0n) throw unsupported(say`a negative number is not supported here`);
  const { size, prefix } = firstSubnet(network, newBits);
  if (number * size >= network.size)
    throw invalid(say`the new bits have no room for a subnet of that number`);
  return `${network.at(number * size)}/${prefix}`;
}

function cidrsubnets(lengths: number[], network: IpNetwork): string[] {
  let free = 0n;
  return lengths.map((newBits) => {
    if (newBits < 1 || newBits > MOST_NEW_BITS)
      throw invalid(say`each subnet must add from 1 to ${term(MOST_NEW_BITS)} bits`);
    const { size, prefix } = firstSubnet(network, newBits);
    const start = ((free + size - 1n) / size) * size;
    free = start + size;
    if (free > network.size) throw invalid(say`the prefix has no room for all the subnets`);
    // go-cidr steps back from the first address and forth again, and takes the wrap for an overflow.
    if (network.address.bits === 0n)
      throw invalid(say`a prefix that starts at the address zero cannot be divided`);
    return `${network.at(start)}/${prefix}`;
  });
}

function cidrcontains(network: IpNetwork, text: string): boolean {
  const inner = text.includes('/') ? networkOf(text) : undefined;
  const address = inner?.address ?? addressOf(text);
  if (address.version !== network.address.version) throw invalid(say`one address is IPv4 and the other IPv6`);
  return network.contains(address) && (!inner || inner.prefix >= network.prefix);
}

export const networkFunctions: Functions = {
  cidrcontains: fixed([NETWORK, TEXT], BOOL, cidrcontains),
  /** cidrhost("10.1.0.0/16", 258) is "10.1.1.2" */
  cidrhost: fixed([NETWORK, WHOLE], STRING, cidrhost),
  cidrnetmask: fixed([NETWORK], STRING, ({ address, netmask }) => {
    if (address.version === 6) throw invalid(say`an IPv6 prefix has no netmask`);
    return `${netmask}`;
  }),
  /** cidrsubnet("10.0.0.0/8", 8, 2) is "10.2.0.0/16" */
  cidrsubnet: fixed([NETWORK, INT, WHOLE], STRING, cidrsubnet),
  /** cidrsubnets("10.0.0.0/8", 8, 4) is ["10.0.0.0/16", "10.16.0.0/12"] */
  cidrsubnets: variadic([NETWORK], INT, STRING_LIST, (lengths, network) =>
    stringList(cidrsubnets(lengths, network)),
  ),
};
