import { unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { type Message, say } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { ipAddress, parseAddress, parseNetwork } from '../../semantics/library/ipaddress.js';
import { contains, isIterable } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { compileRegex } from '../../semantics/regex/index.js';
import { split } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import { valueError } from '../../semantics/values/exceptions.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, textOf, Unknown } from '../../semantics/values/types.js';
import type { IdTest } from '../context/minion.js';
import { follow } from '../data/traverse.js';
import { functionName } from '../releases/names.js';
import type { Release } from '../releases/release.js';
import { evaluate, type Token } from './compound.js';
import { expandNodegroup, OPERATORS } from './nodegroups.js';
import { byEquality, byGlob, byRegex, type Comparison, subdictMatch } from './subdict.js';
import type { Matcher, Subject, Verdict } from './target.js';

function never(subject: Subject, reason: Message): false {
  subject.complain?.(reason);
  return false;
}

function passes({ minion, id }: Subject, test: IdTest, pattern: string): boolean {
  return id === undefined ? minion.testId(test, pattern) : test(id, pattern);
}

const fitsRegex: IdTest = (id, pattern) => compileRegex(pattern).match(id) !== null;
const isListed: IdTest = (id, names) => `,${names},`.includes(`,${id},`);

function fitsGlob(subject: Subject, pattern: string): boolean {
  if (subject.onMaster && pattern.includes(',') && subject.minion.release.splitsGlobs)
    return pattern.split(',').some((part) => passes(subject, fnmatch, part));
  return passes(subject, fnmatch, pattern);
}

const glob: Matcher = (subject, target) => {
  const pattern = textOf(target);
  return pattern === undefined ? never(subject, say`it is not a string`) : fitsGlob(subject, pattern);
};

const pcre: Matcher = (subject, target) => passes(subject, fitsRegex, requireText(target, say`a target`));

const list: Matcher = (subject, target) => {
  const text = textOf(target);
  if (text !== undefined) return passes(subject, isListed, text);
  return isIterable(target) && contains(target, subject.id ?? subject.minion.id);
};

function byData(source: 'grains' | 'pillar', compare: Comparison): Matcher {
  return (subject, target, delimiter = ':') => {
    const text = requireText(target, say`a target`);
    if (delimiter === '') throw valueError(say`empty separator`);
    if (!text.includes(delimiter))
      return never(subject, say`'${text}' lacks the '${delimiter}' after its key`);
    const { minion } = subject;
    const steps = text.slice(0, text.lastIndexOf(delimiter)).split(delimiter);
    minion.read(source, steps);
    const found = follow(minion[source], steps);
    const rule = { fits: compare, keys: minion.release.matchesKeys };
    if (!(found instanceof Unknown)) return subdictMatch(minion[source], text, rule, delimiter);
    minion.warn(
      'unknown_branch',
      say`the target '${text}' depends on ${functionName(minion.release.tables, found.fun)}, and was taken as no match`,
    );
    return false;
  };
}

const ipcidr: Matcher = (subject, target) => {
  const address = parseAddress(target);
  const network = parseNetwork(target);
  if (!network) {
    never(subject, say`'${str(target)}' is neither an address nor a network without host bits`);
    return [];
  }
  const { version } = network.address;
  subject.minion.read('grains', [`ipv${version}`]);
  const own = subject.minion.grains.get(`ipv${version}`);
  if (own === undefined) return false;
  if (address) return contains(own, address.toString());
  return (itemsOf(own) ?? [own]).some((item) => network.contains(ipAddress(item)));
};

export const ENGINES = new Map([
  ['G', 'grain'],
  ['P', 'grain_pcre'],
  ['I', 'pillar'],
  ['J', 'pillar_pcre'],
  ['L', 'list'],
  ['S', 'ipcidr'],
  ['E', 'pcre'],
]);

/** `G@os:Debian`, or `G%@os%Debian` with a delimiter of its own. */
export const ENGINE_WORD = /^(?:([GPIJ])(.)?|([LNSER]))@(.+)$/u;

const compound: Matcher = (subject, target) => {
  const text = textOf(target);
  const words =
    text === undefined ? itemsOf(target)?.map((word) => requireText(word, say`a target`)) : split(text);
  if (words === undefined) return never(subject, say`it is not a string`);
  const tokens: Token[] = [];
  const pending = words.toReversed();
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    spend(1);
    const [, dataEngine, delimiter, otherEngine, pattern] = ENGINE_WORD.exec(word) ?? [];
    const engine = dataEngine ?? otherEngine;
    if (OPERATORS.has(word)) tokens.push(word);
    else if (/^[TM]@./.test(word) && subject.minion.release.hasResources)
      tokens.push(resourceWord(subject, word));
    else if (engine === undefined) tokens.push(globWord(subject, word));
    else if (engine === 'N')
      for (const part of expandNodegroup(subject, pattern).toReversed()) pending.push(part);
    else {
      const isExact = subject.exactPillar && (engine === 'I' || engine === 'J');
      const matcher = findMatcher(isExact ? 'pillar_exact' : (ENGINES.get(engine) ?? null));
      if (!matcher && hasRangeServer(subject))
        throw unsupported(say`only the range_server knows whom R@ means`);
      if (!matcher) return never(subject, say`R@ needs a range server`);
      tokens.push(matcher(subject, pattern, delimiter));
    }
  }
  return (
    evaluate(tokens) ?? never(subject, say`its words are not joined by and, or, not and paired brackets`)
  );
};

/** The matchers of a release with resources: `TYPE` or `TYPE:ID` of one that the minion manages, or the minion's own id. */
const OF_RESOURCES = new Map<Value, Matcher>([
  ['managing_minion', ({ minion, id = minion.id }, target) => target === id],
  [
    'resource',
    ({ minion }, target) => {
      const [type, ...name] = str(target).split(':');
      const resources = minion.opts.get('resources');
      const managed = (resources instanceof Dict && resources.get(type)) || [];
      return name.length > 0 ? contains(managed, name.join(':')) : truthy(managed);
    },
  ],
]);

/** Stock Salt names a server too, but lacks the library that would ask it. A site that names its own has both. */
function hasRangeServer({ minion: { opts, release } }: Subject): boolean {
  const server = opts.get('range_server') ?? null;
  return truthy(server) && server !== release.defaultOpts().get('range_server');
}

function resourceWord(subject: Subject, word: string): Verdict {
  return (
    OF_RESOURCES.get(word[0] === 'M' ? 'managing_minion' : 'resource')?.(subject, word.slice(2)) ?? false
  );
}

function globWord(subject: Subject, word: string): Verdict {
  if (/^\(|\)$/.test(word)) subject.complain?.(say`the bracket in '${word}' needs a space on each side`);
  else if (/^[A-Z]@/.test(word)) subject.complain?.(say`'${word}' starts with no known matcher`);
  return fitsGlob(subject, word);
}

/** By the name that a top file's `match` gives. One fails with a Python exception where Salt's does. */
export const MATCHERS = {
  glob,
  pcre,
  list,
  ipcidr,
  compound,
  grain: byData('grains', byGlob),
  grain_pcre: byData('grains', byRegex),
  pillar: byData('pillar', byGlob),
  pillar_pcre: byData('pillar', byRegex),
  pillar_exact: byData('pillar', byEquality),
  nodegroup: (subject, target) => {
    const words = expandNodegroup(subject, str(target));
    return words.length > 0 && compound(subject, words);
  },
} satisfies Record<string, Matcher>;

export function findMatcher(name: Value, release?: Release): Matcher | undefined {
  if (OF_RESOURCES.has(name) && release?.hasResources) return OF_RESOURCES.get(name);
  return typeof name === 'string' && Object.hasOwn(MATCHERS, name)
    ? MATCHERS[name as keyof typeof MATCHERS]
    : undefined;
}
