/** Minions that may meet a list of terms, the likeliest first. The real matcher then says which one does. */
import { update } from '../../salt/data/merge.js';
import { byGlob, byRegex, subdictMatch } from '../../salt/match/subdict.js';
import { PLATFORM_NAMES, platformGrains, USUAL_PLATFORM } from '../../salt/releases/platforms.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { parseNetwork } from '../../semantics/library/ipaddress.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import { systemOf } from './systems.js';
import { instanceOf, instancesOfRegex, type Term } from './targets.js';

/** The grains that name a system. A target that asks for one needs a platform, and no grain of its own. */
export const OF_SYSTEM = /^(os(?!arch)|kernel$|lsb_distrib_|init$)/;
export const ID_MATCHERS = ['glob', 'list', 'pcre'];

export interface Setting {
  /** Those that the minions run, unless a target asks for another. */
  readonly platforms: readonly string[];
  /** Whether the operator named them, so that no other may be taken. */
  readonly isFixed: boolean;
  /** Ids that have files of their own in the tree. */
  readonly knownIds: readonly string[];
  /** Ids that a target spells out. */
  readonly spelledIds: readonly string[];
  readonly usualId: string;
}

/** Each has an `id`, and only the other fields that the terms need. None if no platform fits. */
export function samplesFor(terms: readonly Term[], setting: Setting): Dict[] {
  const ofData = (kind: string): Term[] => terms.filter(({ matcher }) => matcher.startsWith(kind));
  const ofSystem = ofData('grain').filter((term) => OF_SYSTEM.test(stepsOf(term)[0]));
  const ofId = ofData('grain').filter((term) => stepsOf(term)[0] === 'id');
  const own = ofData('grain').filter((term) => !ofSystem.includes(term) && !ofId.includes(term));
  const { platforms, isFixed } = setting;
  const fitting = [
    ...new Set(isFixed ? platforms : [...platforms, USUAL_PLATFORM, ...PLATFORM_NAMES]),
  ].filter((name) => ofSystem.every((term) => fits(platformGrains(name) as Dict, term)));
  // For `os:RedHat` or `osmajorrelease:7`, the grain is laid over the nearest platform that we have.
  const nearest = fitting.length > 0 || isFixed ? undefined : nearestTo(ofSystem, platforms[0]);
  const addresses = ofData('ipcidr').map(addressFor);
  const grains = addresses.reduce(merged, dataFor(nearest ? [...own, ...ofSystem] : own));
  const pillar = dataFor(ofData('pillar'));

  const asId = ofId.map((term) => ({
    matcher: isRegex(term) ? 'pcre' : 'glob',
    pattern: stepsOf(term)[1] ?? '',
  }));
  const named = [...terms, ...asId].filter(
    ({ matcher, pattern }) => ID_MATCHERS.includes(matcher) && pattern !== '*',
  );
  const label = terms
    .filter((term) => !ID_MATCHERS.includes(term.matcher))
    .flatMap(wordsFor)
    .join('-');
  const ids =
    named.length > 0
      ? idsFor(named, [...setting.knownIds, ...setting.spelledIds])
      : [...setting.knownIds.slice(0, 1), label || setting.usualId, 'other'];

  // A target may also deny a system, so the others are tried last.
  const choices = ofSystem.length > 0 ? (nearest ? [nearest] : fitting) : [undefined, ...fitting];
  const pairs = [...ids.map((id) => [id, choices[0]]), ...choices.slice(1).map((name) => [ids[0], name])];
  if (choices.length === 0) return [];
  return pairs.map(([id, platform]) =>
    Dict.of({
      id,
      grains: grains.size > 0 ? grains : undefined,
      pillar_override: pillar.size > 0 ? pillar : undefined,
      platform,
    }),
  );
}

/** The ids among the terms that are no patterns. A minion with one gets what both top files mean for that host. */
export function spelledIds(terms: readonly Term[]): string[] {
  return terms.flatMap(({ matcher, pattern }) =>
    matcher === 'list' || (matcher === 'glob' && !/[*?[]/.test(pattern)) ? pattern : [],
  );
}

function idsFor(terms: readonly Term[], knownIds: readonly string[]): string[] {
  const isMatched = (id: string): boolean =>
    terms.every((term) => (isRegex(term) ? byRegex(id, term.pattern) : fnmatch(id, term.pattern)));
  const texts = terms.map((term) =>
    isRegex(term)
      ? instancesOfRegex(term.pattern)
      : ['1', '2', 'x'].map((filler) => instanceOf(term.pattern, filler)),
  );
  // `web* and *.prod` needs a name that has both parts.
  const parts = texts.map(([first]) => first);
  const joined = terms.length > 1 ? [parts.join(''), parts.toReversed().join('')] : [];
  const made = [...texts.flat(), ...joined].filter((id) => id !== '');
  return [...new Set([...knownIds, ...made])].filter(isMatched);
}

function isRegex({ matcher }: Term): boolean {
  return matcher.endsWith('pcre');
}

function fits(grains: Dict, term: Term): boolean {
  return subdictMatch(
    grains,
    term.pattern,
    { fits: isRegex(term) ? byRegex : byGlob, keys: false },
    term.delimiter,
  );
}

/** The keys, and last the pattern for the value. A regex may hold the delimiter itself, as in `(?:a|b)`. */
function stepsOf(term: Term): string[] {
  const { pattern, delimiter = ':' } = term;
  const steps = pattern.split(delimiter);
  const first = isRegex(term) ? steps.findIndex((step) => /[([\\]/.test(step)) : -1;
  return first < 1 ? steps : [...steps.slice(0, first), steps.slice(first).join(delimiter)];
}

function wordsFor(term: Term): string[] {
  if (term.matcher === 'ipcidr') return [term.pattern.replace(/\W+/g, '-')];
  const steps = stepsOf(term);
  const last = steps[steps.length - 1];
  const value = isRegex(term) ? instancesOfRegex(last)[0] : instanceOf(last);
  return [...steps.slice(0, -1).map((key) => instanceOf(key)), value];
}

/** Nothing if the terms name a system that is like none of ours. */
function nearestTo(terms: readonly Term[], usual: string): string | undefined {
  const values = terms.map((term) => wordsFor(term).at(-1) ?? '').filter((value) => /^\D/.test(value));
  return values.length === 0 ? usual : values.flatMap((value) => systemOf(value) ?? []).at(-1)?.platform;
}

function dataFor(terms: readonly Term[]): Dict {
  const all = terms.map(wordsFor).filter((words) => words.length > 1);
  const parts = all.map((words) => {
    const keys = words.slice(0, -1);
    // Beside `a:b:c`, the term `a:d` can only ask for a key of `a`, whose value we cannot know.
    const isKey = all.some(
      (other) => other.length > words.length && keys.every((key, at) => other[at] === key),
    );
    return isKey ? dataAt(words, Unknown.text) : dataAt(keys, words[words.length - 1]);
  });
  return parts.reduce(merged, new Dict());
}

/** A grain with a plural name, such as `roles`, is a list by custom. */
export function dataAt(keys: readonly string[], text: string): Dict {
  const value = /^(true|false)$/i.test(text) ? text.length === 'true'.length : text;
  if (keys[0] === 'osmajorrelease' && /^\d+$/.test(text)) return Dict.single(keys[0], Number(text));
  const leaf = /[^osu]s$/.test(keys[keys.length - 1]) && typeof value === 'string' ? [value] : value;
  return keys.reduceRight<Value>((inner, key) => Dict.single(key, inner), leaf) as Dict;
}

function addressFor({ pattern }: Term): Dict {
  const network = parseNetwork(pattern);
  if (!network) return new Dict();
  const address = network.at(network.size > 2n ? 1n : 0n);
  return Dict.single(`ipv${address.version}`, [
    address.version === 4 ? '127.0.0.1' : '::1',
    address.toString(),
  ]);
}

/** Lists are joined, so that `G@roles:a and G@roles:b` gives both roles. */
function merged(all: Dict, data: Dict): Dict {
  return update(all, data, true, true);
}
