/** Each declaration and use of one subject, with the minions that reach it. */
import { groupBy } from '../../base/groups.js';
import { STEP } from '../../salt/analysis/reading/use.js';
import { compareText } from '../../semantics/text/strings.js';
import type { Host } from '../../service/host.js';
import type { PositionQuestion, Span } from '../editor/question.js';
import { type Project, run } from '../project.js';
import { type Bearing, bearingOf, labelsOf } from './bearing.js';
import { type Fleet, noteOn, type Seen, sightFleet } from './fleet.js';
import { functionAt } from './functions.js';
import {
  comparePositions,
  type Fact,
  isComputed,
  isOpen,
  lineKey,
  type Subject,
  spanOf,
  spotKey,
  startOfFile,
} from './model.js';
import { findIn, indexOf, type TreeIndex } from './tree.js';

/**
 *   declaration   sets the key, declares the state or the macro, or is the file
 *   use           spells the name out
 *   computed      came to it in a run
 *   possible      computes a name that could be it, and came to it in no run
 *   whole         goes through a dict that holds the key, prints it or hands it on
 */
export const REFERENCE_KINDS = ['declaration', 'use', 'computed', 'possible', 'whole'] as const;

export interface Reference extends Span {
  readonly kind: (typeof REFERENCE_KINDS)[number];
  readonly minions: readonly string[];
}

export interface References {
  readonly references: readonly Reference[];
  readonly notes: readonly string[];
}

type Found = Span & { readonly kind: Reference['kind']; readonly minions: Iterable<number> };

export async function referencesTo(project: Project, fleet: Fleet, subject: Subject): Promise<References> {
  const seen = await sightFleet(project, fleet, subject);
  const { view, minions } = fleet;
  const { found, notes } = await run(project, 'joinReferences', { view, minion: minions[0], subject, seen });
  const references = found.map((one) => ({
    ...one,
    minions: [...new Set(one.minions)].sort((a, b) => a - b).map((number) => minions[number].name),
  }));
  return { references, notes: [...notes, ...seen.notes] };
}

/** None if nothing stands at the position. */
export async function referencesAt(
  project: Project,
  question: PositionQuestion,
): Promise<readonly Reference[]> {
  const found = await run(project, 'subjectAt', question);
  return found ? (await referencesTo(project, question, found.subject)).references : [];
}

export function joinReferences(
  input: Pick<Fleet, 'view'> & { minion: Fleet['minions'][0]; subject: Subject; seen: Seen },
  host: Host,
): { found: Found[]; notes: string[] } {
  const { subject, seen } = input;
  const index = indexOf(input, host);
  const labels =
    subject.kind === 'state'
      ? labelsOf(subject.name, [...index.uses, ...seen.facts.map(({ fact }) => fact)])
      : [];
  const bearing = (fact: Fact): Bearing | undefined => bearingOf(fact, subject, labels);
  const resolved = seen.facts.flatMap(({ fact, minions }): Found[] => {
    const how = bearing(fact);
    return how
      ? [{ ...spanOf(fact.place), kind: how === 'declares' ? 'declaration' : 'computed', minions }]
      : [];
  });
  const takers = new Set(
    subject.kind === 'file'
      ? [...readersOf(subject, seen), ...resolved.flatMap(({ minions }) => [...minions])]
      : [],
  );
  const resolvedLines = new Set(resolved.map(lineKey));
  const [spelled, others, open]: [Found[], Found[], string[]] = [[], [], []];
  for (const use of index.uses) {
    const how = bearing(use);
    if (!how) continue;
    const span = index.spanOf(use);
    const reaching = index.minionsAt(use, seen);
    // Every minion renders a top file, and only some match each target.
    const minions =
      use.read.role === 'top' && subject.kind === 'file'
        ? reaching.filter((one) => takers.has(one))
        : reaching;
    const isSure = !isComputed(use) && use.patterns.length === 1;
    // A loop over a dict reads each of its keys.
    const isLoop = use.patterns[0].endsWith(STEP) && !resolvedLines.has(lineKey(span));
    if (how === 'whole' && (isSure || !isOpen(use))) others.push({ ...span, kind: 'whole', minions });
    else if (isSure && how !== 'below')
      spelled.push({ ...span, kind: how === 'declares' ? 'declaration' : 'use', minions });
    else if (resolvedLines.has(lineKey(span))) continue;
    else if (isOpen(use)) open.push(`${span.file}:${span.start.line}`);
    else if (how === 'below') others.push({ ...span, kind: 'use', minions });
    else if (isLoop && how === 'uses') others.push({ ...span, kind: 'whole', minions });
    else others.push({ ...span, ...asComputed(subject, use, minions, seen) });
  }
  const all = onePerLine([...homesOf(index, subject, seen, resolved), ...spelled], resolved, others);
  return {
    found: all.sort(
      (a, b) =>
        compareText(a.root, b.root) || compareText(a.file, b.file) || comparePositions(a.start, b.start),
    ),
    notes: noteOn(open, 'these lines compute a name that could be any, and came to this one in no run'),
  };
}

/** The pillar's compiler does not tell which name led to a file, so there it is enough that a minion got to both. */
function asComputed(
  subject: Subject,
  use: Fact,
  minions: number[],
  seen: Seen,
): Pick<Found, 'kind' | 'minions'> {
  const readers = subject.kind === 'file' && use.place.inPillar ? readersOf(subject, seen) : [];
  const both = minions.filter((minion) => readers.includes(minion));
  return { kind: both.length > 0 ? 'computed' : 'possible', minions: both };
}

function readersOf({ root, name }: Subject & { kind: 'file' }, { reached }: Seen): number[] {
  return [...(reached.get(`${root} ${name}`)?.values() ?? [])].flatMap((minions) => [...minions]);
}

/** The declarations that are no uses. */
function homesOf({ session }: TreeIndex, subject: Subject, seen: Seen, resolved: readonly Found[]): Found[] {
  const users = resolved.flatMap(({ minions }) => [...minions]);
  if (subject.kind === 'entry') return [{ ...subject.at, kind: 'declaration', minions: users }];
  if (subject.kind === 'call' || subject.kind === 'state_call')
    return functionAt(session, subject.kind, subject.name).map((span) => ({
      ...span,
      kind: 'declaration',
      minions: [],
    }));
  const file = subject.kind === 'file' ? { root: subject.root, file: subject.name } : undefined;
  if (subject.kind !== 'file' || !file || !findIn(session, file)) return [];
  return [{ ...startOfFile(file), kind: 'declaration', minions: [...readersOf(subject, seen), ...users] }];
}

/** All that is spelled out, and of each later group one for each line that has none yet. */
function onePerLine(spelled: readonly Found[], ...groups: (readonly Found[])[]): Found[] {
  const joined = (alike: readonly Found[]): Found => ({
    ...alike[0],
    minions: alike.flatMap(({ minions }) => [...minions]),
  });
  const all = [...groupBy(spelled, (one) => `${one.saltenv} ${spotKey(one)}`).values()].map(joined);
  const lines = new Set(all.map(lineKey));
  for (const group of groups) {
    for (const [line, alike] of groupBy(group, lineKey)) {
      if (!lines.has(line)) all.push(joined(alike));
      lines.add(line);
    }
  }
  return all;
}
