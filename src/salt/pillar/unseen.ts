/**
 * A part of the pillar that is out of our reach is unknown, and never absent. It stands as an empty dict
 * that is marked `unseen`, and every dict that it is merged with then gives `<computed>` for a key that it lacks.
 */

import { Fault, type Place } from '../../base/fault.js';
import type { Message } from '../../base/message.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, Unseen } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';

/** Stands for data that `fun` would have given. */
export function unseenPart({ journal }: RenderContext, fun: string): Dict {
  const part = new Dict();
  part.unseen = new Unseen(fun);
  journal.unknown = part.unseen;
  return part;
}

/** A part of the pillar as a call: its answer, an unseen part, or `needs_answer`. */
export function askForPart(
  context: RenderContext,
  fun: string,
  subject: string,
  place?: Place,
  why?: Message,
): Dict {
  const asking = { saltenv: context.saltenv, place: () => place };
  try {
    const data = context.journal.within(asking, () => context.ask(fun, [subject], undefined, why));
    if (data instanceof Unknown) return unseenPart(context, fun);
    context.secret(data);
    if (data instanceof Dict) return data;
    if (data === null) return new Dict();
    throw new Fault('bad_request', `the answer for ${fun} is pillar data, and must be a mapping`);
  } catch (error) {
    if (error instanceof Fault) error.place ??= place;
    throw error;
  }
}

/** Runs `work`, and gives an Unseen if a branch in it rested on an unknown value, so that keys may be missing. */
export function watchBranches<T>({ journal }: RenderContext, work: () => T): [T, Unseen | undefined] {
  const before = journal.warnings.length;
  const result = work();
  const branched = journal.warnings.slice(before).some(({ code }) => code === 'unknown_branch');
  return [result, branched && journal.unknown ? new Unseen(journal.unknown.fun) : undefined];
}

/** Hands each dict's mark down to the dicts in it, and makes each `<computed>` an unknown value again. */
export function settle(dict: Dict, latest: Unknown, seen = new Set<Value>()): void {
  if (seen.has(dict)) return;
  seen.add(dict);
  dict.each((value, key) => {
    if (value === Unknown.text) dict.adopt(dict, key, new Unknown(latest.fun));
    if (!(value instanceof Dict)) return;
    value.unseen ??= dict.unseen;
    settle(value, latest, seen);
  });
}
