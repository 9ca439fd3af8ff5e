/**
 * The maps that a formula recorded on real machines, in `files/_mapdata/` of its InSpec profiles. The control that
 * compares them is Ruby, and never runs: we follow that of the template formula, from which all are copied.
 */
import { posix } from 'node:path';
import { PLATFORM_NAMES } from '../../../salt/releases/platforms.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { listAt } from '../../discover/kitchen.js';
import type { Survey } from '../../discover/survey.js';

const PROFILES = 'test/integration';
const FOLDER = 'files/_mapdata';

/** Where the name that `system.platform[:finger]` gives is not ours, up to its first dot. */
const FINGERS: readonly [RegExp, string][] = [
  [/^rocky/, 'rockylinux'],
  [/^centos-stream/, 'centos'],
  [/^opensuse-leap/, 'opensuse'],
  [/^arch$/, 'arch-base-latest'],
  [/^gentoo$/, 'gentoo-2-sysv'],
  [/^gentoo-systemd$/, 'gentoo-2-sysd'],
  [/^macos/, 'mac_os_x'],
  [/^windows-\d{4}$/, '$&-server'],
];

/** As `output_file_yaml.dig('values', 'app')&.delete('version')`. */
const DROPS_A_KEY = /^\s*\w+(?:\.dig\([^()]*\)|(?:\[[^\]]*\])+)?&?\.delete\([^()]*\)\s*$/;
const CHANGES_DATA = /\.(delete|reject|select|except|merge|g?sub|transform|sort)|\]\s*=[^=]/;

export interface Reference {
  readonly path: string;
  /** Absent if there is no such file. */
  readonly text?: string;
  /** The paths of the keys that the control takes out of both maps. */
  readonly dropped: readonly (readonly string[])[];
  /** Whether the control changes them in some other way too. */
  readonly isChanged: boolean;
}

interface Control extends Pick<Reference, 'dropped' | 'isChanged'> {
  readonly name: string;
}

export class References {
  /** Those that `of` has given, by their paths. */
  private readonly used = new Map<string, Reference>();
  private readonly controls = new Map<string, Control>();

  constructor(private readonly survey: Survey) {}

  /** Those of a suite's profiles that compare such files. */
  profilesOf(suite: string, verifier: Dict): string[] {
    const { survey } = this;
    const named = listAt(verifier, 'inspec_tests').map((one) =>
      one instanceof Dict ? one.get('path') : one,
    );
    // kitchen-inspec always adds the folder that is named after the suite.
    const profiles = [`${PROFILES}/${suite}`, ...named.filter((path) => typeof path === 'string')];
    const only = listAt(verifier, 'controls').map((name) => str(name));
    return [...new Set(profiles.map((path) => survey.relative(path)))].filter((profile) => {
      if (!survey.isFolder(`${profile}/${FOLDER}`)) return false;
      const { name } = this.controlOf(profile);
      return only.length === 0 || only.some((one) => one === name || one.includes('mapdata'));
    });
  }

  /** The file that the control of `profile` chooses on `platform`. */
  of(profile: string, platform: string): Reference {
    const path = `${profile}/${FOLDER}/${fingerOf(platform)}.yaml`;
    const { dropped, isChanged } = this.controlOf(profile);
    const reference = this.used.get(path) ?? {
      path,
      text: this.survey.bytes(path)?.toString(),
      dropped,
      isChanged,
    };
    this.used.set(path, reference);
    return reference;
  }

  /** The paths of the files that `of` has not given. */
  unused(): string[] {
    const folders = this.survey.foldersIn(PROFILES).map((profile) => `${profile}/${FOLDER}`);
    const paths = folders.flatMap((folder) => this.survey.filesIn(folder).map((name) => `${folder}/${name}`));
    return paths.filter((path) => path.endsWith('.yaml') && !this.used.has(path));
  }

  /** The platform of ours that a file of `unused` was recorded on, if we have it. */
  platformOf(path: string): string | undefined {
    return PLATFORM_NAMES.find((platform) => `${fingerOf(platform)}.yaml` === posix.basename(path));
  }

  private controlOf(profile: string): Control {
    const known = this.controls.get(profile);
    if (known) return known;
    const folder = posix.join(profile, 'controls');
    const files = this.survey.filesIn(folder).filter((name) => name.includes('mapdata'));
    const control = readControl(files.map((name) => this.survey.text(`${folder}/${name}`)).join('\n'));
    this.controls.set(profile, control);
    return control;
  }
}

function fingerOf(platform: string): string {
  return FINGERS.reduce((name, [ours, theirs]) => name.replace(ours, theirs), platform).split('.')[0];
}

function readControl(text: string): Control {
  const code = text.split('\n').filter((line) => !/^\s*#/.test(line));
  const stringsOn = (line: string): string[] => [...line.matchAll(/(['"])(.*?)\1/g)].map((found) => found[2]);
  return {
    name: stringsOn(code.find((line) => /^\s*control\b/.test(line)) ?? '')[0],
    dropped: code.filter((line) => DROPS_A_KEY.test(line)).map(stringsOn),
    isChanged: code.some((line) => CHANGES_DATA.test(line) && !DROPS_A_KEY.test(line)),
  };
}
