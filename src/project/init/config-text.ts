/** The text of `saltern.yaml`. */
import { isAbsolute, relative, sep } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import type { VolumeRoots } from '../../roots/config.js';
import { isWithin } from '../../roots/volumes/folders.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { counted } from '../../service/wording.js';
import type { Discovery, FoundRoot } from '../discover/discovery.js';
import type { FoundConfig } from '../discover/layout.js';
import { type Absence, LISTS } from './absences.js';
import { MINIONS_FILE } from './minions-text.js';
import { comment, inline, withReason } from './yaml-text.js';

export interface Draft {
  readonly roots: FoundConfig['roots'];
  readonly discovery: Discovery;
  readonly absences: readonly Absence[];
  readonly hasMinionsFile: boolean;
}

export function configText(draft: Draft): string {
  const { discovery, hasMinionsFile } = draft;
  const { folder, options, role } = discovery;
  const settings = [
    ...(role ? [withReason('role: master', role.reason.text)] : []),
    ...(hasMinionsFile ? [withReason(`minions: ${MINIONS_FILE}`, 'it lists the minions to check')] : []),
    ...LISTS.flatMap((setting) => listLines(setting, draft)),
  ];
  const lines = [
    comment("saltern's config, in a Salt master's keys. Paths start at this file."),
    ...rootLines(draft),
    ...options.map(({ key, value, reason }) =>
      withReason(`${key}: ${inline(portable(folder, value))}`, reason.text),
    ),
    ...(settings.length > 0 ? ['', 'saltern:', ...settings.map((line) => `  ${line}`)] : []),
  ];
  return `${lines.join('\n')}\n`;
}

function rootLines({ roots, discovery }: Draft): string[] {
  const { folder, fileRoots, pillarRoots, otherPillars, role } = discovery;
  const section = (key: string, served: VolumeRoots, found: readonly FoundRoot[]): string[] => [
    `${key}:`,
    ...[...served].flatMap(([saltenv, paths]) => [
      `  ${inline(saltenv)}:`,
      ...paths.map((path) => {
        const reason = found.find((root) => root.path === path)?.reason.text ?? 'an option named it';
        return withReason(`    - ${inline(pathFrom(folder, path))}`, reason);
      }),
    ]),
  ];
  const lines = section('file_roots', roots.fileRoots, fileRoots);
  if (roots.pillarRoots.size > 0) lines.push(...section('pillar_roots', roots.pillarRoots, pillarRoots));
  else if (role) lines.push(withReason('pillar_roots: {}', 'a master would else read /srv/pillar'));
  lines.push(...otherPillars.map(({ path }) => comment(`Another pillar is in ${pathFrom(folder, path)}.`)));
  const checkout = Checkout.around(folder);
  const paths = [...roots.fileRoots.values(), ...roots.pillarRoots.values()].flat();
  if (paths.every((path) => checkout.holds(path))) return lines;
  const why = 'A root lies outside this folder, which only a config that --config names may say:';
  return [why, ...lines].map(comment);
}

/** What has evidence is set. The rest stands in comments, for the user to decide. */
function listLines(setting: Absence['setting'], { discovery, absences }: Draft): string[] {
  const own = absences.filter((absence) => absence.setting === setting);
  const formulas = setting === 'private_files' ? discovery.dependencies : [];
  const byReason = new Map<string, string[]>();
  const add = (reason: string, values: readonly string[]): unknown =>
    byReason.set(reason, [...(byReason.get(reason) ?? []), ...values]);
  for (const { globs, reason } of formulas) add(reason.text, globs);
  if (setting === 'private_pillar' && discovery.hasNoPillarTop)
    add('the pillar has no top.sls here', ['top']);
  for (const { value, evidence } of own) if (evidence) add(evidence, [value]);
  const set = [...byReason].flatMap(([reason, values]) =>
    values.sort().map((value, at) => {
      const line = `  - ${inline(value)}`;
      return at === 0 ? withReason(line, reason) : `${line}  ${comment('likewise')}`;
    }),
  );
  const open = own.flatMap(({ value, errors, evidence }) =>
    evidence ? [] : `  ${comment(`- ${inline(value)}  # ${counted(errors, 'error')}`)}`,
  );
  if (set.length + open.length === 0) return [];
  const advice = `  ${comment('These are missing. Uncomment each that the master has from elsewhere.')}`;
  return [`${setting}:`, ...set, ...(open.length > 0 ? [advice, ...open] : [])];
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/') || '.';
}

/** Discovery made an option's paths absolute, and the config must hold in any clone. */
function portable(folder: string, value: Value): Value {
  if (Array.isArray(value)) return value.map((item) => portable(folder, item));
  if (value instanceof Dict)
    return Dict.from(value.entries().map(([key, item]) => [key, portable(folder, item)]));
  return typeof value === 'string' && isAbsolute(value) && isWithin(folder, value)
    ? pathFrom(folder, value)
    : value;
}
