import { spend } from '../../base/limits.js';
import { type Message, say } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { itemOrigins } from '../../base/origin.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Key } from '../../semantics/values/hash.js';
import type { Value } from '../../semantics/values/object.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, placeOf, StateFault } from '../files/faults.js';
import { isInternal, REQUISITE_KEYWORDS, StateIndex, statesOf } from './high.js';
import { VERIFIED_REQUISITES } from './verify.js';

/** An `extend`, or an `_in` requisite, that finds no state to attach to. */
export class MissingTarget extends StateFault {
  constructor(
    readonly state: string,
    readonly target: string,
    ...fault: ConstructorParameters<typeof StateFault>
  ) {
    super(...fault);
  }
}

/**
 * Applies `{ID: body}` mappings to `high`, as `reconcile_extend` does. `strict` is for those that come
 * from requisites, whose module must fit too.
 */
export function applyExtensions(
  high: Dict,
  extensions: readonly Dict[],
  strict: boolean,
  faults: Faults,
  sought: Set<Key>,
): void {
  const index = new StateIndex(high, sought);
  const excluded = new Set(excludedBy(high, 'sls'));
  for (const extension of extensions) {
    extension.each((body, name) => {
      const [state] = statesOf(body);
      if (!(body instanceof Dict) || state === undefined) {
        return faults.report(say`the extension of '${str(name)}' holds no state`, placeOf(extension, name));
      }
      const found = index.find(name, state, strict);
      const target = found.length === 1 ? high.get(found[0][0]) : undefined;
      if (!(target instanceof Dict)) {
        return faults.add(
          missingTarget(high, extension, name, state, whyMissing(index, name, state, found.length), strict),
        );
      }
      if (excluded.has(body.get('__sls__') ?? null)) return;
      extendBody(target, body, faults);
      index.enter(found[0][0]);
    });
  }
}

function whyMissing(index: StateIndex, name: Value, state: string, count: number): Message {
  if (count > 1) return say`which is the value of ${count} arguments, and no ID`;
  const lister = index.lister(name, state);
  if (lister === undefined) return say`which no included SLS declares`;
  return say`which is only one of the names of '${str(lister)}': Salt does not look there, so name that ID`;
}

function missingTarget(
  high: Dict,
  extension: Dict,
  name: Value,
  state: string,
  problem: Message,
  strict: boolean,
): MissingTarget {
  const target = str(name);
  const subject = strict ? say`a requisite names '${state}: ${target}'` : say`an extend names '${target}'`;
  const finding = strict ? 'missing_requisite' : 'missing_extend';
  const fault = new MissingTarget(
    state,
    target,
    say`${subject}, ${problem}`,
    placeOf(extension, name),
    finding,
  );
  fault.suggestions = nearMatches(
    target,
    high.keys().map((id) => str(id)),
  );
  return fault;
}

function extendBody(target: Dict, body: Dict, faults: Faults): void {
  body.each((additions, state) => {
    if (isInternal(state)) return;
    const args = target.get(state);
    if (args === undefined) {
      target.adopt(body, state, additions);
    } else if (Array.isArray(args) && isIterable(additions)) {
      for (const addition of toList(additions)) {
        const [key = null] = firstEntry(addition) ?? [];
        if (!extendArguments(args, addition)) {
          faults.report(
            say`'${str(key)}' can be extended only from one list to another`,
            placeOf(addition, key),
          );
        }
      }
    } else
      faults.report(say`the extension of '${str(state)}' needs a list of arguments`, placeOf(body, state));
  });
}

/** A requisite list grows, and any other argument is replaced. False if the two cannot be joined. */
function extendArguments(args: Value[], addition: Value): boolean {
  const [key, value = null] = firstEntry(addition) ?? [];
  let merged = false;
  spend(args.length);
  for (const [position, arg] of args.entries()) {
    const [ownKey, own] = firstEntry(arg) ?? [];
    const sameKey = key !== undefined && key === ownKey;
    if (sameKey && REQUISITE_KEYWORDS.has(key)) {
      // A malformed list of these is reported where it was written.
      if (!Array.isArray(own)) return VERIFIED_REQUISITES.has(key);
      if (!isIterable(value)) return false;
      appendItems(own, value);
    } else if (sameKey || (typeof arg === 'string' && typeof addition === 'string'))
      args[position] = addition;
    else {
      // Salt puts `name` in the place of `names`, and then appends it as well.
      if (key === 'name' && ownKey === 'names') args[position] = addition;
      continue;
    }
    merged = true;
  }
  if (!merged) args.push(addition);
  return true;
}

function appendItems(list: Value[], more: Value): void {
  const origins = Array.isArray(more) && itemOrigins.get(more);
  if (origins) itemOrigins.set(list, [...list.map((_, i) => itemOrigins.get(list)?.[i]), ...origins]);
  const items = toList(more);
  spend(items.length);
  for (const item of items) list.push(item);
}

function excludedBy(high: Dict, kind: 'sls' | 'id'): Value[] {
  const entries = high.get('__exclude__');
  if (!Array.isArray(entries)) return [];
  return entries.flatMap((entry) => {
    const value = entry instanceof Dict ? entry.size === 1 && entry.get(kind) : kind === 'sls' && entry;
    return typeof value === 'string' ? [value] : [];
  });
}

/** Removes the states that an `exclude` names by ID, or by a glob of their SLS. */
export function applyExclude(high: Dict): void {
  const patterns = excludedBy(high, 'sls');
  for (const id of excludedBy(high, 'id')) high.delete(id);
  high.delete('__exclude__');
  if (patterns.length === 0) return;
  high.each((body, id) => {
    const sls = body instanceof Dict && body.get('__sls__');
    spend(patterns.length);
    if (sls && patterns.some((pattern) => fnmatch(str(sls), str(pattern)))) high.delete(id);
  });
}
