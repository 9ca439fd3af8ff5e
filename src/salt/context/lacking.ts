/** A grain or an option that the real minion may have, and ours lacks, is unknown. An exact render finds it absent. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { isOneSlip } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, Unseen } from '../../semantics/values/types.js';
import type { Tree } from '../files/site.js';
import { givenGrainsOf, grainsOf } from '../files/tree-additions.js';
import { isPlatformGrain } from '../releases/platforms.js';
import { isRealGrain, RUN_TIME_OPTS } from '../releases/real-names.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';
import type { Store } from './minion.js';
import type { RenderContext } from './render-context.js';

function treesOf(context: RenderContext): Tree[] {
  return context.saltenvs().flatMap((saltenv) => context.tree(saltenv) ?? []);
}

/** Whether Salt or the tree's `_grains` set this very grain. A minion that sends its grains has sent them all. */
function isSet(context: RenderContext, name: string): boolean {
  const { grains } = context;
  if (!(grains instanceof GrainsWithStandIns)) return false;
  return (
    isRealGrain(name, str(grains.get('kernel') ?? '')) ||
    treesOf(context).some((tree) => grainsOf(tree).names.has(name))
  );
}

/** Whether some minions may have it. A lookup with a default is written for those that do not, so it takes that. */
function mayBeSet(context: RenderContext, name: string): boolean {
  const { grains } = context;
  if (!(grains instanceof GrainsWithStandIns)) return false;
  if (isSet(context, name)) return true;
  if (isPlatformGrain(name) || grains.keys().some((key) => isOneSlip(name, str(key)))) return false;
  const signs = treesOf(context).flatMap((tree) => [grainsOf(tree), givenGrainsOf(tree)]);
  return signs.some(({ names, isOpen }) => isOpen || names.has(name));
}

/** See `Minion.lacking`. */
export function lacking(
  context: RenderContext,
  store: Store,
  key: Value,
  isRequired: boolean,
): Unseen | undefined {
  if (!context.takesUnknowns || store === 'pillar' || typeof key !== 'string') return undefined;
  const isPossible =
    store === 'opts' ? RUN_TIME_OPTS.has(key) : context.learn(isRequired ? mayBeSet : isSet, key);
  if (!isPossible) return undefined;
  if (context[store].keys().includes(key)) return undefined;
  const what = store === 'opts' ? 'option' : 'grain';
  const { journal } = context;
  // A plain render cannot carry an unknown value, so it fails here and is run again, traced.
  if (!context.trace) throw new Fault('needs_answer', say`the ${term(what)} '${key}' needs the minion`);
  context.warn(
    'unanswered',
    say`only the real minion knows the ${term(what)} '${key}', so it is ${term(Unknown.text)}`,
  );
  journal.unknown = new Unseen(store === 'opts' ? 'config.get' : 'grains.get');
  return journal.unknown;
}
