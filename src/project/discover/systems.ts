/** The words by which trees name the systems that we have platforms for. */
import { CURRENT_PLATFORMS, PLATFORM_NAMES, platformGrain } from '../../salt/releases/platforms.js';
import { str } from '../../semantics/operations/print.js';

export interface System {
  /** Its usual platform. */
  readonly platform: string;
  /** Whether the word may as well mean its whole `os_family`. */
  readonly isFamily?: boolean;
  /** Whether the word names that very release. */
  readonly isRelease?: boolean;
}

const USUAL: readonly [words: string, platform: string, isFamily?: boolean][] = [
  ['debian raspbian', 'debian-12', true],
  ['ubuntu', 'ubuntu-24.04'],
  ['redhat rhel', 'rocky-9', true],
  ['rocky rockylinux', 'rocky-9'],
  ['almalinux alma', 'almalinux-9'],
  ['oel oracle oraclelinux', 'oraclelinux-9'],
  ['centos', 'centos-stream-9'],
  ['fedora', 'fedora-42'],
  ['amazon amazonlinux', 'amazonlinux-2023'],
  ['suse opensuse', 'opensuse-leap-15', true],
  ['leap sles', 'opensuse-leap-15'],
  ['tumbleweed tmbl', 'opensuse-tumbleweed'],
  ['arch archlinux manjaro', 'arch'],
  ['gentoo', 'gentoo'],
  ['alpine', 'alpine-3'],
  ['freebsd', 'freebsd-14'],
  ['macos darwin', 'macos-15'],
  ['windows', 'windows-2022'],
];

/** The codenames of past releases, with the nearest current one. */
const OLD_CODENAMES = { 'ubuntu-20.04': 'trusty xenial bionic', 'debian-11': 'wheezy jessie stretch buster' };

let known: Map<string, System> | undefined;

/** By a word in lower case. */
export function systemsByWord(): ReadonlyMap<string, System> {
  if (known) return known;
  known = new Map();
  for (const [words, platform, isFamily] of USUAL)
    for (const word of words.split(' ')) known.set(word, { platform, isFamily });
  for (const [platform, words] of Object.entries(OLD_CODENAMES))
    for (const word of words.split(' ')) known.set(word, { platform });
  for (const platform of CURRENT_PLATFORMS.filter((name) => /^(debian|ubuntu)-/.test(name)))
    known.set(grainOf(platform, 'oscodename'), { platform, isRelease: true });
  return known;
}

type Telling = 'os' | 'os_family' | 'oscodename' | 'osrelease' | 'kernel';

export function grainOf(platform: string, grain: Telling): string {
  return str(platformGrain(platform, grain) ?? '');
}

/** For a name such as `ubuntu-2204-master-py3` or `CentOS`. */
export function systemOf(name: string): System | undefined {
  const words = name.toLowerCase().match(/[a-z]+/g) ?? [];
  // The last is the most exact, as in `opensuse-tmbl` and `ubuntu-jammy`.
  const system = words.flatMap((word) => systemsByWord().get(word) ?? []).at(-1);
  const digits = /\d[\d.]*/.exec(name)?.[0].replaceAll('.', '');
  if (!system || system.isRelease || digits === undefined) return system;
  const line = system.platform.replace(/[\d.]+$/, '');
  const versionOf = (platform: string): string => platform.slice(line.length).replace('.', '');
  // Leap 15.6 is written 156.
  const platform = CURRENT_PLATFORMS.findLast(
    (one) => one.startsWith(line) && /^\d+$/.test(versionOf(one)) && digits.startsWith(versionOf(one)),
  );
  return platform ? { platform, isRelease: true } : system;
}

/** The words that name one system and no other, with the start of its platforms' names. The first that fits counts. */
const LINES: readonly [RegExp, string][] = [
  [/centos-?stream/, 'centos-stream'],
  [/rocky/, 'rocky'],
  [/alma/, 'almalinux'],
  [/oracle|\boel/, 'oraclelinux'],
  [/amazon|amzn/, 'amazonlinux'],
  [/tumbleweed|tmbl/, 'opensuse-tumbleweed'],
  [/opensuse|leap/, 'opensuse-leap'],
  [/gentoo.*systemd/, 'gentoo-systemd'],
  [/\barch(linux)?\b/, 'arch'],
  ...['debian', 'ubuntu', 'centos', 'fedora', 'gentoo', 'alpine', 'freebsd', 'macos', 'windows'].map(
    (word): [RegExp, string] => [new RegExp(word), word],
  ),
];

/** The platform that is the very system and release in a name such as `ubuntu-2204` or `debian-buster`, and never a near one. */
export function exactPlatform(given: string): string | undefined {
  const name = given.toLowerCase();
  const [words, line] = LINES.find(([pattern]) => pattern.test(name)) ?? [];
  if (!words || !line) return undefined;
  // A rolling system has no releases.
  if (PLATFORM_NAMES.includes(line)) return line;
  const rest = name.slice(name.search(words));
  const digits = /^[a-z/:_-]*(\d[\d.]*)/.exec(rest)?.[1].replaceAll('.', '');
  return PLATFORM_NAMES.find((platform) => {
    if (platform.replace(/-[\d.]+$/, '') !== line) return false;
    const versions = [platform.slice(line.length + 1), grainOf(platform, 'osrelease')];
    const isNamed = versions.some((version) => version.replaceAll('.', '') === digits);
    return isNamed || rest.match(/[a-z]+/g)?.includes(grainOf(platform, 'oscodename'));
  });
}
