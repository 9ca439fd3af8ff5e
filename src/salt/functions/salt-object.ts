import { Fault, unsupported } from '../../base/fault.js';
import { didYouMean, fact, Message, say } from '../../base/message.js';
import { Undefined } from '../../jinja/undefined.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Bound, type Builtin, builtin, invoke } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import { PyObject, type Value } from '../../semantics/values/object.js';
import { isComputed, textOf, Unknown } from '../../semantics/values/types.js';
import { type Look, tell, unwatched } from '../../semantics/values/watch.js';
import type { FunctionProvider, RenderContext } from '../context/render-context.js';
import { checkCall } from '../context/slips.js';
import { HOW_TO_RUN_PYTHON } from '../context/tree-python.js';
import { splitName } from '../releases/tables.js';
import { BUILT_IN_FUNCTIONS } from './index.js';
import { knownFunctions } from './known.js';

/** Known without the tables, so that `salt.pillar.get` never loads them. */
const BUILT_IN_MODULES = new Set([...BUILT_IN_FUNCTIONS.keys()].map((name) => splitName(name)[0]));

/** Finding a function reads much that is worked out once for a request, so a cache compares only what was found. */
const MEMBER: Look<SaltObject> = {
  observe(salt, name) {
    const member = salt.getitem(name);
    return member instanceof SaltFunction ? member.kind : member instanceof SaltModule;
  },
};

const newSaltObject = (context: RenderContext): SaltObject => new SaltObject(context);

/** The variable `salt`. */
export function saltObject(context: RenderContext): PyObject {
  return context.forFunctions.memo(newSaltObject);
}

/** `salt[fun](...)`, for callers that are not Jinja templates. */
export function callFunction(context: RenderContext, fun: string, args: Value[], kwargs?: Dict): Value {
  const callee = saltObject(context).getitem?.(fun);
  if (fun.includes('.') && callee instanceof PyObject && callee.call) return callee.call(args, kwargs);
  throw new Fault('runtime', say`salt takes the name of a function, such as 'pillar.get'`);
}

class SaltObject extends PyObject {
  private readonly members = new Map<string, PyObject>();

  constructor(private readonly context: RenderContext) {
    super();
  }

  get typeName(): string {
    return 'AliasedLoader';
  }

  override getitem(key: Value): Value | undefined {
    const name = textOf(key);
    if (name === undefined || name.startsWith('_')) return undefined;
    tell(this, MEMBER, name);
    const known = this.members.get(name);
    if (known) return known;
    const member = unwatched(() => this.find(name));
    // Each lookup of what is absent gets an Undefined of its own, since that remembers where it stood.
    return this.members.has(name) ? member : new Absent(this.context, this, name, member);
  }

  /** Keeps the member if it exists. */
  private find(name: string): PyObject {
    const member = name.includes('.') ? new SaltFunction(this.context, name) : new SaltModule(this, name);
    if (member instanceof SaltFunction ? member.exists : this.hasModule(name)) this.members.set(name, member);
    return member;
  }

  private hasModule(name: string): boolean {
    const { context } = this;
    return (
      BUILT_IN_MODULES.has(name) || context.answers.hasModule(name) || knownFunctions(context).hasModule(name)
    );
  }

  override getattr(name: string): Value | undefined {
    if (name === 'keys' || name === 'items' || name === 'values') return this.iter();
    return name === 'get' ? new Bound(name, SaltObject.get, this) : this.getitem(name);
  }

  override contains(key: Value): boolean {
    return this.getitem(str(key)) instanceof SaltFunction;
  }

  override iter(): never {
    throw unsupported(say`only a minion can list its functions; test for one with 'module.function' in salt`);
  }

  private static readonly get = builtin<SaltObject>('key, default?', (salt, key, fallback = null) =>
    salt.contains(key) ? (salt.getitem(key) ?? fallback) : fallback,
  );
}

/** A name that the minion lacks, as far as we know. It is undefined, but a call to it can still be answered. */
class Absent extends Undefined {
  constructor(
    { opts }: RenderContext,
    owner: SaltObject,
    name: string,
    private readonly member: PyObject,
  ) {
    super(!truthy(opts.get('allow_undefined') ?? false), { name, owner });
  }

  override getattr(name: string): Value {
    return this.member.getattr?.(name) ?? this.fail();
  }

  override getitem(key: Value): Value {
    return this.getattr(str(key));
  }

  override call(args: Value[], kwargs?: Dict): Value {
    return this.member.call ? this.member.call(args, kwargs) : this.fail();
  }
}

class SaltModule extends PyObject {
  constructor(
    private readonly salt: SaltObject,
    private readonly name: string,
  ) {
    super();
  }

  get typeName(): string {
    return 'LoadedMod';
  }

  override getattr(name: string): Value | undefined {
    return this.salt.getitem(`${this.name}.${name}`);
  }
}

class SaltFunction extends PyObject {
  private readonly provider: FunctionProvider | undefined;
  private readonly target: Builtin<RenderContext> | undefined;
  /** Why the minion lacks it, where the tree's Python has shown that. */
  private readonly absence: Message | undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly name: string,
  ) {
    super();
    const own = context.site.python?.function(context, name);
    this.provider = own ? undefined : context.functions.find((provider) => provider.find(name));
    this.target = own instanceof Message ? undefined : (own ?? this.provider?.find(name));
    this.absence = own instanceof Message ? own : undefined;
  }

  get typeName(): string {
    return 'LoadedFunc';
  }

  get kind(): string {
    return this.provider?.pure ? 'built in' : this.target ? 'impure' : this.absence ? 'absent' : 'asked';
  }

  get exists(): boolean {
    const { context, name } = this;
    if (this.target || context.answers.has(name)) return true;
    return !this.absence && (knownFunctions(context).has(name) || isComputed(name, context.journal.unknown));
  }

  override call(args: Value[], kwargs?: Dict): Value {
    const { context, name, target } = this;
    context.trace?.calling(name);
    if (this.absence && !context.answers.has(name))
      throw new Fault('undefined', say`${name} ${this.absence}`);
    if (!target) return this.ask(args, kwargs);
    // `ask` gives the answer, and hides it if it is a secret.
    if (context.answers.find(name, args, kwargs) !== undefined) return context.ask(name, args, kwargs);
    const unknown = context.journal.unknown && this.obstacle(target, args, kwargs);
    if (unknown) return unknown;
    if (!this.provider?.pure) context.effect();
    const result = invoke(name, target, context, args, kwargs);
    context.trace?.returned(result);
    if (context.mode === 'check') checkCall(context, name, args, kwargs);
    return result;
  }

  /** The unknown value on which the whole result rests. An unknown default does no harm, but an unknown subject does. */
  private obstacle(
    { names, traits }: Builtin<RenderContext>,
    args: readonly Value[],
    kwargs?: Dict,
  ): Unknown | undefined {
    const { context } = this;
    if (traits.needs === 'none') return undefined;
    const given = (parameter: string): Value | undefined =>
      args[names.indexOf(parameter)] ?? kwargs?.get(parameter);
    const subject = args[0] ?? given(names[0] ?? '');
    if (subject instanceof Unknown) return subject;
    const { unknown } = context.journal;
    if (isComputed(subject, unknown) && !traits.takesComputedText) return unknown;
    const merged = given('merge');
    if (merged instanceof Unknown) context.trace?.unknownBranch(merged);
    return undefined;
  }

  private ask(args: Value[], kwargs?: Dict): Value {
    const { context, name } = this;
    if (this.exists) {
      const couldRun = !context.site.python && knownFunctions(context).custom(splitName(name)[0]).length > 0;
      return context.ask(name, args, kwargs, couldRun ? HOW_TO_RUN_PYTHON : undefined);
    }
    const { reason, suggestions } = knownFunctions(context).absence(name);
    if (context.mode === 'check')
      context.warn(
        'unknown_function',
        say`the function ${fact('callee', name)} ${reason}${didYouMean(suggestions)}`,
      );
    try {
      return context.ask(name, args, kwargs, say`it ${reason}`);
    } catch (error) {
      if (error instanceof Fault && error.code === 'needs_answer') error.suggestions = [...suggestions];
      throw error;
    }
  }

  override repr(): string {
    return `<LoadedFunc name='${this.name}'>`;
  }
}
