import { Fault, unsupported } from '../../base/fault.js';
import { nearMatches } from '../../base/near.js';
import { str } from '../../python/operations/print.js';
import { Bound, type Builtin, builtin, invoke } from '../../python/values/builtin.js';
import type { Dict } from '../../python/values/dict.js';
import { PyObject, type Value } from '../../python/values/object.js';
import { isComputed, textOf, Unknown } from '../../python/values/types.js';
import type { Session } from '../session/session.js';
import { FUNCTIONS, shipsWithSalt } from './index.js';
import { MATCH_FUNCTIONS } from './match.js';
import { TEMPLATE_FUNCTIONS } from './templates.js';

/** What these make of a text still shows where an unknown value was printed into it. */
const SHOWS_GAPS = new Set(['slsutil.renderer', 'slsutil.deserialize']);

let table: ReadonlyMap<string, Builtin<Session>> | undefined;

/** Joined on first use, since the functions that render templates import this file in turn. */
export function builtInFunctions(): ReadonlyMap<string, Builtin<Session>> {
  table ??= new Map(Object.entries({ ...FUNCTIONS, ...MATCH_FUNCTIONS, ...TEMPLATE_FUNCTIONS }));
  return table;
}

const newSaltObject = (session: Session): SaltObject => new SaltObject(session);

/** The variable `salt`. */
export function saltObject(session: Session): PyObject {
  return session.once(newSaltObject);
}

class SaltObject extends PyObject {
  private readonly members = new Map<string, PyObject>();

  constructor(private readonly session: Session) {
    super();
  }

  get typeName(): string {
    return 'AliasedLoader';
  }

  override getitem(key: Value): Value | undefined {
    const name = textOf(key);
    if (name === undefined || name.startsWith('_')) return undefined;
    let member = this.members.get(name);
    if (!member) {
      member = name.includes('.') ? new SaltFunction(this.session, name) : new SaltModule(this, name);
      this.members.set(name, member);
    }
    return member;
  }

  override getattr(name: string): Value | undefined {
    if (name === 'keys' || name === 'items' || name === 'values') return this.iter();
    return name === 'get' ? new Bound(name, SaltObject.get, this) : this.getitem(name);
  }

  override contains(key: Value): boolean {
    const name = str(key);
    return (
      name.includes('.') &&
      (builtInFunctions().has(name) || this.session.answers.has(name) || shipsWithSalt(name))
    );
  }

  override iter(): never {
    throw unsupported("only a minion can list its functions; test for one with 'module.function' in salt");
  }

  private static readonly get = builtin<SaltObject>('key, default?', (salt, key, fallback = null) =>
    salt.contains(key) ? (salt.getitem(key) ?? fallback) : fallback,
  );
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
  private readonly target: Builtin<Session> | undefined;

  constructor(
    private readonly session: Session,
    private readonly name: string,
  ) {
    super();
    this.target = builtInFunctions().get(name);
  }

  get typeName(): string {
    return 'LoadedFunc';
  }

  override call(args: Value[], kwargs?: Dict): Value {
    const { session, name, target } = this;
    session.trace?.calling(name);
    if (!target) return this.ask(args, kwargs);
    const answer = session.answers.find(name, args, kwargs);
    if (answer !== undefined) return answer;
    const unknown = session.trace?.unknown && this.obstacle(target, args, kwargs);
    if (unknown) return unknown;
    const result = invoke(name, target, session, args, kwargs);
    session.trace?.returned(result);
    return result;
  }

  /** The unknown value on which the whole result rests. An unknown default does no harm, but an unknown subject does. */
  private obstacle({ names }: Builtin<Session>, args: readonly Value[], kwargs?: Dict): Unknown | undefined {
    const { name, session } = this;
    if (name.startsWith('log.')) return undefined;
    const given = (parameter: string): Value | undefined =>
      args[names.indexOf(parameter)] ?? kwargs?.get(parameter);
    const subject = args[0] ?? given(names[0] ?? '');
    if (subject instanceof Unknown) return subject;
    if (isComputed(subject) && !SHOWS_GAPS.has(name)) return session.trace?.unknown;
    const merged = given('merge');
    if (merged instanceof Unknown) session.trace?.unknownBranch(merged);
    return undefined;
  }

  private ask(args: Value[], kwargs?: Dict): Value {
    try {
      return this.session.ask(this.name, args, kwargs);
    } catch (error) {
      if (error instanceof Fault && error.code === 'needs_answer') {
        error.suggestions = nearMatches(this.name, builtInFunctions().keys(), 2);
      }
      throw error;
    }
  }

  override repr(): string {
    return `<LoadedFunc name='${this.name}'>`;
  }
}
