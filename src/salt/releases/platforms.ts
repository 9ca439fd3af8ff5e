/**
 * The grains that follow from the operating system alone, for a 64-bit x86 minion.
 * Names, addresses and hardware differ by machine, so they are left to the request's `grains`.
 */

import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Tuple } from '../../semantics/values/types.js';
import { type Release, SALT_3007 } from './release.js';

type Grains = Record<string, Value>;

const UNIX: Grains = { shell: '/bin/sh', username: 'root', uid: 0, gid: 0 };

/** What `_osrelease_data` in Salt's core grains derives. `finger` is the name that it puts in `osfinger`. */
function release(finger: string, osrelease: string): Grains {
  const parts = osrelease.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part));
  return {
    osrelease,
    osrelease_info: new Tuple(parts),
    osmajorrelease: parts[0],
    osfinger: `${finger}-${finger === 'Ubuntu' ? osrelease : parts[0]}`,
  };
}

function linux(systemd: number, osarch = 'x86_64'): Grains {
  return {
    ...UNIX,
    kernel: 'Linux',
    cpuarch: 'x86_64',
    osarch,
    init: 'systemd',
    systemd: Dict.of({ version: String(systemd) }),
    ps: 'ps -efHww',
    groupname: 'root',
    saltpath: '/opt/saltstack/salt/lib/python3.10/site-packages/salt',
    pythonexecutable: '/opt/saltstack/salt/bin/python3.10',
  };
}

function lsb(id: string, version: string, codename: string): Grains {
  return { lsb_distrib_id: id, lsb_distrib_release: version, lsb_distrib_codename: codename };
}

function named(os: string, family: string, osfullname: string, oscodename: string): Grains {
  return { os, os_family: family, osfullname, oscodename };
}

function debian(version: string, codename: string, systemd: number): Grains {
  return {
    ...named('Debian', 'Debian', 'Debian GNU/Linux', codename),
    ...release('Debian', version),
    ...lsb('Debian GNU/Linux', version, codename),
    ...linux(systemd, 'amd64'),
  };
}

function ubuntu(version: string, codename: string, systemd: number): Grains {
  return {
    ...named('Ubuntu', 'Debian', 'Ubuntu', codename),
    ...release('Ubuntu', version),
    ...lsb('Ubuntu', version, codename),
    lsb_distrib_description: `Ubuntu ${version} LTS`,
    ...linux(systemd, 'amd64'),
  };
}

/** From the `NAME` and `VERSION_ID` of its os-release file. With no codename there, Salt takes `PRETTY_NAME`. */
function distribution(os: string, family: string, name: string, version: string, codename: string): Grains {
  return { ...named(os, family, name, codename), ...release(name, version), ...lsb(name, version, codename) };
}

function redHat(
  os: string,
  name: string,
  version: string,
  systemd: number,
  codename = `${name} ${version}`,
): Grains {
  return { ...distribution(os, 'RedHat', name, version, codename), ...linux(systemd) };
}

/** Salt does not know OpenRC. */
function withOpenrc(grains: Grains): Grains {
  const { systemd: _, ...rest } = linux(0);
  return { ...grains, ...rest, init: 'unknown' };
}

/** macOS has no `oscodename`. */
function macos(version: string, osbuild: string, kernelrelease: string): Grains {
  return {
    os: 'MacOS',
    os_family: 'MacOS',
    osfullname: `macOS ${version}`,
    ...release(`macOS ${version}`, version),
    osbuild,
    ...UNIX,
    kernel: 'Darwin',
    kernelrelease,
    cpuarch: 'x86_64',
    osarch: 'x86_64',
    init: 'launchd',
    ps: 'ps auxwww',
    groupname: 'wheel',
  };
}

function opensuse(edition: 'Leap' | 'Tumbleweed', version: string, systemd: number): Grains {
  const product = `openSUSE ${edition}`;
  const [fullname, codename] = edition === 'Leap' ? [edition, `${product} ${version}`] : [product, product];
  return {
    ...named('SUSE', 'Suse', fullname, codename),
    ...release(fullname, version),
    ...lsb(product, version, codename),
    ...linux(systemd),
  };
}

function freebsd(version: string): Grains {
  return {
    os: 'FreeBSD',
    os_family: 'FreeBSD',
    osfullname: 'FreeBSD',
    ...release('FreeBSD', version),
    ...UNIX,
    kernel: 'FreeBSD',
    kernelrelease: `${version}-RELEASE`,
    cpuarch: 'amd64',
    osarch: 'amd64',
    ps: 'ps auxwww',
    groupname: 'wheel',
  };
}

/** Windows has no `oscodename`, `osarch` or `osmajorrelease`. */
function windows(product: string, osrelease: string, build: number): Grains {
  const osversion = `10.0.${build}`;
  return {
    os: 'Windows',
    os_family: 'Windows',
    osfullname: `Microsoft Windows ${product}`,
    osrelease,
    osrelease_info: new Tuple([
      Number.parseInt(osrelease, 10),
      ...(osrelease.endsWith('Server') ? [''] : []),
    ]),
    osfinger: `Windows-${osrelease}`,
    osversion,
    osmanufacturer: 'Microsoft Corporation',
    kernel: 'Windows',
    kernelrelease: osversion,
    kernelversion: osversion,
    cpuarch: 'AMD64',
    init: 'Windows',
    ps: 'tasklist.exe',
    shell: 'C:\\Windows\\system32\\cmd.exe',
  };
}

function fedora(version: number, systemd: number): Grains {
  return redHat('Fedora', version < 35 ? 'Fedora' : 'Fedora Linux', String(version), systemd, '');
}

/** Salt takes its `osrelease` from /etc/centos-release, and drops `lsb_distrib_release`. */
function centosLinux(version: string, systemd: number, codename: string): Grains {
  const { lsb_distrib_release: _, ...grains } = redHat('CentOS', 'CentOS Linux', version, systemd, codename);
  return grains;
}

const GENTOO = distribution('Gentoo', 'Gentoo', 'Gentoo', '2.18', 'Gentoo Linux');

const CURRENT = {
  'debian-11': debian('11', 'bullseye', 247),
  'debian-12': debian('12', 'bookworm', 252),
  'debian-13': debian('13', 'trixie', 257),
  'ubuntu-20.04': ubuntu('20.04', 'focal', 245),
  'ubuntu-22.04': ubuntu('22.04', 'jammy', 249),
  'ubuntu-24.04': ubuntu('24.04', 'noble', 255),
  'rocky-8': redHat('Rocky', 'Rocky Linux', '8.10', 239, 'Green Obsidian'),
  'rocky-9': redHat('Rocky', 'Rocky Linux', '9.6', 252, 'Blue Onyx'),
  'rocky-10': redHat('Rocky', 'Rocky Linux', '10.0', 257, 'Red Quartz'),
  'almalinux-8': redHat('AlmaLinux', 'AlmaLinux', '8.10', 239, 'Cerulean Leopard'),
  'almalinux-9': redHat('AlmaLinux', 'AlmaLinux', '9.6', 252, 'Sage Margay'),
  'oraclelinux-8': redHat('OEL', 'Oracle Linux Server', '8.9', 239),
  'oraclelinux-9': redHat('OEL', 'Oracle Linux Server', '9.5', 252),
  'centos-stream-9': redHat('CentOS Stream', 'CentOS Stream', '9', 252),
  'fedora-42': fedora(42, 257),
  'opensuse-leap-15': opensuse('Leap', '15.6', 254),
  'opensuse-leap-16': opensuse('Leap', '16.0', 257),
  'opensuse-tumbleweed': opensuse('Tumbleweed', '20251001', 257),
  'amazonlinux-2': redHat('Amazon', 'Amazon Linux', '2', 219),
  'amazonlinux-2023': redHat('Amazon', 'Amazon Linux', '2023', 252),
  // As its container image, which has a date for a version.
  arch: { ...distribution('Arch', 'Arch', 'Arch Linux', '20251001.0.0', 'Arch Linux'), ...linux(257) },
  gentoo: withOpenrc(GENTOO),
  'alpine-3': withOpenrc(distribution('Alpine', 'Alpine', 'Alpine Linux', '3.22.1', 'Alpine Linux v3.22')),
  'macos-15': macos('15.0', '24A335', '24.0.0'),
  'freebsd-14': freebsd('14.3'),
  'freebsd-15': freebsd('15.0'),
  'windows-11': windows('11 Pro', '11', 26100),
  'windows-2022': windows('Server 2022 Standard', '2022Server', 20348),
  'windows-2025': windows('Server 2025 Standard', '2025Server', 26100),
};

/** Those that the test matrices of public formulas name besides. Most are past their end of life. */
const FURTHER = {
  'debian-9': debian('9', 'stretch', 232),
  'debian-10': debian('10', 'buster', 241),
  'ubuntu-16.04': ubuntu('16.04', 'xenial', 229),
  'ubuntu-18.04': ubuntu('18.04', 'bionic', 237),
  'centos-7': centosLinux('7.9.2009', 219, 'CentOS Linux 7 (Core)'),
  'centos-8': centosLinux('8.5.2111', 239, 'CentOS Linux 8'),
  'centos-stream-8': redHat('CentOS Stream', 'CentOS Stream', '8', 239),
  'oraclelinux-7': redHat('OEL', 'Oracle Linux Server', '7.9', 219),
  'fedora-32': fedora(32, 245),
  'fedora-33': fedora(33, 246),
  'fedora-34': fedora(34, 248),
  'fedora-35': fedora(35, 249),
  'fedora-36': fedora(36, 250),
  'fedora-40': fedora(40, 255),
  'fedora-41': fedora(41, 256),
  'opensuse-leap-15.2': opensuse('Leap', '15.2', 234),
  'opensuse-leap-15.3': opensuse('Leap', '15.3', 246),
  'opensuse-leap-15.5': opensuse('Leap', '15.5', 249),
  'gentoo-systemd': { ...GENTOO, ...linux(257) },
};

const PLATFORMS = new Map(
  Object.entries({ ...CURRENT, ...FURTHER }).map(([name, grains]) => [name, Dict.of(grains)]),
);

export const PLATFORM_NAMES: readonly string[] = [...PLATFORMS.keys()];

/** Those that a tree's signs are taken to point to. */
export const CURRENT_PLATFORMS: readonly string[] = Object.keys(CURRENT);

/** That of a minion of which nothing else is known. */
export const USUAL_PLATFORM = 'debian-12';

/** `preferred`, unless `grains` name another system. */
export function fittingPlatform(grains: Value | undefined, preferred = USUAL_PLATFORM): string {
  const given = grains instanceof Dict ? grains : new Dict();
  const names = [preferred, USUAL_PLATFORM, ...PLATFORM_NAMES];
  // From the widest to the most exact. A value that no platform has is passed over.
  return ['kernel', 'os_family', 'os', 'osmajorrelease', 'oscodename'].reduce((left, grain) => {
    const fitting = left.filter(
      (name) => given.has(grain) && PLATFORMS.get(name)?.get(grain) === given.get(grain),
    );
    return fitting.length > 0 ? fitting : left;
  }, names)[0];
}

/** A copy that the request may change. */
export function platformGrains(name: string, salt: Release = SALT_3007): Dict | undefined {
  return PLATFORMS.get(name)
    ?.copy((value) => deepCopy(value))
    .update(deepCopy(salt.grains));
}

/** One grain of the system, which the caller must not change. */
export function platformGrain(name: string, grain: string): Value | undefined {
  return PLATFORMS.get(name)?.get(grain);
}

/** Whether the system decides on this grain, so that a platform which lacks it really does. */
export function isPlatformGrain(name: string): boolean {
  return [...PLATFORMS.values()].some((grains) => grains.has(name));
}
