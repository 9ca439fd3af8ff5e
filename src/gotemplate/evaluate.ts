/** Runs pipelines: their commands, fields, variables and calls. */

import { Fault } from '../base/fault.js';
import { checkSize, spend } from '../base/limits.js';
import { say, term } from '../base/message.js';
import { checkDepth } from '../semantics/json/dump.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { isComputed, itemsOf, Unknown } from '../semantics/values/types.js';
import { BUILTINS, type Builtin } from './functions/builtins.js';
import type { Host, MissingKey } from './host.js';
import type { Chain, Pipe, Term } from './syntax/nodes.js';
import {
  concrete,
  execError,
  fromValue,
  type GoValue,
  Item,
  isTrue,
  keyNamed,
  type Operand,
  Slice,
  toValue,
  typeOf,
} from './values.js';

interface Variable {
  readonly name: string;
  value: Operand;
}

/** The result of the command before, if there is one. It is the last argument of the next. */
type Piped = readonly [] | readonly [GoValue];

export class Evaluator {
  /** The offset of what is running, for a fault. */
  at = 0;
  /** Those in scope, innermost last. */
  variables: Variable[] = [];
  /** The latest key that a map lacked. */
  missing: MissingKey | undefined = undefined;

  constructor(private readonly host: Host) {}

  pipeline(pipe: Pipe, dot: Operand): GoValue {
    let piped: Piped = [];
    for (const command of pipe.commands) piped = [concrete(this.command(command, piped, dot))];
    const [value] = piped;
    for (const name of pipe.variables) {
      this.at = pipe.at;
      if (pipe.assigns) this.variable(name).value = value;
      else this.variables.push({ name, value });
    }
    return value;
  }

  /** The parser lets some through that are not there, such as one that `=` sets and nothing declared. */
  variable(name: string): Variable {
    spend(this.variables.length >> 4);
    const variable = this.variables.findLast((candidate) => candidate.name === name);
    if (!variable)
      throw new Fault('undefined', say`the variable ${name} is not defined here. Declare it with :=`);
    return variable;
  }

  /** The unknown value that `value` is, or that was printed into it. */
  unknownIn(value: GoValue | Value): Unknown | undefined {
    if (value instanceof Unknown) return value;
    const latest = this.host.latestUnknown?.();
    return typeof value === 'string' && isComputed(value, latest) ? latest : undefined;
  }

  private command([first, ...args]: readonly Term[], piped: Piped, dot: Operand): Operand {
    if (first.type === 'function') return this.call(first, args, piped, dot);
    const hasArguments = args.length + piped.length > 0;
    if (first.type === 'chain') return this.chain(first, hasArguments, dot);
    this.at = first.at;
    if (hasArguments) throw execError(say`this is not a function, and takes no arguments`);
    if (first.type === 'nil') throw execError(say`nil is not a command`);
    return this.term(first, dot);
  }

  private term(term: Term, dot: Operand): Operand {
    spend(1);
    this.at = term.at;
    switch (term.type) {
      case 'constant':
        return term.value;
      case 'dot':
        return dot;
      case 'nil':
        return undefined;
      case 'variable':
        return this.variable(term.name).value;
      case 'function':
        return this.call(term, [], [], dot);
      case 'chain':
        return this.chain(term, false, dot);
      case 'pipe':
        return this.pipeline(term, dot);
      case 'overflow':
        throw execError(say`this number is too large for an int`);
    }
  }

  /** A missing key has no value, and nor has any field of it. */
  private chain({ receiver, fields }: Chain, hasArguments: boolean, dot: Operand): Operand {
    let operand = this.term(receiver, dot);
    spend(fields.length);
    for (const { at, name } of fields) {
      const value = concrete(operand);
      if (operand === undefined || value instanceof Unknown) return value;
      this.at = at;
      if (!(value instanceof Dict)) throw execError(say`${term(typeOf(value))} has no field '${name}'`);
      if (hasArguments && at === fields[fields.length - 1].at) {
        throw execError(say`'${name}' is a key of a map, and takes no arguments`);
      }
      operand = this.lookUp(value, name);
    }
    return operand;
  }

  private readonly lookUp = this.entryNamed.bind(this);

  private entryNamed(dict: Dict, name: string): Item | undefined {
    const key = keyNamed(dict, name);
    this.host.lookedUp?.(dict, key, this.at);
    const value = dict.get(key);
    if (value !== undefined) return new Item(fromValue(value));
    this.missing = { key: name, dict };
    return undefined;
  }

  private call(
    { name, at }: { name: string; at: number },
    terms: readonly Term[],
    piped: Piped,
    dot: Operand,
  ): GoValue {
    const builtin = BUILTINS.get(name);
    spend(1);
    this.at = at;
    if (builtin) checkCount(name, builtin, terms.length + piped.length);
    const operands: Operand[] = [];
    for (const [index, term] of terms.entries()) {
      operands.push(this.term(term, dot));
      if (builtin?.stopsAt === undefined) continue;
      const value = concrete(operands[index]);
      const unknown = this.unknownIn(value);
      if (unknown || isTrue(value) === builtin.stopsAt) return unknown ?? value;
    }
    operands.push(...piped);
    this.at = at;
    const args = operands.map(concrete);
    if (!builtin) return fromValue(this.host.call?.(name, args.map(toValue), at) ?? null);
    const mayBeBlocked = builtin.stopsAt === undefined && this.host.latestUnknown?.() !== undefined;
    const obstacle = mayBeBlocked ? this.obstacleIn(args, builtin.deep) : undefined;
    return obstacle ?? this.run(name, builtin, args, operands);
  }

  private run(name: string, builtin: Builtin, args: GoValue[], operands: Operand[]): GoValue {
    try {
      const result = builtin.run(args, this.lookUp, operands);
      if (typeof result === 'string') checkSize(result.length);
      return result;
    } catch (error) {
      if (error instanceof Fault && error.code === 'runtime') error.reword(say`${name}: ${error.detail}`);
      throw error;
    }
  }

  /** The unknown value that keeps a builtin from running. */
  private obstacleIn(values: readonly (GoValue | Value)[], deep = false, depth = 0): Unknown | undefined {
    checkDepth(depth);
    for (const value of values) {
      const inner = deep && partsOf(value);
      const unknown = inner ? this.obstacleIn(inner, deep, depth + 1) : this.unknownIn(value);
      if (unknown) return unknown;
    }
    return undefined;
  }
}

function partsOf(value: GoValue | Value): readonly Value[] | undefined {
  const parts =
    value instanceof Dict
      ? value.entries().flat()
      : value instanceof Slice
        ? value.items()
        : itemsOf(value as Value);
  spend(parts?.length ?? 0);
  return parts;
}

function checkCount(name: string, { least, most = Infinity }: Builtin, count: number): void {
  if (count >= least && count <= most) return;
  const wanted = `${least === most ? '' : 'at least '}${least} argument${least === 1 ? '' : 's'}`;
  throw execError(say`${name} takes ${term(wanted)}, and has ${term(count)}`);
}
