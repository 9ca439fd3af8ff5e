/** What a render process needs of a Layout to find the minions. It is read anew for each View. */
import { relative } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { readInventory } from '../../config/inventory.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf } from '../../semantics/values/types.js';
import { type Packed, pack, unpack } from '../../service/pack.js';
import { dumpYaml } from '../../yaml/dump.js';
import type { Choice, Layout } from './discovery.js';
import { findKitchen, provisionerOf } from './kitchen.js';
import { noteOnLeftOut } from './notes.js';
import { Survey } from './survey.js';

export interface Signs extends Pick<Layout, 'systems' | 'saltSsh'> {
  /** The entries of a found roster, with no word of how to log in. */
  readonly roster?: Choice<Packed>;
  /** For a formula with no other pillar: the fields of a minion for each suite of Test Kitchen. */
  readonly suites: readonly Choice<Packed>[];
  readonly notes: readonly string[];
}

export function readSigns(layout: Layout, hasPillar: boolean): Signs {
  const { folder, systems, roster, rosterDefaults, saltSsh } = layout;
  const survey = new Survey(folder, Checkout.around(folder));
  const entries =
    roster && readRoster(survey, roster.value, rosterDefaults ? (unpack(rosterDefaults) as Dict) : undefined);
  const file = roster && relative(folder, roster.value);
  return {
    systems,
    saltSsh,
    roster: entries && { value: pack(entries), reason: { sign: 'roster', text: `${file} lists it`, file } },
    suites: hasPillar ? [] : readSuites(survey),
    notes: survey.leftOut.map(noteOnLeftOut),
  };
}

function readRoster(survey: Survey, path: string, defaults?: Dict): Dict[] | undefined {
  const [file, bytes] = [survey.relative(path), survey.bytes(path)];
  if (!bytes) return undefined;
  if (/\{[{%]/.test(survey.text(path).replace(/^\s*#.*/gm, ''))) {
    survey.leaveOut(file, { sign: 'roster', text: 'a roster with Jinja is not read', file });
    return undefined;
  }
  return survey.attempt(file, () =>
    readInventory(bytes, 'roster', 'it', defaults).minions.map(({ entry }) => entry),
  );
}

/** Only the suites that bring a pillar, and say which states they apply. */
function readSuites(survey: Survey): Choice<Packed>[] {
  const kitchen = findKitchen(survey);
  if (!kitchen) return [];
  return kitchen.suites.flatMap((suite) => {
    const { pillars, pillarFiles, stateTop, grains } = provisionerOf(kitchen, suite);
    const sections = (stateTop?.values() ?? []).filter((section) => section instanceof Dict);
    const sls = sections.flatMap((section) => section.values().flatMap((names) => itemsOf(names) ?? []));
    const files = Dict.from(
      pillars.entries().map(([name, data]) => [str(name), dumpYaml(data, { sortKeys: false })]),
    );
    for (const [name, path] of pillarFiles) if (survey.bytes(path)) files.set(name, survey.text(path));
    if (files.size < 2 || !files.has('top.sls') || sls.length === 0) return [];
    const fields = Dict.of({
      id: suite.name,
      grains: grains.size > 0 ? grains : undefined,
      pillar_files: files,
      sls: sls.filter((name) => typeof name === 'string'),
    });
    const { file } = kitchen;
    return { value: pack(fields), reason: { sign: 'kitchen', text: `it is a suite of ${file}`, file } };
  });
}
