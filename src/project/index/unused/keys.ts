/** The keys of the pillar that nothing reads. Each is a line that a minion's pillar really has under that path. */
import { groupBy } from '../../../base/groups.js';
import { spannedText } from '../../../base/spans.js';
import type { Use } from '../../../salt/analysis/reading/index.js';
import { isComputedPattern } from '../../../salt/analysis/reading/use.js';
import {
  type Fact,
  fitsKey,
  holds,
  isComputed,
  isOpen,
  isOpenPattern,
  keysAbove,
  meansFile,
  readsStore,
  spanOf,
  spotKey,
} from '../model.js';
import { isSaltsOwn } from '../salts-keys.js';
import { CONFIG, type Text } from './mentions.js';
import type { Doubt, Evidence, Unnamed } from './verdict.js';

const ANCHOR = /(^|[\s[{,])&[\w-]+/;
/** A variable that is set inside a key's lines may be used after them. */
const BINDING = /\{%[-+]?\s*(set|do|macro|from|import\w*|load_\w+|include)\b/;
const TARGETED = /[IJ]@([\w:.-]+)/g;

/** Tells which keys the uses keep. A pillar has thousands of keys, so each pattern is filed under the steps that it spells out first. */
class Readers {
  private readonly byStart = new Map<string, Map<string, { isDumped: boolean }>>();
  /** A key that is looked through is in use, whatever is found under it. */
  private readonly passed = new Set<string>();

  add({ patterns, isDumped = false }: Pick<Fact, 'patterns' | 'isDumped'>): this {
    for (const pattern of patterns) {
      const spelled = [...keysAbove(pattern), pattern].filter((key) => !isComputedPattern(key));
      for (const key of spelled) this.passed.add(key);
      const start = spelled[spelled.length - 1];
      const known = this.byStart.get(start) ?? new Map();
      this.byStart.set(start, known.set(pattern, { isDumped: isDumped || known.get(pattern)?.isDumped }));
    }
    return this;
  }

  keep(key: string): boolean {
    const path = [...keysAbove(key), key];
    const keeps = ([pattern, { isDumped }]: [string, { isDumped: boolean }]): boolean =>
      (isDumped ? path : [key]).some((one) => fitsKey(pattern, one));
    return this.passed.has(key) || path.some((start) => [...(this.byStart.get(start) ?? [])].some(keeps));
  }
}

export function unnamedKeys(evidence: Evidence): Unnamed[] {
  const { index, seen } = evidence;
  const declared = index.uses.filter(({ kind, read }) => kind === 'key' && !index.saltenvOf(read));
  const compiled = seen.facts.map(({ fact }) => fact).filter(({ kind }) => kind === 'key');
  const bySpot = groupBy(compiled, ({ place }) => spotKey(spanOf(place)));
  const needed = neededAmong(
    evidence,
    new Set([...declared, ...compiled].map(({ patterns }) => patterns[0])),
  );
  const isUnnamed = (key: Use): boolean => {
    const [own] = key.patterns;
    const paths = bySpot.get(spotKey(spanOf(key.place))) ?? [];
    const isThere = paths.length > 0 && paths.every(({ patterns }) => patterns[0] === own);
    return isThere && !isComputed(key) && !needed.has(own) && !isUsedUnseen(evidence, own);
  };
  const doubtOn = doubts(evidence);
  return [...groupBy(declared, ({ read }) => read.file.path)]
    .filter(([path]) => !isLoadedAsData(evidence, path))
    .flatMap(([, keys]) => deletable(evidence, keys, isUnnamed))
    .map((key) => ({
      ...spanOf(key.whole ?? key.place),
      kind: 'pillar',
      name: key.name,
      doubt: doubtOn(key),
    }));
}

/** Those of `keys` that something names, with the keys above them. */
function neededAmong({ index, seen, texts }: Evidence, keys: ReadonlySet<string>): Set<string> {
  const named = new Readers();
  for (const use of index.uses.filter((one) => readsStore(one, 'pillar')))
    named.add({ ...use, patterns: use.patterns.filter((pattern) => !isOpenPattern(pattern)) });
  for (const { fact } of seen.facts) if (fact.kind === 'pillar') named.add(fact);
  // Nodegroups, and the scripts outside the roots.
  for (const { text } of texts.filter(({ root }) => root === undefined)) {
    for (const [, key] of text.matchAll(TARGETED)) named.add({ patterns: [key], isDumped: true });
  }
  return new Set([...keys].filter((key) => named.keep(key)).flatMap((key) => [key, ...keysAbove(key)]));
}

/** By Salt, which also looks for each option of the minion in its pillar, or by code outside the roots. */
function isUsedUnseen({ index, mentions }: Evidence, key: string): boolean {
  const [top] = key.split(':');
  const isCode = ({ root, path, text }: Text): boolean =>
    root === undefined &&
    path !== CONFIG &&
    !/\.(md|rst|sls|ya?ml)$/.test(path) &&
    /pillar|stack/i.test(text);
  return (
    isSaltsOwn(index, key) || index.session.opts.has(top) || mentions.of(top).some(({ by }) => isCode(by))
  );
}

/** Its keys then have readers that never look at the pillar. */
function isLoadedAsData({ index, mentions }: Evidence, path: string): boolean {
  return (
    index.uses.some((use) => use.kind === 'import' && !isOpen(use) && meansFile(use, 'pillar', path)) ||
    mentions.ofFile('pillar', path).some(({ by }) => by.root && !/\.(md|rst)$/.test(by.path))
  );
}

function doubts({ index, missing }: Evidence): (key: Use) => Doubt | undefined {
  const open = index.uses.filter(isOpen);
  const lookups = open
    .filter((use) => readsStore(use, 'pillar'))
    .map((use) => [use, new Readers().add(use)] as const);
  const absent = missing.find(({ doubt }) => doubt.at.root === 'states')?.doubt;
  return ({ patterns: [key], place }) => {
    const [lookup] = lookups.find(([, readers]) => readers.keep(key)) ?? [];
    const detail = lookup?.patterns.includes('')
      ? 'may use the whole pillar'
      : 'computes a key that could be any';
    if (lookup) return { at: index.spanOf(lookup), detail };
    const loader = open.find((use) => use.kind === 'import' && meansFile(use, 'pillar', place.file));
    return loader ? { at: index.spanOf(loader), detail: 'may load any pillar file as data' } : absent;
  };
}

/** Of one file's keys: the outermost unnamed ones whose lines can go with no effect on the others. */
function deletable({ index }: Evidence, keys: readonly Use[], isUnnamed: (key: Use) => boolean): Use[] {
  const textOf = ({ whole, place }: Use): string => spannedText(whole ?? place) ?? '';
  const parentOf = new Map<Use, Use | undefined>();
  const open: Use[] = [];
  for (const key of keys) {
    const isInside = ({ whole, place }: Use): boolean =>
      holds(spanOf(whole ?? place), spanOf(key.place).start);
    while (open.length > 0 && !isInside(open[open.length - 1])) open.pop();
    parentOf.set(key, open.at(-1));
    open.push(key);
  }
  const children = groupBy(keys, (key) => parentOf.get(key));
  const under = (parent: Use | undefined): Use[] => {
    const all = children.get(parent) ?? [];
    const gone = all.filter(
      (key) => isUnnamed(key) && !ANCHOR.test(textOf(key)) && !BINDING.test(textOf(key)),
    );
    const staying = all.filter((key) => !gone.includes(key));
    // A key with nothing left under it is None, which is no dict and replaces that of an earlier file.
    const leavesOne = (key: Use): boolean => {
      const arms = index.armsAround(key);
      return !parent || staying.some((other) => index.armsAround(other).every((arm) => arms.includes(arm)));
    };
    // An alias may show what is under an anchor in an arm that nobody takes.
    const inner = staying.filter((key) => !ANCHOR.test(textOf(key).split('\n')[0]));
    return [...gone.filter(leavesOne), ...inner.flatMap(under)];
  };
  return under(undefined);
}
