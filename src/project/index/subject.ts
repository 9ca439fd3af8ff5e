/** The subject at a position, and the one that a reviewer names. */
import { linesOf } from '../../base/spans.js';
import type { Use } from '../../salt/analysis/reading/index.js';
import { findSls } from '../../salt/files/sls.js';
import type { Session } from '../../salt/session/session.js';
import type { Host } from '../../service/host.js';
import type { PositionQuestion, Span } from '../editor/question.js';
import { type Cursor, withCursor } from './cursor.js';
import {
  type Fact,
  isSure,
  lastStepOf,
  meansFile,
  type Root,
  rootOf,
  type Subject,
  spanOf,
  startOfFile,
} from './model.js';
import { filesOf, treesOf } from './tree.js';
import { boundAt } from './variables.js';

export interface Pointed {
  readonly subject: Subject;
  /** The text that stands for it there. */
  readonly span: Span;
}

export const OF_KEYS = ['pillar', 'grain', 'entry'] as const;

/** With nothing else there, the very start of a file stands for the file. */
export function subjectAt(question: PositionQuestion, host: Host): Pointed | undefined {
  return withCursor(question, host, (cursor) => {
    const { root, file, position } = question;
    const whole = { subject: { kind: 'file', root, name: file }, span: startOfFile(question) } as const;
    return pointedAt(cursor) ?? (position.line === 1 && position.column === 1 ? whole : undefined);
  });
}

/**
 * The same for a rename, which shows the name. What a run or a pillar file computes may be a secret, so the text must
 * spell it out. A key that the minion has from a map's defaults is the pillar's key that could replace it.
 */
export function spelledSubjectAt(question: PositionQuestion, host: Host): Pointed | 'computed' | undefined {
  const pointed = subjectAt(question, host);
  if (!pointed || pointed.subject.kind === 'file') return pointed;
  return withCursor(question, host, (cursor) => {
    const { span } = pointed;
    const merged =
      pointed.subject.kind === 'entry' && cursor.isOnKey ? sureOf(cursor.useInTree()) : undefined;
    const subject = (merged && subjectOf(cursor.session, merged)) ?? pointed.subject;
    if (subject.kind === 'state') return sureOf(cursor.use) ? { subject, span } : 'computed';
    const line = linesOf(cursor.read.outline.source).line(span.start.line);
    return subject.kind !== 'pillar' || line.includes(lastStepOf(subject.name))
      ? { subject, span }
      : 'computed';
  });
}

function pointedAt(cursor: Cursor): Pointed | undefined {
  const { use, question } = cursor;
  const byFact = (fact: Fact | undefined): Pointed | undefined => {
    const subject = fact && subjectOf(cursor.session, fact);
    return subject && { subject, span: spanOf((use ?? fact).place) };
  };
  if (use) {
    if (isSure(use)) return byFact(use);
    const kinds = use.kind === 'config' ? OF_KEYS : [use.kind];
    return cursor.resolve(kinds, (facts) => byFact(facts.at(-1)));
  }
  const [bound] = boundAt(cursor);
  if (bound?.macro) {
    const { root, file } = bound.span;
    const span = { ...startOfFile(question), start: question.position, end: question.position };
    return { subject: { kind: 'macro', name: bound.macro, home: { root, file } }, span };
  }
  if (cursor.isOnKey)
    return (
      cursor.resolve(OF_KEYS, (facts) => byFact(mostTelling(facts))) ?? byFact(sureOf(cursor.useInTree()))
    );
  const entry = cursor.node || cursor.read.role !== 'import' ? undefined : cursor.entry;
  const isKeyOfDict =
    cursor.node?.kind === 'Const' && cursor.read.outline.parentOf(cursor.node)?.kind === 'Dict';
  if (entry) return { subject: { kind: 'entry', ...entry }, span: entry.at };
  if (!isKeyOfDict || !cursor.node) return undefined;
  const span = spanOf(cursor.read.placeOfValue(cursor.node));
  return { subject: { kind: 'entry', name: cursor.read.patternOf(cursor.node), at: span }, span };
}

function sureOf(use: Use | undefined): Use | undefined {
  return use && isSure(use) ? use : undefined;
}

/** Of the lookups at one place. `config.get` tries the grains before the pillar. */
export function mostTelling(facts: readonly Fact[]): Fact {
  return facts.find(({ kind }) => kind !== 'grain') ?? facts[0];
}

/** `fact` has one name, with no gap in it. */
function subjectOf(session: Session, fact: Fact): Subject | undefined {
  const { kind, patterns, place, files, origins } = fact;
  const [name] = patterns;
  switch (kind) {
    case 'key':
    case 'pillar':
    case 'config':
      return { kind: 'pillar', name };
    case 'grain':
    case 'call':
    case 'state_call':
      return { kind, name };
    case 'state':
    case 'name':
    case 'requisite':
    case 'extend':
      return { kind: 'state', name };
    case 'macro':
    case 'macro_call':
      return { kind: 'macro', name, home: { root: rootOf(place), file: files?.[0] ?? place.file } };
    case 'entry':
      return origins?.[0] && { kind, name, at: spanOf(origins[0]) };
    default: {
      const [first, second] = filesMeant(session, fact);
      return first && !second ? { kind: 'file', root: first.root, name: first.file } : undefined;
    }
  }
}

/** The files that an import, an SLS's name or a URL can lead to. */
export function filesMeant(session: Session, fact: Fact): Span[] {
  const { kind, place, patterns, files = [] } = fact;
  const root: Root = kind === 'import' || kind === 'include' ? rootOf(place) : 'states';
  const among = (): string[] =>
    treesOf(session, root).flatMap((tree) => {
      const sls = kind === 'include' || kind === 'sls' ? findSls(tree, patterns[0]) : undefined;
      return sls?.path ?? filesOf(tree).flatMap(({ path }) => (meansFile(fact, root, path) ? path : []));
    });
  return [...new Set(files.length > 0 ? files : among())].map((file) => startOfFile({ root, file }));
}
