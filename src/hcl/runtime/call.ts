/** A call: finding the function, and fitting the arguments to it. */

import { Fault, unsupported } from '../../base/fault.js';
import { spend } from '../../base/limits.js';
import { say, term } from '../../base/message.js';
import { ANY_OR_NULL, type Caller, type HclFunction, type Parameter, variadic } from '../functions/define.js';
import { FUNCTIONS, LACKING } from '../functions/index.js';
import type { Node, NodeOf } from '../syntax/nodes.js';
import { convert, required } from '../values/convert.js';
import { invalid, isTemplateFault } from '../values/faults.js';
import { fromPython, toPython } from '../values/python.js';
import { BOOL, DYNAMIC } from '../values/types.js';
import {
  Computed,
  describe,
  type HclValue,
  hasUnknownItem,
  isKnown,
  Sequence,
  stringOf,
} from '../values/value.js';
import { missing } from './access.js';
import type { Run } from './run.js';

type Evaluate = (node: Node) => HclValue;

export function call(run: Run, caller: Caller, node: NodeOf<'call'>, evaluate: Evaluate): HclValue {
  const name = node.name.replace(/^core::/, '');
  const lacking = LACKING.get(name) ?? (name.startsWith('provider::') ? DYNAMIC : undefined);
  if (lacking && run.onlyForType) return new Computed(lacking);
  if (lacking) throw unsupported(say`the function '${name}' is not supported`);
  const callee = name === 'try' || name === 'can' ? undefined : find(caller, name);
  const nodes = expanded(node, evaluate);
  if (!nodes) return new Computed();
  if (!callee) return guarded(run, name, nodes, evaluate);
  checkCount(name, callee, nodes.length);
  const [args, fault] = run.apart(() =>
    nodes.map((argument, at) =>
      run.attempt(argument.at, () =>
        fitted(evaluate(argument), callee.params[at] ?? callee.rest, `argument ${at + 1} of ${name}`),
      ),
    ),
  );
  return run.note(fault) ? new Computed() : apply(run, caller, name, callee, args);
}

function apply(run: Run, caller: Caller, name: string, callee: HclFunction, args: HclValue[]): HclValue {
  const { params, rest, gives, effect, partial } = callee;
  const usable = (arg: HclValue, at: number): boolean => {
    const { unknown } = params[at] ?? rest;
    return isKnown(arg) || unknown === true || (partial === true && hasUnknownItem(arg));
  };
  if (!args.every(usable) || (effect && run.onlyForType)) return new Computed(gives);
  for (const arg of args) spend(typeof arg === 'string' ? arg.length >> 3 : 1);
  try {
    const result = callee.run(args, caller);
    return typeof result === 'string' ? stringOf(result) : result;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    // An offset from inside the function is not one in this template.
    error.offset = undefined;
    if (error.place || effect) throw error;
    if (error.code === 'unsupported' && run.onlyForType) return new Computed(gives);
    error.reword(say`${name}: ${error.detail}`);
    throw error;
  }
}

function find({ host, place }: Caller, name: string): HclFunction {
  const own = host.functions.get(name);
  if (own)
    return {
      ...variadic([], ANY_OR_NULL, DYNAMIC, (args) => fromPython(own(args.map(toPython), place()), host)),
      effect: true,
    };
  const found = FUNCTIONS.get(name);
  if (found) return found;
  throw missing(say`there is no function '${name}'`, name, [
    ...FUNCTIONS.keys(),
    ...host.functions.keys(),
    'try',
    'can',
  ]);
}

/** The arguments, with a last one that has `...` spread out. Nothing if that one is not known. */
function expanded({ args, expandsLast }: NodeOf<'call'>, evaluate: Evaluate): readonly Node[] | undefined {
  if (!expandsLast) return args;
  const { at } = args[args.length - 1];
  const last = evaluate(args[args.length - 1]);
  if (last instanceof Computed) return undefined;
  if (!(last instanceof Sequence)) throw invalid(say`'...' expands a list, not ${term(describe(last))}`);
  return [...args.slice(0, -1), ...last.items.map((value): Node => ({ kind: 'literal', at, value }))];
}

function checkCount(name: string, { params: { length }, rest }: HclFunction, count: number): void {
  if (count < length || (!rest && count > length))
    throw invalid(
      say`${name} takes ${rest ? say`at least ` : say``}${term(length)} argument${length === 1 ? say`` : say`s`}, not ${term(count)}`,
    );
}

function fitted(arg: HclValue, { type, nullable }: Parameter<unknown>, which: string): HclValue {
  try {
    return nullable ? convert(arg, type) : required(arg, type);
  } catch (error) {
    if (!isTemplateFault(error)) throw error;
    // The items may only seem to differ in type, where one is not known.
    if (hasUnknownItem(arg) && 'element' in type) return new Computed(type);
    throw invalid(say`${term(which)}: ${error.detail}`);
  }
}

/** `try` and `can` evaluate their own arguments. One that is not wholly known may yet fail, so nothing is known then. */
function guarded(run: Run, name: string, nodes: readonly Node[], evaluate: Evaluate): HclValue {
  if (name === 'can' && nodes.length !== 1) throw invalid(say`can takes 1 argument, not ${nodes.length}`);
  let failure: Fault | undefined;
  for (const node of nodes) {
    const [value, fault] = run.apart(() => evaluate(node));
    if (name === 'can') return fault ? false : isKnown(value) || new Computed(BOOL);
    if (!fault) return isKnown(value) ? value : new Computed();
    failure = fault;
  }
  throw failure ?? invalid(say`try takes at least 1 argument`);
}
