/** The machine that Test Kitchen would start for an instance, as the fields of a request. */
import type { ProfileName } from '../../../salt/releases/profiles.js';
import { EXACT_RELEASES } from '../../../salt/releases/release.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { textOf } from '../../../semantics/values/types.js';
import { isFromErb, type Kitchen, type Provisioner } from '../../discover/kitchen.js';
import { exactPlatform, systemOf } from '../../discover/systems.js';

/** Its message says why an instance is skipped. */
export class CannotRun extends Error {}

export interface Machine {
  readonly platform: string;
  readonly fields: Dict;
  /** What was assumed of its release. */
  readonly notes?: readonly string[];
  /** Its release, if that is older than those that we reproduce. */
  readonly standsFor?: string;
}

interface Salt extends Pick<Machine, 'notes' | 'standsFor'> {
  /** Absent if nothing names a release, so that the project's own counts. */
  readonly profile?: ProfileName;
  readonly grains?: Dict;
}

const NEWEST = Math.max(...Object.keys(EXACT_RELEASES).map(Number));
const OLDEST: Salt = {
  profile: 'salt-3006',
  notes: ['a release before 3006 is rendered as 3006, with its own version grains'],
};

/**
 * What `master` meant on the day that a matrix was written: the release after the newest that its platforms name.
 * An old formula would otherwise fail on the states that have left Salt since.
 */
export function masterOf({ platforms }: Kitchen): number {
  const texts = platforms.map(({ name, driver }) => [name, ...imagesOf(driver)].join(' '));
  const named = texts.flatMap((text) => versionIn(text)?.[0] ?? []);
  // 3000 came after 2019.2.
  return named.length === 0 ? NEWEST : Math.min(Math.max(Math.max(...named) + 1, 3000), NEWEST);
}

/** Fails with CannotRun for a system or a release that we lack. */
export function machineOf(
  name: string,
  driver: Dict,
  { grains, settings }: Provisioner,
  master: number,
): Machine {
  const images = imagesOf(driver);
  // A platform's name is only a label, and the default for its image.
  const system = images.find((image) => /\d/.test(image) && systemOf(image)) ?? name;
  const platform = exactPlatform(system);
  if (!platform) throw new CannotRun('saltern lacks the grains of this system');
  const salt = saltOf([name, ...images, str(settings.get('salt_version') ?? '')].join(' '), master);
  const fqdn = textOf(driver.get('hostname') ?? driver.get('vm_hostname'));
  const id = textOf(settings.get('salt_minion_id')) ?? fqdn;
  if (isFromErb([fqdn ?? null, id ?? null]))
    throw new CannotRun('its host name is made by ERB, which is never run');
  const all = namesOf(fqdn)
    .update(salt.grains ?? new Dict())
    .update(grains);
  return {
    platform,
    notes: salt.notes,
    standsFor: salt.standsFor,
    fields: Dict.of({ id, platform, profile: salt.profile, grains: all }),
  };
}

function imagesOf(driver: Dict): string[] {
  return ['image', 'box', 'platform'].flatMap((key) => textOf(driver.get(key)) ?? []);
}

/** As `hostname` in Salt's core grains. */
function namesOf(fqdn: string | undefined): Dict {
  if (fqdn === undefined) return new Dict();
  const [host, ...domain] = fqdn.split('.');
  return Dict.of({ fqdn, host, domain: domain.join('.'), localhost: fqdn, nodename: fqdn });
}

/** From a text such as `debian-12-3007-14`. */
function versionIn(text: string): [major: number, minor?: number] | undefined {
  const found = /\b(3\d{3})(?:[.-](\d+))?\b/.exec(text) ?? /\b(201\d)[.-](\d\d?)\b/.exec(text);
  return found ? [Number(found[1]), found[2] === undefined ? undefined : Number(found[2])] : undefined;
}

function saltOf(text: string, master: number): Salt {
  if (/\bpy2\b/.test(text)) throw new CannotRun('it runs Salt on Python 2');
  const version = versionIn(text);
  if (version) return numbered(...version);
  // The builds of that name ended with 3005.
  if (/\btiamat\b/.test(text)) return { ...OLDEST, standsFor: 'a tiamat build of Salt' };
  if (!/\bmaster\b/.test(text)) return {};
  const why =
    master === NEWEST
      ? 'the newest release that saltern knows'
      : 'the release after those that the platforms name';
  const salt = numbered(master);
  return { ...salt, notes: [`Salt's branch master is taken as ${master}, ${why}`, ...(salt.notes ?? [])] };
}

function numbered(major: number, given?: number): Salt {
  const minor = given ?? 0;
  if (major < 2019 || major > NEWEST) throw new CannotRun(`saltern does not know Salt ${major}`);
  // Before 3006, the first release of a line had no `.0`.
  const info = minor === 0 && major < 3006 ? [major] : [major, minor];
  const grains = Dict.of({ saltversion: info.join('.'), saltversioninfo: info });
  if (major in EXACT_RELEASES)
    return { profile: `salt-${major}` as ProfileName, grains: given === undefined ? undefined : grains };
  // Only 3000 itself has path variables that differ in more than `tplfile`.
  const profile = major === 3000 && minor === 0 ? 'salt-3000' : OLDEST.profile;
  return { ...OLDEST, profile, grains, standsFor: `Salt ${major}` };
}
