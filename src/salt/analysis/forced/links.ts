/** What the states of a forced run declare and ask for. It is plain data, which requisites.ts judges for the whole tree. */
import type { Place } from '../../../base/fault.js';
import { spannedText } from '../../../base/spans.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../../semantics/values/types.js';
import { firstEntry } from '../../data/traverse.js';
import { itemPlace, placeOf, valuePlaceOf } from '../../files/faults.js';
import { REQUISITE_KEYWORDS } from '../../states/high.js';
import { isOwnText } from './own-text.js';

/** An ID or a name under a state module. `<computed>` in either stands for any text. */
export type Declared = readonly [state: string, name: string];

/** A requisite, or with the keyword `extend` an extension, whose target the file spells out. */
export interface Wanted {
  readonly keyword: string;
  /** A state module, or `id` for any. */
  readonly state: string;
  readonly target: string;
  /** The state that has it, as `module: ID`. */
  readonly label: string;
  /** Without its source. */
  readonly place: Place;
  /** Whether no minion may ever get there. It then only shows that the name is in use. */
  readonly isUnsure: boolean;
}

const EXPRESSIONS = /\{[{%].*[}%]\}/s;

/** The ID `id` of `high`, and the names that `args` give it. */
export function declaredBy(high: Dict, id: Value, state: string, args: readonly Value[]): Declared[] {
  const names = spellings(id, placeOf(high, id));
  for (const arg of args) {
    if (!(arg instanceof Dict)) continue;
    if (arg.has('name')) names.push(...spellings(arg.get('name') ?? null, valuePlaceOf(arg, 'name')));
    const listed = itemsOf(arg.get('names')) ?? [];
    for (const [index, item] of listed.entries())
      names.push(...spellings(firstEntry(item)?.[0] ?? item, itemPlace(listed, index)));
  }
  return names.map((name) => [state, name]);
}

/** The name as this run wrote it. Where an expression had a part in that, also all that it could have written. */
function spellings(name: Value, place: Place | undefined): string[] {
  // Two computed keys that print alike are told apart by a number.
  const written = str(name).replace(/(?<=<computed>.*) \(\d+\)$/s, '');
  if (isOwnText(place as Place) || written.includes(Unknown.text)) return [written];
  const source = (place && spannedText(place))?.replace(/^["']|["']$/g, '') ?? '';
  return [written, EXPRESSIONS.test(source) ? source.replace(EXPRESSIONS, Unknown.text) : Unknown.text];
}

export function isRequisite(keyword: string): boolean {
  return (
    keyword !== 'onfail_stop' &&
    (REQUISITE_KEYWORDS.has(keyword.replace(/_in$/, '')) || /^use(_in)?$/.test(keyword))
  );
}

/** Whether any of a state's `args` is for its function. */
export function givesArguments(args: readonly Value[]): boolean {
  return args.some((arg) => arg instanceof Dict && !isRequisite(str(arg.firstKey() ?? null)));
}

/** The requisites among a state's arguments whose targets are the file's own text. */
export function requisitesOf(
  args: readonly Value[],
): Pick<Wanted, 'keyword' | 'state' | 'target' | 'place'>[] {
  return args.flatMap((arg) => {
    const [keyword, given] = firstEntry(arg) ?? [];
    if (typeof keyword !== 'string' || !isRequisite(keyword)) return [];
    const items = itemsOf(given) ?? [];
    return items.flatMap((item, index) => {
      const [key, target] = firstEntry(item) ?? ['id', item];
      const place = item instanceof Dict ? valuePlaceOf(item, key) : itemPlace(items, index);
      if (typeof target !== 'string' || target.includes(Unknown.text) || !isOwnText(place)) return [];
      return [{ keyword, state: str(key).split('.')[0], target, place }];
    });
  });
}
