/** The machine that Test Kitchen would start for an instance, as the fields of a request. */
import type { ProfileName } from '../../../salt/releases/profiles.js';
import { EXACT_RELEASES } from '../../../salt/releases/release.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { textOf } from '../../../semantics/values/types.js';
import { isFromErb, type Provisioner } from '../../discover/kitchen.js';
import { exactPlatform, systemOf } from '../../discover/systems.js';

/** Its message says why an instance is skipped. */
export class CannotRun extends Error {}

export interface Machine {
  readonly platform: string;
  readonly fields: Dict;
  /** What was assumed of its release. */
  readonly note?: string;
  /** Its release, if that is older than those that we reproduce. */
  readonly standsFor?: string;
}

interface Salt extends Pick<Machine, 'note' | 'standsFor'> {
  /** Absent if nothing names a release, so that the project's own counts. */
  readonly profile?: ProfileName;
  readonly grains?: Dict;
}

const NEWEST = Math.max(...Object.keys(EXACT_RELEASES).map(Number));
const OLDEST: Salt = {
  profile: 'salt-3006',
  note: 'a release before 3006 is rendered as 3006, with its own version grains',
};

/** Fails with CannotRun for a system or a release that we lack. */
export function machineOf(name: string, driver: Dict, { grains, settings }: Provisioner): Machine {
  const images = ['image', 'box', 'platform'].flatMap((key) => textOf(driver.get(key)) ?? []);
  // A platform's name is only a label, and the default for its image.
  const system = images.find((image) => /\d/.test(image) && systemOf(image)) ?? name;
  const platform = exactPlatform(system);
  if (!platform) throw new CannotRun('saltern lacks the grains of this system');
  const salt = saltOf([name, ...images, str(settings.get('salt_version') ?? '')].join(' '));
  const fqdn = textOf(driver.get('hostname') ?? driver.get('vm_hostname'));
  const id = textOf(settings.get('salt_minion_id')) ?? fqdn;
  if (isFromErb([fqdn ?? null, id ?? null]))
    throw new CannotRun('its host name is made by ERB, which is never run');
  const all = namesOf(fqdn)
    .update(salt.grains ?? new Dict())
    .update(grains);
  return {
    platform,
    note: salt.note,
    standsFor: salt.standsFor,
    fields: Dict.of({ id, platform, profile: salt.profile, grains: all }),
  };
}

/** As `hostname` in Salt's core grains. */
function namesOf(fqdn: string | undefined): Dict {
  if (fqdn === undefined) return new Dict();
  const [host, ...domain] = fqdn.split('.');
  return Dict.of({ fqdn, host, domain: domain.join('.'), localhost: fqdn, nodename: fqdn });
}

/** From a text such as `debian-12-3007-14`. */
function saltOf(text: string): Salt {
  if (/\bpy2\b/.test(text)) throw new CannotRun('it runs Salt on Python 2');
  const [, first, second] =
    /\b(3\d{3})(?:[.-](\d+))?\b/.exec(text) ?? /\b(201\d)[.-](\d\d?)\b/.exec(text) ?? [];
  if (first === undefined) {
    // The builds of that name ended with 3005.
    if (/\btiamat\b/.test(text)) return { ...OLDEST, standsFor: 'a tiamat build of Salt' };
    if (!/\bmaster\b/.test(text)) return {};
    const note = `Salt's branch master is taken as ${NEWEST}, the newest release that saltern knows`;
    return { profile: `salt-${NEWEST}` as ProfileName, note };
  }
  const [major, minor] = [Number(first), Number(second ?? 0)];
  if (major < 2019 || major > NEWEST) throw new CannotRun(`saltern does not know Salt ${major}`);
  // Before 3006, the first release of a line had no `.0`.
  const info = minor === 0 && major < 3006 ? [major] : [major, minor];
  const grains = Dict.of({ saltversion: info.join('.'), saltversioninfo: info });
  if (major in EXACT_RELEASES)
    return { profile: `salt-${major}` as ProfileName, grains: second === undefined ? undefined : grains };
  // Only 3000 itself has path variables that differ in more than `tplfile`.
  const profile = major === 3000 && minor === 0 ? 'salt-3000' : OLDEST.profile;
  return { ...OLDEST, profile, grains, standsFor: `Salt ${major}` };
}
