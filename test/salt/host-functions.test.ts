/** The functions that follow from grains or are pure. Expected values are Salt 3007's, with dpkg, librpm and netaddr. */
import { expect, test } from 'vitest';
import { ask } from '../site.js';

const REAL = {
  localhost: 'web1',
  fqdn: 'web1.example.com',
  ip4_interfaces: {
    lo: ['127.0.0.1'],
    eth0: ['10.0.0.20', '10.0.0.3'],
    eth1: ['8.8.4.4', '10.0.0.3'],
    tun0: [],
  },
  ip6_interfaces: { lo: ['::1'], eth0: ['fe80::5', '2001:db8::5'] },
  hwaddr_interfaces: { eth0: '00:00:5e:00:53:07' },
};

const call = (source, fields) =>
  ask('render', { source: `{{ salt.${source} }}`, renderer: 'jinja', ...fields });

test.each([
  ['network.ip_addrs()', "['8.8.4.4', '10.0.0.3', '10.0.0.20']"],
  ["network.ip_addrs('lo, eth1', True)", "['8.8.4.4', '10.0.0.3', '127.0.0.1']"],
  ["network.ipaddrs(['eth*'], type='public')", "['8.8.4.4']"],
  ["network.ip_addrs(cidr='10.0.0.0/8', type='public')", "['10.0.0.3', '10.0.0.20']"],
  ["network.ip_addrs(cidr='10.0.0.1/8')", '[]'],
  ['network.ip_addrs6()', "['2001:db8::5', 'fe80::5']"],
  ["network.in_subnet('fe80::/10'), salt.network.in_subnet('127.0.0.0/8')", '(True, False)'],
  ["network.interface_ip('eth0'), salt.network.interface_ip('tun0')", "('10.0.0.20', '')"],
  ["network.hw_addr('eth0')", '00:00:5e:00:53:07'],
  ['network.get_hostname(), salt.network.get_fqdn()', "('web1', 'web1.example.com')"],
  [
    "network.reverse_ip('10.0.0.1'), salt.network.iphexval('10.0.0.1')",
    "('1.0.0.10.in-addr.arpa', '0A000001')",
  ],
  ["netaddress.list_cidr_ips_ipv6('192.0.2.0/31')", "['::ffff:192.0.2.0', '::ffff:192.0.2.1']"],
  ["netaddress.list_cidr_ips('192.0.2.5/31')", "['192.0.2.4', '192.0.2.5']"],
  ["netaddress.cidr_netmask('192.0.2.5/30')", '255.255.255.252'],
  ["netaddress.cidr_broadcast('192.0.2.5/30')", '192.0.2.7'],
  ["netaddress.cidr_broadcast('192.0.2.0/31')", 'None'],
])('%s', (source, expected) => {
  expect(call(source, { grains: REAL }).text).toBe(expected);
});

test.each([
  ['debian-12', "'1.2~rc1', '1.2'", '-1'],
  ['debian-12', "'1:0.9', '1.10-3'", '1'],
  ['debian-12', "'1:0.9', '1.10-3', ignore_epoch=True", '-1'],
  ['debian-12', "'1.0a', '1.0+'", '-1'],
  ['debian-12', "'1.01-0', 1.1", '0'],
  ['debian-12', "'', '0'", '-1'],
  ['rocky-9', "'1.0-2', '1.0'", '0'],
  ['rocky-9', "'1.0a', '1.0.1'", '-1'],
  ['opensuse-leap-15', "'1.10-1', '1.9-5'", '1'],
])('on %s, pkg.version_cmp(%s) is %s', (platform, args, expected) => {
  expect(call(`pkg.version_cmp(${args})`, { platform }).text).toBe(expected);
});

test.each([
  ['network.ip_addrs()', { platform: 'debian-12' }],
  ['network.get_fqdn()', { platform: 'debian-12' }],
  ["network.ip_addrs('eth0')", { grains: { ipv4: ['10.0.0.1'] } }],
  ["network.hw_addr('nope')", { grains: REAL }],
  ["netaddress.cidr_netmask('10/8')", {}],
  ["pkg.version_cmp('1', '2')", { platform: 'freebsd-14' }],
  ["pkg.version_cmp('v1', '2')", { platform: 'debian-12' }],
  ["pkg.version_cmp('1.0-2', '1.0.1-1')", { platform: 'rocky-9' }],
])('%s needs an answer with %j', (source, fields) => {
  expect(call(source, fields).code).toBe('needs_answer');
});

test('a call is asked for as it was written, and its answer is found', () => {
  const source = "network.ip_addrs(cidr='10.0.0.0/8')";
  const { needs } = call(source, {});
  expect(needs).toEqual([{ fun: 'network.ip_addrs', args: [], kwargs: { cidr: '10.0.0.0/8' } }]);
  expect(call(source, { answers: [{ ...needs[0], result: 7 }] }).text).toBe('7');
});

test('an unknown argument makes the result unknown', () => {
  const source = "network.ip_addrs(cidr=salt.cmd.run('x') ~ '/8')";
  expect(call(source, { grains: REAL, on_unanswered: 'unknown' }).text).toBe('<computed>');
});

test('a huge network is refused before it is listed', () => {
  expect(call("netaddress.list_cidr_ips('2001:db8::/32')", {}).code).toBe('limit');
});
