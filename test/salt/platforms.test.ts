import { expect, test } from 'vitest';
import { defaultOpts } from '../../src/salt/releases/default-opts.js';
import { PLATFORM_NAMES, platformGrains } from '../../src/salt/releases/platforms.js';
import { repr } from '../../src/semantics/operations/print.js';

test.each([
  ['debian-12', "['Debian', 'Debian', 'Debian-12', (12,), 12]"],
  ['ubuntu-24.04', "['Ubuntu', 'Debian', 'Ubuntu-24.04', (24, 4), 24]"],
  ['rocky-8', "['Rocky', 'RedHat', 'Rocky Linux-8', (8, 10), 8]"],
  ['opensuse-leap-15', "['SUSE', 'Suse', 'Leap-15', (15, 6), 15]"],
  ['amazonlinux-2023', "['Amazon', 'RedHat', 'Amazon Linux-2023', (2023,), 2023]"],
  ['almalinux-9', "['AlmaLinux', 'RedHat', 'AlmaLinux-9', (9, 6), 9]"],
  ['oraclelinux-9', "['OEL', 'RedHat', 'Oracle Linux Server-9', (9, 5), 9]"],
  ['centos-stream-9', "['CentOS Stream', 'RedHat', 'CentOS Stream-9', (9,), 9]"],
  ['fedora-42', "['Fedora', 'RedHat', 'Fedora Linux-42', (42,), 42]"],
  ['fedora-34', "['Fedora', 'RedHat', 'Fedora-34', (34,), 34]"],
  ['centos-7', "['CentOS', 'RedHat', 'CentOS Linux-7', (7, 9, 2009), 7]"],
  ['ubuntu-18.04', "['Ubuntu', 'Debian', 'Ubuntu-18.04', (18, 4), 18]"],
  ['opensuse-leap-15.3', "['SUSE', 'Suse', 'Leap-15', (15, 3), 15]"],
  ['gentoo', "['Gentoo', 'Gentoo', 'Gentoo-2', (2, 18), 2]"],
  ['alpine-3', "['Alpine', 'Alpine', 'Alpine Linux-3', (3, 22, 1), 3]"],
  ['macos-15', "['MacOS', 'MacOS', 'macOS 15.0-15', (15, 0), 15]"],
  ['freebsd-14', "['FreeBSD', 'FreeBSD', 'FreeBSD-14', (14, 3), 14]"],
  ['windows-2022', "['Windows', 'Windows', 'Windows-2022Server', (2022, ''), None]"],
])('%s has the grains that formulas choose by', (name, expected) => {
  const grains = platformGrains(name);
  const keys = ['os', 'os_family', 'osfinger', 'osrelease_info', 'osmajorrelease'];
  expect(repr(keys.map((key) => grains.get(key) ?? null))).toBe(expected);
});

test('a name that is not listed is no platform', () => {
  expect(PLATFORM_NAMES.filter((name) => platformGrains(name) === undefined)).toEqual([]);
  expect(platformGrains('constructor')).toBeUndefined();
});

test("one request's changes to its grains and options never reach the next", () => {
  platformGrains('debian-12').get('systemd').set('version', 'changed');
  defaultOpts().get('file_roots').get('base').push('changed');
  expect(repr([platformGrains('debian-12'), defaultOpts()])).not.toContain('changed');
});
