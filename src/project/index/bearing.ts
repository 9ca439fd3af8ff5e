/** How a use bears on a subject. */
import { fits, GAP } from '../../salt/analysis/reading/patterns.js';
import {
  type Fact,
  fitsKey,
  keysAbove,
  type Label,
  meansFile,
  meansState,
  readsStore,
  rootOf,
  type Subject,
  spanOf,
  spotKey,
} from './model.js';

/** A key is `below` the subject if it lies under it. The subject goes with a dict above it that is taken `whole`. */
export type Bearing = 'declares' | 'uses' | 'below' | 'whole';

/** Whether a run's fact is needed to find the subject's references. A state can be named by any of its names. */
export function bearsOn(fact: Fact, subject: Subject): boolean {
  if (subject.kind === 'state') return ['state', 'name', 'requisite', 'extend'].includes(fact.kind);
  return bearingOf(fact, subject, []) !== undefined;
}

/** The ID and the names of each state that has `name` as either. With no such state, `name` under any module. */
export function labelsOf(name: string, facts: readonly Fact[]): Label[] {
  const declared = facts.filter(({ kind }) => kind === 'state' || kind === 'name');
  const idOf = ({ id, patterns }: Fact): string => id ?? patterns[0];
  const byId = declared.filter(({ kind, patterns }) => kind === 'state' && patterns.includes(name));
  const own = byId.length > 0 ? byId : declared.filter(({ patterns }) => patterns.includes(name));
  const states = new Set(own.map((fact) => `${fact.module} ${byId.length > 0 ? name : idOf(fact)}`));
  const labels = declared
    .filter((fact) => own.includes(fact) || states.has(`${fact.module} ${idOf(fact)}`))
    .flatMap(({ kind, module, patterns }) =>
      (kind === 'state' && patterns.includes(name) ? [name] : patterns).map((one) => ({ module, name: one })),
    )
    .filter((label) => !label.name.includes(GAP));
  return labels.length > 0 ? labels : [{ name }];
}

/** `labels` are those of a subject that is a state. */
export function bearingOf(fact: Fact, subject: Subject, labels: readonly Label[]): Bearing | undefined {
  const { kind, patterns, files, place, origins = [] } = fact;
  const { name } = subject;
  const uses = (does: boolean): Bearing | undefined => (does ? 'uses' : undefined);
  switch (subject.kind) {
    case 'pillar':
    case 'grain':
      if (kind === 'key' && subject.kind === 'pillar')
        return patterns.some((pattern) => fitsKey(pattern, name)) ? 'declares' : undefined;
      return readsStore(fact, subject.kind) ? bearingOnKey(fact, name) : undefined;
    case 'state':
      if (kind === 'state' || kind === 'name')
        return patterns.some((pattern) => fits(pattern, name)) ? 'declares' : undefined;
      return uses(labels.some((label) => meansState(fact, label)));
    case 'file':
      return uses(meansFile(fact, subject.root, name));
    case 'call':
    case 'state_call':
      return uses(kind === subject.kind && patterns[0] === name);
    case 'entry':
      return uses(origins.some((origin) => spotKey(spanOf(origin)) === spotKey(subject.at)));
    case 'macro': {
      const { home } = subject;
      const isHome = !home || (home.root === rootOf(place) && home.file === (files?.[0] ?? place.file));
      if (patterns[0] !== name || !isHome) return undefined;
      return kind === 'macro' ? 'declares' : uses(kind === 'macro_call');
    }
  }
}

function bearingOnKey({ patterns, isDumped }: Fact, key: string): Bearing | undefined {
  if (patterns.some((pattern) => fitsKey(pattern, key))) return 'uses';
  if (patterns.some((pattern) => pattern.startsWith(`${key}:`))) return 'below';
  const isAbove = (pattern: string): boolean => keysAbove(key).some((above) => fitsKey(pattern, above));
  return isDumped && patterns.some(isAbove) ? 'whole' : undefined;
}
