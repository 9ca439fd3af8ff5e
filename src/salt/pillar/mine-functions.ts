/** One entry of `mine_functions`, and whether Salt can make the call that it describes. */
import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import { type Outcome, reuse } from '../context/reuse.js';
import { placeOf } from '../files/faults.js';
import { identityOf } from '../files/reuse/identity.js';
import { knownFunctions } from '../functions/known.js';
import { functionName } from '../releases/names.js';
import { reachedDefault } from '../releases/signature.js';

/** Who may read an entry. */
export type Allowed = readonly [target: Value, type: Value];

/** As `salt.utils.mine.parse_function_definition` reads it. */
export interface Definition {
  readonly fun: string;
  readonly args: Value[];
  readonly kwargs: Dict;
  readonly allowed: Allowed | undefined;
}

export function allowedBy(options: Dict): Allowed | undefined {
  const [target = null, type = null] = [options.get('allow_tgt'), options.get('allow_tgt_type')];
  return truthy(target) ? [target, truthy(type) ? type : 'glob'] : undefined;
}

export function definitionOf(name: Value, written: Value): Definition {
  const parts = written instanceof Dict ? [written] : Array.isArray(written) ? written : [];
  const kwargs = parts.reduce<Dict>(
    (all, part) => (part instanceof Dict ? all.update(part) : all),
    new Dict(),
  );
  const named = kwargs.get('mine_function') ?? null;
  const allowed = allowedBy(kwargs);
  for (const key of ['mine_function', 'allow_tgt', 'allow_tgt_type']) kwargs.delete(key);
  const args = parts.filter((part) => !(part instanceof Dict));
  return { fun: str(truthy(named) ? named : name), args, kwargs, allowed };
}

/**
 * The parameter that would get two values. `salt.utils.functools.call_function` passes every default as a keyword,
 * so the call fails if an argument without a name reaches a parameter that has a default.
 */
export function clashOf(context: RenderContext, { fun, args }: Definition): string | undefined {
  if (args.length === 0) return undefined;
  const reached = knownFunctions(context)
    .signatures(fun)
    .map((signature) => reachedDefault(signature, args.length));
  return reached.includes(undefined) ? undefined : reached.at(-1);
}

/** Salt only logs such a failure on the minion, and its own manual shows this form. */
export function warnOfClashes(context: RenderContext): void {
  const run = (): Outcome<undefined> => {
    warnOfEach(context);
    return { values: [], rest: undefined };
  };
  // A clash's warning has a place that no read tells, so it is never kept.
  const { store, situation, site } = context;
  const key = `${situation}clashes ${identityOf(site.opts)}`;
  if (store) reuse(context, store, { key, roots: [], run, sizeOf: () => 0 });
  else run();
}

function warnOfEach(context: RenderContext): void {
  for (const source of [context.pillar, context.opts]) {
    const definitions = source.get('mine_functions');
    if (!(definitions instanceof Dict)) continue;
    definitions.each((written, name) => {
      const definition = definitionOf(name, written);
      const clash = clashOf(context, definition);
      if (!clash) return;
      const place = placeOf(definitions, name);
      context.warn(
        'mine_function',
        say`the mine will lack this entry, since Salt passes each default of ${functionName(context.release.tables, definition.fun)} as a keyword and then has two values for '${clash}': write '- ${clash}: VALUE'`,
        place && { ...place, inPillar: true },
      );
    });
  }
}
