/** A grain or an option that the real minion may have, and ours lacks, is unknown. An exact render finds it absent. */

import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { isOneSlip } from '../../base/near.js';
import { str } from '../../semantics/operations/print.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown, Unseen } from '../../semantics/values/types.js';
import { grainsOf } from '../files/tree-additions.js';
import { isRealGrain, RUN_TIME_OPTS } from '../releases/real-names.js';
import { GrainsWithStandIns } from '../releases/stand-ins.js';
import type { Store } from './minion.js';
import type { RenderContext } from './render-context.js';

/** `named`: real minions may have that very grain. `any`: the tree's `_grains` set names that we cannot read. */
function chanceOfGrain(context: RenderContext, name: string): 'named' | 'any' | undefined {
  const { grains } = context;
  // A minion that sends its grains has sent them all.
  if (!(grains instanceof GrainsWithStandIns)) return undefined;
  const modules = context
    .saltenvs()
    .flatMap((saltenv) => context.tree(saltenv) ?? [])
    .map(grainsOf);
  if (isRealGrain(name, str(grains.get('kernel') ?? '')) || modules.some(({ names }) => names.has(name)))
    return 'named';
  const isOpen = modules.some((module) => module.isOpen);
  return isOpen && !grains.keys().some((key) => isOneSlip(name, str(key))) ? 'any' : undefined;
}

/** See `Minion.lacking`. */
export function lacking(
  context: RenderContext,
  store: Store,
  key: Value,
  isRequired: boolean,
): Unseen | undefined {
  if (!context.takesUnknowns || store === 'pillar' || typeof key !== 'string') return undefined;
  const chance = store === 'opts' ? RUN_TIME_OPTS.has(key) && 'named' : context.learn(chanceOfGrain, key);
  if (chance !== 'named' && !(chance === 'any' && isRequired)) return undefined;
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
