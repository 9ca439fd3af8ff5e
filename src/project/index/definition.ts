/** Where the thing at a position is declared. For a value, that is the line that won for the chosen minion. */
import { groupBy } from '../../base/groups.js';
import type { Use } from '../../salt/analysis/reading/index.js';
import { fits } from '../../salt/analysis/reading/patterns.js';
import type { Host } from '../../service/host.js';
import type { PositionQuestion, Span } from '../editor/question.js';
import { type Cursor, withCursor } from './cursor.js';
import { functionAt } from './functions.js';
import { type Fact, fitsKey, isOpen, meansState, spanOf, spotKey } from './model.js';
import type { Sightings } from './sightings.js';
import { filesMeant, isSure, mostTelling, OF_KEYS } from './subject.js';
import { declaredIn } from './symbols.js';
import { boundAt } from './variables.js';

const MOST_FOUND = 100;

export function findDefinition(question: PositionQuestion, host: Host): Span[] {
  const found = withCursor(question, host, (cursor) => {
    if (cursor.use) return ofUse(cursor, cursor.use);
    const bound = boundAt(cursor).map(({ span }) => span);
    if (bound.length > 0 || !cursor.isOnKey) return bound;
    const resolved = cursor.resolve(OF_KEYS, ofLookup);
    const use = resolved ? undefined : cursor.useInTree();
    return resolved ?? (use ? ofUse(cursor, use) : []);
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

function ofRequisite(cursor: Cursor, use: Use): Span[] {
  const declared = cursor.reading((session) => declaredIn(session, 'states'));
  const spelled = (wanted: readonly Fact[]): Fact[] | undefined =>
    some(statesMeant(wanted, declared.filter(isSure)));
  const computed = (wanted: readonly Fact[], sightings: Sightings): Fact[] | undefined =>
    some(statesMeant(wanted, sightings.facts()));
  const direct = isSure(use) ? spelled([use]) : undefined;
  let wanted: readonly Fact[] = isSure(use) ? [use] : [];
  const found =
    direct ??
    cursor.resolve([use.kind], (facts, sightings) => {
      wanted = facts;
      return computed(facts, sightings) ?? spelled(facts) ?? [];
    });
  const elsewhere = () =>
    wanted.length > 0 ? cursor.inFleet(undefined, (sightings) => computed(wanted, sightings)) : undefined;
  // In an arm that nobody takes, the target is computed alike or can be any that fits.
  const alike = () =>
    declared.filter(
      (one) =>
        (one.kind === 'state' || one.kind === 'name') &&
        (isOpen(one) ? one.place.file === use.place.file && isOpen(use) : true) &&
        one.patterns.some((name) => meansState({ ...use, patterns: [name] }, { module: one.module, name })) &&
        one.patterns.some((name) =>
          use.patterns.some((own) => own === name || (!isOpen(use) && (fits(name, own) || fits(own, name)))),
        ),
    );
  const all = some(found ?? []) ?? elsewhere() ?? alike();
  // Files that declare one ID are alternatives, and a file means its own.
  const own = all.filter(({ place }) => place.file === use.place.file);
  const isGlob = /[*?[]/.test(use.patterns[0]);
  return (own.length > 0 && !isGlob && use.kind !== 'extend' ? own : all).map(({ place }) => spanOf(place));
}

function statesMeant(wanted: readonly Fact[], facts: readonly Fact[]): Fact[] {
  return facts.filter(
    ({ kind, module, patterns: [name] }) =>
      (kind === 'state' || kind === 'name') && wanted.some((one) => meansState(one, { module, name })),
  );
}
