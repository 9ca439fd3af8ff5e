/** Where the thing at a position is declared. For a value, that is the line that won for the chosen minion. */
import { groupBy } from '../../base/groups.js';
import type { Use } from '../../salt/analysis/reading/index.js';
import { fits, stringOf } from '../../salt/analysis/reading/patterns.js';
import { descendants } from '../../salt/analysis/reading/skeleton.js';
import { isGlob } from '../../salt/files/globs.js';
import type { Host } from '../../service/host.js';
import { mendedView } from '../editor/mended.js';
import type { PositionQuestion, Span } from '../editor/question.js';
import { type Cursor, withCursor } from './cursor.js';
import { functionAt } from './functions.js';
import { type Fact, fitsKey, haveOneModule, isOpen, isSure, meansState, spanOf, spotKey } from './model.js';
import type { Sightings } from './sightings.js';
import { filesMeant, mostTelling, OF_KEYS } from './subject.js';
import { declaredIn } from './symbols.js';
import { boundAt } from './variables.js';

const MOST_FOUND = 100;

export function findDefinition(question: PositionQuestion, host: Host): Span[] {
  const view = mendedView(question, question.minions[0], host) ?? question.view;
  const found = withCursor({ ...question, view }, host, (cursor) => {
    if (cursor.use) return ofUse(cursor, cursor.use);
    const bound = boundAt(cursor).map(({ span }) => span);
    if (bound.length > 0 || !cursor.isOnKey) return bound;
    const resolved = cursor.resolve(OF_KEYS, ofLookup);
    const use = resolved ? undefined : cursor.useInTree();
    return resolved ?? some(use ? ofUse(cursor, use) : []) ?? namesakesInData(cursor);
  });
  return [...groupBy(found ?? [], spotKey).values()].map(([first]) => first).slice(0, MOST_FOUND);
}

function some<T>(all: T[]): T[] | undefined {
  return all.length > 0 ? all : undefined;
}

function ofUse(cursor: Cursor, use: Use): Span[] {
  const { kind, name, place } = use;
  switch (kind) {
    case 'pillar':
    case 'config': {
      const resolved = isSure(use)
        ? cursor.inFleet([], (sightings) => some(winnerOf(sightings, use.patterns[0])))
        : cursor.resolve(OF_KEYS, ofLookup);
      return resolved ?? (isOpen(use) ? [] : spelledKeys(cursor, use));
    }
    case 'grain':
      return [];
    case 'requisite':
    case 'extend':
      return ofRequisite(cursor, use);
    case 'call':
    case 'state_call':
      return functionAt(cursor.session, kind, name);
    case 'macro_call':
      return boundAt(cursor).map(({ span }) => span);
    case 'import':
    case 'include':
    case 'sls':
    case 'url': {
      const meant = (facts: readonly Fact[]): Span[] =>
        facts.flatMap((fact) => filesMeant(cursor.session, fact));
      const resolved = isSure(use) ? undefined : cursor.resolve([kind], (facts) => some(meant(facts)));
      return resolved ?? (isOpen(use) ? [] : meant([use]));
    }
    default:
      // An editor takes a declaration that leads to itself as a cue to show its references.
      return [spanOf(place)];
  }
}

function winnerOf(sightings: Sightings, key: string): Span[] {
  return sightings.keys(key).flatMap(({ place, isOverridden }) => (isOverridden ? [] : spanOf(place)));
}

/** A loop makes many lookups at one place. */
function ofLookup(facts: readonly Fact[], sightings: Sightings): Span[] {
  const { kind } = mostTelling(facts);
  return facts
    .filter((fact) => fact.kind === kind)
    .flatMap(({ patterns, origins = [] }) =>
      kind === 'pillar'
        ? winnerOf(sightings, patterns[0])
        : origins.slice(0, 1).map((origin) => spanOf(origin)),
    );
}

/** In any arm of any pillar file. */
function spelledKeys(cursor: Cursor, { patterns }: Use): Span[] {
  return cursor
    .reading((session) => declaredIn(session, 'pillar'))
    .filter(
      ({ kind, patterns: [key] }) => kind === 'key' && patterns.some((pattern) => fitsKey(pattern, key)),
    )
    .map(({ place }) => spanOf(place));
}

/** For an arm that nobody takes: the keys of that name in the data which the file's imports lead to. */
function namesakesInData({ read, node }: Cursor): Span[] {
  const name = node?.kind === 'Getattr' ? node.attr : stringOf(node);
  const loaded = new Set([read]);
  for (const { links } of loaded) {
    for (const target of [...links.values()].flat().flatMap(({ targets }) => targets)) loaded.add(target);
  }
  return [...loaded]
    .filter(({ file }) => /\.ya?ml$/.test(file.path))
    .flatMap((data) =>
      descendants(data.outline.skeleton.entries).flatMap(({ key }) =>
        key && key.text === name ? spanOf(data.place(key)) : [],
      ),
    );
}

function ofRequisite(cursor: Cursor, use: Use): Span[] {
  const declared = cursor.reading((session) => declaredIn(session, 'states'));
  const all = targetsOf(cursor, use, declared.filter(isSure)) ?? writtenAlike(use, declared);
  // Files that declare one ID are alternatives, and a file means its own.
  const own = all.filter(({ place }) => place.file === use.place.file);
  const meansOwn = own.length > 0 && use.kind === 'requisite' && !isGlob(use.patterns[0]);
  return (meansOwn ? own : all).map(({ place }) => spanOf(place));
}

/** Among the IDs that are `spelled` out, then those of the file's own run, then those of a whole highstate. */
function targetsOf(cursor: Cursor, use: Use, spelled: readonly Fact[]): Fact[] | undefined {
  const direct = isSure(use) ? some(statesMeant([use], spelled)) : undefined;
  if (direct) return direct;
  const resolved = cursor.resolve([use.kind], (wanted, sightings) => ({ wanted, facts: sightings.facts() }));
  const { wanted, facts } = resolved ?? { wanted: [use].filter(isSure), facts: [] };
  const near = some(statesMeant(wanted, facts)) ?? some(statesMeant(wanted, spelled));
  if (near || wanted.length === 0) return near;
  return cursor.inFleet(undefined, (sightings) => some(statesMeant(wanted, sightings.facts())));
}

/** For an arm that nobody takes: the IDs whose patterns fit. One that could be any must be in the same file. */
function writtenAlike(use: Use, declared: readonly Fact[]): Fact[] {
  const fitsUse = (name: string): boolean => use.patterns.some((own) => fits(name, own) || fits(own, name));
  return declared.filter(
    (one) =>
      (one.kind === 'state' || one.kind === 'name') &&
      haveOneModule(use.module, one.module) &&
      isOpen(one) === isOpen(use) &&
      (isOpen(use) ? one.place.file === use.place.file : one.patterns.some(fitsUse)),
  );
}

function statesMeant(wanted: readonly Fact[], facts: readonly Fact[]): Fact[] {
  return facts.filter(
    ({ kind, module, patterns: [name] }) =>
      (kind === 'state' || kind === 'name') && wanted.some((one) => meansState(one, { module, name })),
  );
}
