import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IpAddress, ipAddress, ipNetwork } from '../../src/semantics/library/ipaddress.js';

const groups = fc.array(fc.constantFrom(0n, 0n, 1n, 0xffffn, 0xdb8n), { minLength: 8, maxLength: 8 });
const addresses = fc.oneof(
  fc.bigInt(0n, 2n ** 32n - 1n).map((bits) => new IpAddress(4, bits)),
  groups.map(
    (parts) =>
      new IpAddress(
        6,
        parts.reduce((bits, part) => (bits << 16n) | part),
      ),
  ),
);

test('an address reads back from its text', () => {
  const property = fc.property(addresses, (address) => {
    expect(ipAddress(String(address))).toEqual(address);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a network holds its range and nothing beside it', () => {
  const property = fc.property(addresses, fc.nat(32), (address, prefix) => {
    const network = ipNetwork(`${address}/${prefix}`, false);
    const edges = [address, network.at(0n), network.at(network.size - 1n), network.at(network.size)];
    expect(edges.map((edge) => network.contains(edge))).toEqual([true, true, true, false]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('an error does not quote the value, which may be a secret', () => {
  expect(() => ipAddress('hunter2')).toThrow(/^the value is not an IPv4 or IPv6 address$/);
});
