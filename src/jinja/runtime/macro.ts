import type { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { typeError } from '../../semantics/values/exceptions.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { Tuple } from '../../semantics/values/types.js';
import type { Environment } from './environment.js';

export interface MacroSignature {
  /** The body of a `call` block has none. */
  readonly name: string | null;
  readonly arguments: readonly string[];
  /** Whether the body reads `caller`, `kwargs` and `varargs`. */
  readonly caller: boolean;
  readonly catchKwargs: boolean;
  readonly catchVarargs: boolean;
}

function take(kwargs: Dict | undefined, key: string): Value | undefined {
  const value = kwargs?.get(key);
  if (value !== undefined) kwargs?.delete(key);
  return value;
}

export function noSuchKeyword({ name, arguments: names }: MacroSignature, key: string): Fault {
  const fault = typeError(say`macro ${repr(name)} takes no keyword argument '${key}'`);
  fault.suggestions = nearMatches(key, names);
  return fault;
}

export function tooManyArguments({ name, arguments: names }: MacroSignature): Fault {
  return typeError(say`macro ${repr(name)} takes not more than ${names.length} argument(s)`);
}

export class Macro extends PyObject {
  constructor(
    private readonly environment: Environment,
    readonly signature: MacroSignature,
    /** Takes the arguments, with `undefined` for one left out. `caller`, `kwargs` and `varargs` follow, if the macro uses them. */
    private readonly body: (args: (Value | undefined)[]) => string,
  ) {
    super();
  }

  get typeName(): string {
    return 'Macro';
  }

  override call(args: Value[], kwargs?: Dict): Value {
    return this.environment.marked(this.body(this.bind(args, kwargs)));
  }

  private bind(args: Value[], kwargs: Dict | undefined): (Value | undefined)[] {
    const { arguments: names, caller, catchKwargs, catchVarargs } = this.signature;
    const bound: (Value | undefined)[] = args.slice(0, names.length);
    while (bound.length < names.length) bound.push(take(kwargs, names[bound.length]));
    if (caller && !names.includes('caller')) {
      bound.push(
        take(kwargs, 'caller') ?? this.environment.undefined(say`the macro was not called from a call block`),
      );
    }
    if (catchKwargs) bound.push(kwargs ?? new Dict());
    else if (kwargs?.size) throw noSuchKeyword(this.signature, kwargs.keys()[0] as string);
    if (catchVarargs) bound.push(new Tuple(args.slice(names.length)));
    else if (args.length > names.length) throw tooManyArguments(this.signature);
    return bound;
  }

  override getattr(name: string): Value | undefined {
    const { signature } = this;
    return Dict.of({
      name: signature.name,
      arguments: new Tuple(signature.arguments),
      caller: signature.caller,
      explicit_caller: signature.arguments.includes('caller'),
      catch_kwargs: signature.catchKwargs,
      catch_varargs: signature.catchVarargs,
    }).get(name);
  }

  override repr(): string {
    return `<Macro ${this.signature.name === null ? 'anonymous' : repr(this.signature.name)}>`;
  }
}
