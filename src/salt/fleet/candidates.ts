/**
 * Narrows down whom a target may mean, so that a fleet in which each minion asks for its own cluster costs no walk
 * over all for each. It only rules minions out. The matchers still decide on the rest.
 */
import { spend } from '../../base/limits.js';
import { str } from '../../semantics/operations/print.js';
import { split } from '../../semantics/text/strings.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import { follow } from '../data/traverse.js';
import { OPERATORS } from '../match/nodegroups.js';
import type { Subject } from '../match/target.js';

type Minion = Subject['minion'];

/** One way to file the minions. */
export interface Filing {
  /** Filings of one name are the same. */
  readonly name: string;
  /** Nothing for a minion that cannot be filed, and so is never ruled out. */
  keysOf(minion: Minion): readonly string[] | undefined;
}

/** A minion can only match if `filing` gives it this key. */
export interface Need {
  readonly filing: Filing;
  readonly key: string;
}

/** The places of minions in a list, by their keys. */
export class Index {
  private readonly filed = new Map<string, number[]>();
  private readonly unfiled: number[] = [];

  constructor(filing: Filing, minions: readonly Minion[]) {
    for (const [place, minion] of minions.entries()) {
      spend(1);
      const keys = filing.keysOf(minion);
      if (!keys) this.unfiled.push(place);
      for (const key of keys ?? []) {
        if (!this.filed.has(key)) this.filed.set(key, []);
        this.filed.get(key)?.push(place);
      }
    }
  }

  /** How many `find` gives. */
  count(key: string): number {
    return this.unfiled.length + (this.filed.get(key)?.length ?? 0);
  }

  /** All who may have `key`. */
  find(key: string): number[] {
    return this.unfiled.concat(this.filed.get(key) ?? []);
  }
}

const WILDCARD = /[*?[\]]/;
const ID: Filing = { name: 'id', keysOf: ({ id }) => [id] };

/** A minion that matches meets all needs of at least one of these lists. `type` names a matcher. */
export function needsOf(target: string, type: string): Need[][] {
  if (type === 'compound') return compoundNeeds(split(target));
  if (type === 'glob') return [idNeeds(target)];
  if (type === 'grain') return [dataNeeds('grains', target)];
  return [type === 'pillar' || type === 'pillar_exact' ? dataNeeds('pillar', target) : []];
}

/** Only a word that stands outside all brackets, and not after `not`, has to hold. */
function compoundNeeds(words: readonly string[]): Need[][] {
  // A nodegroup is pasted in without brackets, and may bring an `or`.
  if (words.some((word) => word.startsWith('N@'))) return [[]];
  const alternatives: Need[][] = [[]];
  let depth = 0;
  for (const [at, word] of words.entries()) {
    if (word === '(') depth++;
    else if (word === ')') depth--;
    else if (depth !== 0) continue;
    else if (word === 'or') alternatives.push([]);
    else if (!OPERATORS.has(word) && words[at - 1] !== 'not') alternatives.at(-1)?.push(...wordNeeds(word));
  }
  return alternatives;
}

function wordNeeds(word: string): Need[] {
  const pattern = word.slice(2);
  if (word.startsWith('G@')) return dataNeeds('grains', pattern);
  if (word.startsWith('I@')) return dataNeeds('pillar', pattern);
  return word.includes('@') ? [] : idNeeds(word);
}

function idNeeds(pattern: string): Need[] {
  // Some releases split a glob at its commas.
  return pattern.includes(',') ? [] : globNeeds(ID, pattern);
}

function dataNeeds(source: 'grains' | 'pillar', target: string): Need[] {
  const steps = target.split(':');
  const pattern = steps.pop() as string;
  // In `G@@os@Debian`, the first `@` is the word's own delimiter.
  if (steps.length === 0 || steps.some((step) => WILDCARD.test(step) || step.startsWith('@'))) return [];
  const filing: Filing = {
    name: JSON.stringify([source, steps]),
    keysOf: (minion) => textsAt(minion[source], steps),
  };
  return globNeeds(filing, pattern.toLowerCase());
}

/** A text that fits a glob starts and ends as the glob does. */
function globNeeds(texts: Filing, pattern: string): Need[] {
  const literals = pattern.split(WILDCARD);
  if (literals.length === 1) return [{ filing: texts, key: pattern }];
  const [start, end] = [literals[0], literals[literals.length - 1]];
  const need = (literal: string, from: number, to?: number): Need => ({
    filing: {
      name: `${texts.name} ${from} ${to}`,
      keysOf: (minion) => texts.keysOf(minion)?.map((text) => text.slice(from, to)),
    },
    key: literal,
  });
  return [need(start, 0, start.length), need(end, -end.length)].filter(({ key }) => key !== '');
}

/** What `subdictMatch` would compare. Nothing where the data has a shape in which it can match in further ways. */
function textsAt(data: Dict, steps: readonly string[]): string[] | undefined {
  let found: Value | undefined = data;
  for (const step of steps) {
    if (!(found instanceof Dict) || found.keys().some((key) => str(key).includes(':'))) return undefined;
    found = follow(found, [step]);
    if (found === undefined) return [];
  }
  const items = itemsOf(found) ?? [found];
  if (items.some((item) => typeof item === 'object' && item !== null)) return undefined;
  return items.map((item) => str(item).toLowerCase());
}
