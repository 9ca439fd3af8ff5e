/** Each declaration and use of one subject, with the minions that reach it. */
import { groupBy } from '../../base/groups.js';
import { STEP } from '../../salt/analysis/reading/use.js';
import { compareText } from '../../semantics/text/strings.js';
import type { Host } from '../../service/host.js';
import type { Minion } from '../check/plan.js';
import type { PositionQuestion, Span } from '../editor/question.js';
import { compare } from '../editor/ranges.js';
import { type Project, run } from '../project.js';
import type { View } from '../view.js';
import { type Bearing, bearingOf, labelsOf } from './bearing.js';
import { type Fleet, noteOn, type Seen, sightFleet } from './fleet.js';
import { functionAt } from './functions.js';
import { type Fact, isOpen, isSure, lineKey, type Subject, spanOf, spotKey, startOfFile } from './model.js';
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
  input: { view: View; minion: Minion; subject: Subject; seen: Seen },
  host: Host,
): { found: Found[]; notes: string[] } {
  const { subject, seen } = input;
  const index = indexOf(input, host);
  const facts = seen.facts.map(({ fact }) => fact);
  const labels = subject.kind === 'state' ? labelsOf(subject.name, [...index.uses, ...facts]) : [];
  const resolved = seen.facts.flatMap(({ fact, minions }): Found[] => {
    const how = bearingOf(fact, subject, labels);
    return how
      ? [{ ...spanOf(fact.place), kind: how === 'declares' ? 'declaration' : 'computed', minions }]
      : [];
  });
  const resolvedLines = new Set(resolved.map(lineKey));
  const takers = new Set([...readersOf(subject, seen), ...resolved.flatMap(({ minions }) => [...minions])]);
  const [spelled, others, open]: [Found[], Found[], string[]] = [[], [], []];
  for (const use of index.uses) {
    const how = bearingOf(use, subject, labels);
    if (!how) continue;
    const [span, kind, reaching] = [index.spanOf(use), kindOf(use, how), index.minionsAt(use, seen)];
    const taking = reaching.filter((minion) => takers.has(minion));
    // Every minion renders a top file, and only some match each target.
    const minions = use.read.role === 'top' && subject.kind === 'file' ? taking : reaching;
    if (isSure(use) && (how === 'uses' || how === 'declares')) spelled.push({ ...span, kind, minions });
    else if (isOpen(use))
      open.push(...(resolvedLines.has(lineKey(span)) ? [] : [`${span.file}:${span.start.line}`]));
    else if (kind !== 'possible') others.push({ ...span, kind, minions });
    // The pillar's compiler does not tell which name led to a file, so it is enough that a minion got to both.
    else if (subject.kind === 'file' && span.root === 'pillar' && taking.length > 0)
      others.push({ ...span, kind: 'computed', minions: taking });
    else others.push({ ...span, kind, minions: [] });
  }
  return {
    found: onePerLine([...homesOf(index, subject, takers), ...spelled], resolved, others).sort(
      (a, b) => compareText(a.root, b.root) || compareText(a.file, b.file) || compare(a.start, b.start),
    ),
    notes: noteOn(open, 'these lines compute a name that could be any, and came to this one in no run'),
  };
}

function kindOf(use: Fact, how: Bearing): Reference['kind'] {
  if (how === 'below' || how === 'whole') return how === 'below' ? 'use' : 'whole';
  if (isSure(use)) return how === 'declares' ? 'declaration' : 'use';
  // A loop over a dict reads each of its keys.
  return how === 'uses' && use.patterns[0].endsWith(STEP) ? 'whole' : 'possible';
}

/** The minions that render a subject which is a file. */
function readersOf(subject: Subject, { reached }: Seen): number[] {
  const runs = subject.kind === 'file' ? reached.get(`${subject.root} ${subject.name}`) : undefined;
  return [...(runs?.values() ?? [])].flatMap((minions) => [...minions]);
}

/** The declarations that are no uses. */
function homesOf({ session }: TreeIndex, subject: Subject, minions: Iterable<number>): Found[] {
  const declared = (span: Span): Found => ({ ...span, kind: 'declaration', minions });
  switch (subject.kind) {
    case 'entry':
      return [declared(subject.at)];
    case 'call':
    case 'state_call':
      return functionAt(session, subject.kind, subject.name).map(declared);
    case 'file': {
      const file = { root: subject.root, file: subject.name };
      return findIn(session, file) ? [declared(startOfFile(file))] : [];
    }
    default:
      return [];
  }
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
