/** Any SLS of the tree may be applied beside any other, so a forced run's requisite is held to all that they declare. */
import { spend } from '../../../base/limits.js';
import { didYouMean, type Message, say, term } from '../../../base/message.js';
import { isOneSlip, nearMatches } from '../../../base/near.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { Unknown } from '../../../semantics/values/types.js';
import { isGlob } from '../../files/globs.js';
import { REVERSED } from '../../states/requisites.js';
import type { Finding } from '../check/findings.js';
import type { Declared, Wanted } from './links.js';

/** What all paths of all SLS files declare and ask for. */
export interface Links {
  readonly declared: readonly Declared[];
  readonly wanted: readonly Wanted[];
  /** Whether there may be states that no run saw, as in a formula that the checkout lacks. */
  readonly isOpen: boolean;
}

/** A search for near names reads every name of a module. */
const MOST_SEARCHES = 100;

/** The names under each state module, and under `id` all of them. */
class Names {
  private readonly byState = new Map<string, Set<string>>();

  constructor(entries: readonly Declared[]) {
    for (const [state, name] of entries) {
      for (const key of [state, 'id']) this.byState.set(key, (this.byState.get(key) ?? new Set()).add(name));
    }
  }

  /** With those of the states whose module is computed. */
  has(state: string, name: string): boolean {
    return [state, Unknown.text].some((key) => this.byState.get(key)?.has(name));
  }

  under(state: string): string[] {
    const names = [state, Unknown.text].flatMap((key) => [...(this.byState.get(key) ?? [])]);
    spend(names.length);
    return names;
  }
}

/** Those of `wanted` whose targets `declared` does not spell out. */
export function unresolved({ declared, wanted }: Links): Wanted[] {
  const names = new Names(declared);
  return wanted.filter((one) => !one.isUnsure && !names.has(stateOf(one), one.target));
}

/** An `extend` finds an ID under any module. */
function stateOf({ keyword, state }: Wanted): string {
  return keyword === 'extend' ? 'id' : state;
}

/**
 * An error for each of `asked` that no state can be. Where an unseen or a computed state could be it, there is a
 * warning only if it is one slip away from a name that the tree declares, or else that it asks for elsewhere.
 */
export function missingTargets(asked: readonly Wanted[], { declared, wanted, isOpen }: Links): Finding[] {
  const isPattern = ([, name]: Declared): boolean => name.includes(Unknown.text);
  const spelled = new Names(declared.filter((entry) => !isPattern(entry)));
  const patterns = new Names(declared.filter(isPattern));
  const inUse = new Names(wanted.map(({ state, target }) => [state, target]));
  const uses = new Map<string, number>();
  for (const { target } of wanted) uses.set(target, (uses.get(target) ?? 0) + 1);
  let searches = 0;

  return asked.flatMap((one): Finding[] => {
    const { target } = one;
    const state = stateOf(one);
    const [names, computed] = [spelled.under(state), patterns.under(state)];
    if (isGlob(target) && (computed.length > 0 || names.some((name) => fnmatch(name, target)))) return [];
    const slips = names.filter((name) => isOneSlip(target, name));
    if (!isOpen && !computed.some((pattern) => fits(target, pattern))) {
      const near = slips.length > 0 || searches++ >= MOST_SEARCHES ? slips : nearMatches(target, names);
      return [finding(one, isDropped(one) ? 'warning' : 'error', say`which no SLS declares`, near)];
    }
    // Of two spellings that only requisites use, the rarer is the slip.
    const isCommoner = (name: string): boolean => (uses.get(name) ?? 0) >= (uses.get(target) ?? 0);
    const near =
      slips.length > 0
        ? slips
        : inUse.under(state).filter((name) => isOneSlip(target, name) && isCommoner(name));
    return near.length > 0 ? [finding(one, 'warning', say`which no SLS spells out`, near)] : [];
  });
}

function fits(name: string, pattern: string): boolean {
  const parts = pattern.split(Unknown.text).map((part) => part.replace(/[*?[]/g, '[$&]'));
  return fnmatch(name, parts.join('*'));
}

/** Salt passes over some requisites that name nothing. */
function isDropped({ keyword, state }: Wanted): boolean {
  return keyword.startsWith('use') || (state === 'id' && REVERSED.includes(keyword));
}

function finding(
  wanted: Wanted,
  severity: Finding['severity'],
  problem: Message,
  near: readonly string[],
): Finding {
  const { keyword, state, target, label, place } = wanted;
  const hint = didYouMean(near.slice(0, 2));
  if (keyword === 'extend')
    return {
      code: 'missing_extend',
      severity,
      place,
      detail: say`an extend names '${target}', ${problem}${hint}`,
    };
  const named = state === 'id' ? target : say`${state}: ${target}`;
  const detail = say`the ${term(keyword)} of '${label}' names '${named}', ${problem}${hint}`;
  return { code: 'missing_requisite', severity, place, detail };
}
