/** The keys of the pillar that nothing reads. Each is a line that a minion's pillar really has under that path. */
import { groupBy } from '../../../base/groups.js';
import { spannedText } from '../../../base/spans.js';
import type { Use } from '../../../salt/analysis/reading/index.js';
import { GAP } from '../../../salt/analysis/reading/patterns.js';
import { nameOfPattern, STEP } from '../../../salt/analysis/reading/use.js';
import {
  type Fact,
  fitsKey,
  holds,
  isComputed,
  isOpenPattern,
  keysAbove,
  meansFile,
  readsStore,
  spanOf,
  spotKey,
} from '../model.js';
import { isSaltsOwn } from '../salts-keys.js';
import type { Doubt, Evidence, Unnamed } from './verdict.js';

const ANCHOR = /(^|[\s[{,])&[\w-]+/;
/** A variable that is set inside a key's lines may be used after them. */
const BINDING = /\{%[-+]?\s*(set|do|macro|from|import\w*|load_\w+|include)\b/;
const TARGETED = /[IJ]@([\w:.-]+)/g;

/** Tells which keys the uses keep. */
class Readers {
  private readonly exact = new Set<string>();
  private readonly dumped = new Set<string>();
  private readonly computed: { pattern: string; isDumped: boolean }[] = [];

  add({ patterns, isDumped = false }: Pick<Fact, 'patterns' | 'isDumped'>): void {
    for (const pattern of patterns) {
      if (pattern.includes(GAP) || pattern.includes(STEP)) this.computed.push({ pattern, isDumped });
      else (isDumped ? this.dumped : this.exact).add(pattern);
      // A key that is looked through is in use, whatever is found under it.
      for (const above of keysAbove(pattern))
        if (!above.includes(GAP) && !above.includes(STEP)) this.exact.add(above);
    }
  }

  keep(key: string): boolean {
    const above = keysAbove(key);
    return (
      this.exact.has(key) ||
      [key, ...above].some((one) => this.dumped.has(one)) ||
      this.computed.some(
        ({ pattern, isDumped }) =>
          fitsKey(pattern, key) || (isDumped && above.some((one) => one !== '' && fitsKey(pattern, one))),
      )
    );
  }
}

export function unnamedKeys(evidence: Evidence): Unnamed[] {
  const { index, seen, texts } = evidence;
  const named = new Readers();
  const open: { readers: Readers; doubt: Doubt }[] = [];
  for (const use of index.uses.filter((one) => readsStore(one, 'pillar'))) {
    named.add({ ...use, patterns: use.patterns.filter((pattern) => !isOpenPattern(pattern)) });
    if (!use.patterns.some(isOpenPattern)) continue;
    const readers = new Readers();
    readers.add(use);
    const detail = use.patterns.includes('')
      ? 'may use the whole pillar'
      : 'computes a key that could be any';
    open.push({ readers, doubt: { at: index.spanOf(use), detail } });
  }
  for (const { fact } of seen.facts) if (fact.kind === 'pillar') named.add(fact);
  // Nodegroups, and the scripts and modules outside the roots.
  for (const { text } of texts.filter(({ root }) => root === undefined)) {
    for (const [, key] of text.matchAll(TARGETED)) named.add({ patterns: [key], isDumped: true });
  }
  const isNamedOutside = (key: string): boolean =>
    evidence.mentions
      .of(key.split(':')[0])
      .some(
        ({ by }) =>
          by.root === undefined &&
          /pillar|stack/i.test(by.text) &&
          !/\.(md|rst|sls|ya?ml)$/.test(by.path) &&
          by.path !== 'the config',
      );

  const lines = groupBy(
    seen.facts.map(({ fact }) => fact).filter(({ kind }) => kind === 'key'),
    ({ place }) => spotKey(spanOf(place)),
  );
  const declared = index.uses.filter(({ kind, read }) => kind === 'key' && !index.saltenvOf(read));
  // A GAP can hold colons, so a key is kept by one below it that fits.
  const allKeys = new Set([...declared, ...[...lines.values()].flat()].map(({ patterns }) => patterns[0]));
  const needed = new Set(
    [...allKeys].filter((key) => named.keep(key)).flatMap((key) => [key, ...keysAbove(key)]),
  );
  const urls = index.uses.filter(({ kind }) => kind === 'import');
  const missing = evidence.missing.find(({ doubt }) => doubt.at.root === 'states')?.doubt;

  return [...groupBy(declared, ({ read }) => read).entries()].flatMap(([read, keys]) => {
    const { path } = read.file;
    // A file that is loaded as data has other readers.
    if (
      urls.some((use) => meansFile(use, 'pillar', path)) ||
      evidence.mentions.ofFile('pillar', path).some(({ by }) => by.root && !/\.(md|rst)$/.test(by.path))
    )
      return [];
    const isUnnamed = (key: Use): boolean => {
      const [own] = key.patterns;
      const paths = lines.get(spotKey(spanOf(key.place))) ?? [];
      return (
        !isComputed(key) &&
        paths.length > 0 &&
        paths.every(({ patterns }) => patterns[0] === own) &&
        !needed.has(own) &&
        !isSaltsOwn(index, own) &&
        // `config.get` and many modules look for an option of the minion in its pillar too.
        !index.session.opts.has(own.split(':')[0]) &&
        !isNamedOutside(own)
      );
    };
    return deletable(evidence, keys, isUnnamed).map((key): Unnamed => {
      const [own] = key.patterns;
      const doubt = open.find(({ readers }) => readers.keep(own))?.doubt ?? missing;
      return { ...spanOf(key.whole ?? key.place), kind: 'pillar', name: nameOfPattern(own), doubt };
    });
  });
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
