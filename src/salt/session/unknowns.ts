/** The request field `unknown`: parts of `context` that are not known yet, as in a plan. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import type { Journal } from '../context/journal.js';
import { keyIn } from '../data/traverse.js';

const MOST_NAMED = 5;

function unknownPaths(fields: Dict): string[] {
  return (itemsOf(fields.get('unknown')) ?? []).map((path) => str(path));
}

/** Tells the render that it has unknown values from the start, and the caller which. */
export function noteUnknowns(fields: Dict, journal: Journal): void {
  const paths = unknownPaths(fields);
  if (paths.length === 0) return;
  // Text that one was printed into no longer says which.
  journal.unknown = new Unknown('an unknown part of the context');
  const more = paths.length > MOST_NAMED ? ` or ${paths.length - MOST_NAMED} more` : '';
  const named = paths.slice(0, MOST_NAMED).join(', ') + more;
  journal.warn('unknown_value', say`whatever depends on the context's ${named} is ${term(Unknown.text)}`);
}

/** Puts an unknown value at each of the paths in the `context` of `fields`. Fails if one cannot be followed. */
export function markUnknowns(fields: Dict): Dict {
  const own = new Set<Value>();
  for (const path of unknownPaths(fields)) fields.set('context', marked(fields.get('context'), path, own));
  return fields;
}

/** A plan leaves out what it does not know, so keys are added as needed. `own` holds the containers that are ours to change. */
function marked(context: Value | undefined, path: string, own: Set<Value>): Value {
  // A YAML alias may share a container with a part that is known.
  const owned = (value: Value | undefined): Value => {
    if (value !== undefined && own.has(value)) return value;
    const copy = Array.isArray(value)
      ? [...value]
      : value instanceof Dict
        ? value.copy()
        : (value ?? new Dict());
    own.add(copy);
    return copy;
  };
  const root = owned(context);
  const steps = path.split(':');
  let parent = root;
  for (const [i, step] of steps.entries()) {
    if (parent instanceof Unknown) break;
    const next = (present: Value | undefined): Value =>
      i === steps.length - 1 ? new Unknown(`the context's ${path}`) : owned(present);
    if (parent instanceof Dict && step !== '') {
      const key: Value = keyIn(parent, step) ?? step;
      const child = next(parent.get(key));
      parent.set(key, child);
      parent = child;
    } else if (Array.isArray(parent) && /^\d+$/.test(step) && Number(step) < parent.length) {
      parent[Number(step)] = next(parent[Number(step)]);
      parent = parent[Number(step)];
    } else
      throw new Fault('bad_request', say`unknown: the path '${path}' does not fit the context at '${step}'`);
  }
  return root;
}
