/**
 * One request's worker. Either side may call while it serves the other's call, so calls nest like a stack.
 *
 * A message is one line of JSON. Its verb is a service, or a reply: `returned`, `raised`, or `stopped` for a call
 * that must not go on. It carries the changes that its sender has made to shared containers.
 *
 *   to Python     [verb, values, changes, whether the entries that it has fetched are stale]
 *   from Python   [verb, values, where its code stands, changes, containers that it has dropped, logs]
 */

import { Fault, limitIfOverflow, type Place } from '../base/fault.js';
import { overLimit, timeLeft } from '../base/limits.js';
import { say, term } from '../base/message.js';
import type { Dict } from '../semantics/values/dict.js';
import type { PyObject, Value } from '../semantics/values/object.js';
import { Float, type Tuple, Unknown } from '../semantics/values/types.js';
import { BORROWED_OPERATIONS } from './borrowed.js';
import { Codec, type Form, type Surroundings } from './codec.js';
import type { Interpreter, Interpreters } from './interpreter.js';

type Where = [path: string, line: number][];
type Message = [string, Form[], Where?, Form[][]?, number[]?, [string, string, Where][]?];

/** Why code was stopped. `detail` is what it did to the `host`, the missing `library`, or a `withheld` file's path. */
export interface Stop {
  readonly kind: 'host' | 'library' | 'withheld' | 'unsupported';
  readonly detail: string;
  /** Innermost first. */
  readonly places: readonly Place[];
}

/** Whoever calls Python, and serves its calls meanwhile. */
export interface Caller {
  /** Callers with one `view` have the same grains, pillar and opts. */
  readonly view: object;
  readonly unknown: Unknown | undefined;
  root(name: string): Dict;
  serve(verb: string, values: Value[], place: Place | undefined): Value;
  log(level: string, message: string, place: Place): void;
  placeOf(path: string, line: number): Place;
  /** What the call gives instead, if it does not fail. */
  stopped(stop: Stop): Value;
  /** The code got a dict that may have more keys than we know. */
  doubt(unseen: Unknown): void;
}

/** Faults that a minion would have too, and that Python code can therefore catch. */
const EXCEPTIONS: Readonly<Record<string, string>> = {
  runtime: 'CommandExecutionError',
  not_found: 'CommandExecutionError',
  syntax: 'SaltRenderError',
  undefined: 'SaltRenderError',
  template_not_found: 'SaltRenderError',
  yaml: 'SaltRenderError',
};

export class Link {
  private readonly interpreter: Interpreter;
  private readonly codec = new Codec(() => this.surroundings);
  /** What went wrong in our services, by the numbers that Python knows them by. */
  private readonly failures: (Fault | Unknown)[] = [];
  /** The dicts that Python has fetched entries of, with their versions, as `fetchedFor` sees them. */
  private readonly fetched = new Map<Dict, number>();
  private fetchedFor: object | undefined = undefined;
  private broken: Fault | undefined = undefined;
  private begun = false;
  private unseen: Unknown | undefined = undefined;
  private caller!: Caller;
  private surroundings!: Surroundings;

  constructor(private readonly interpreters: Interpreters) {
    this.interpreter = interpreters.take();
  }

  /** Fails with the Fault of a Python exception, and with `limit` if the worker has died. */
  call(verb: string, values: readonly Value[], caller: Caller): Value {
    if (this.broken) throw this.broken;
    if (!this.begun) {
      this.begun = true;
      this.call('begin', [new Float(Math.max(timeLeft(), 1) / 1000)], caller);
    }
    const outer = [this.caller, this.surroundings] as const;
    this.caller = caller;
    this.surroundings = this.surroundingsOf(caller);
    try {
      const unknown = this.send(verb, values, () => ['skip', []]);
      for (;;) {
        const [reply, results, places] = this.receive();
        if (reply === 'returned') return unknown ?? results[0];
        // The exception may be about a key that the minion has.
        if (reply === 'raised' && this.unseen) return this.unseen;
        if (reply === 'raised') throw this.faultOf(results, places);
        if (reply === 'stopped') return this.stopped(results, places);
        this.answer(reply, results, places[0]);
      }
    } finally {
      if (outer[0]) [this.caller, this.surroundings] = outer;
    }
  }

  /** Ends the worker, and with it all that the request's code has changed. */
  finish(): void {
    const { foreign } = this.codec;
    try {
      const texts = foreign.length > 0 ? (this.call('last_texts', [], this.caller) as Tuple).items : [];
      for (const [number, pair] of texts.entries())
        if (foreign[number]) foreign[number].lastTexts = (pair as Tuple).items as string[];
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
    for (const object of foreign) if (object) object.lastTexts ??= [];
    if (this.broken) return;
    this.broken = new Fault('unsupported', say`Python cannot be called after its render`);
    this.interpreter.write('["finish",[],[],false]');
    this.interpreters.giveBack(this.interpreter);
  }

  private surroundingsOf(caller: Caller): Surroundings {
    return {
      operate: (operation, ...values) => this.call('operate', [operation, ...values], caller),
      root: (name) => caller.root(name),
      doubt: (unseen) => {
        this.unseen = unseen;
        caller.doubt(unseen);
      },
      unknown: () => caller.unknown,
    };
  }

  /** Python cannot carry an unknown value. If there is one, it gets the message that `instead` makes, and we get the value. */
  private send(
    verb: string,
    values: readonly Value[],
    instead: (unknown: Unknown) => [string, Form[]],
  ): Unknown | undefined {
    return this.orBreak(() => {
      const [changes, forms] = this.codec.encode(values);
      const unknown = this.codec.metUnknown;
      const [sent, first] = unknown ? instead(unknown) : [verb, []];
      // The values go all the same, since their containers have numbers now.
      this.interpreter.write(JSON.stringify([sent, [...first, ...forms], changes, this.isStale()]));
      return unknown;
    });
  }

  private isStale(): boolean {
    let stale = this.fetchedFor !== this.caller.view;
    for (const [dict, version] of this.fetched) stale ||= dict.version !== version;
    if (stale) this.fetched.clear();
    this.fetchedFor = this.caller.view;
    return stale;
  }

  private receive(): [string, Value[], Place[]] {
    return this.orBreak(() => {
      const [verb, forms, where = [], changes = [], dropped = [], logs = []] = this.nextMessage();
      const places = where.map(([path, line]) => this.caller.placeOf(path, line));
      if (verb === 'ended') throw this.placed(this.endOf(forms[0]), places);
      const values = this.codec.decode(changes, forms);
      this.codec.heap.forget(dropped);
      for (const [level, text, [[path, line]]] of logs)
        this.caller.log(level, text, this.caller.placeOf(path, line));
      return [verb, values, places];
    });
  }

  private nextMessage(): Message {
    for (let line = this.interpreter.read(); line !== undefined; line = this.interpreter.read()) {
      try {
        return JSON.parse(line);
      } catch {
        // A dying worker leaves half a line. The next says why it died.
      }
    }
    return ['ended', ['crash']];
  }

  private endOf(reason: Form): Fault {
    if (reason === 'time') return overLimit('time', say`the tree's Python takes too long`);
    const { memory } = this.interpreters.launch;
    return reason === 'memory'
      ? new Fault(
          'limit',
          say`the tree's Python takes too much memory (the limit "memory" is ${term(memory)})`,
        )
      : new Fault('limit', say`the tree's Python ended its process, or crashed`);
  }

  /** After a failure in mid-message the two sides no longer agree, so the interpreter is given up. */
  private orBreak<T>(work: () => T): T {
    if (this.broken) throw this.broken;
    try {
      return work();
    } catch (error) {
      const fault = limitIfOverflow(error);
      this.broken = fault instanceof Fault ? fault : new Fault('limit', say`the link to Python broke`);
      this.interpreter.end();
      throw fault;
    }
  }

  private answer(verb: string, values: Value[], place: Place | undefined): void {
    const stop = (failure: Fault | Unknown): [string, Form[]] => [
      'stopped',
      [this.failures.push(failure) - 1],
    ];
    let reply: [string, readonly Value[]];
    try {
      reply = ['returned', [this.serve(verb, values, place)]];
    } catch (error) {
      const fault = limitIfOverflow(error);
      if (!(fault instanceof Fault)) {
        this.orBreak(() => {
          throw fault;
        });
      }
      reply = this.replyTo(fault as Fault);
    }
    this.send(reply[0], reply[1], stop);
  }

  private replyTo(fault: Fault): [string, Value[]] {
    const number = this.failures.push(fault) - 1;
    const usual = EXCEPTIONS[fault.code];
    return usual ? ['raised', [fault.exception ?? usual, fault.message, number]] : ['stopped', [number]];
  }

  private serve(verb: string, values: Value[], place: Place | undefined): Value {
    const [first, second, ...rest] = values;
    if (verb === 'echo') return first;
    if (verb === 'operate') {
      return second instanceof Unknown
        ? second
        : BORROWED_OPERATIONS[first as string](second as PyObject, ...rest);
    }
    if (verb === 'entry') {
      const dict = this.caller.root(first as string);
      // Asking for the pillar may have compiled it, with calls for another view.
      this.fetched.set(dict, this.fetched.get(dict) ?? dict.version);
    }
    return this.caller.serve(verb, values, place);
  }

  private faultOf([name, text, number]: Value[], places: Place[]): Fault {
    const own = number === null ? undefined : (this.failures[number as number] as Fault);
    const detail = text === '' ? say`${name as string}` : say`${name as string}: ${text as string}`;
    return this.placed(own ?? new Fault('runtime', detail, { exception: name as string }), places);
  }

  private stopped([kind, detail]: Value[], places: Place[]): Value {
    try {
      if (kind !== 'fault') return this.caller.stopped({ kind, detail, places } as Stop);
      const failure = this.failures[detail as number];
      if (failure instanceof Unknown) return failure;
      throw failure;
    } catch (error) {
      throw error instanceof Fault ? this.placed(error, places) : error;
    }
  }

  /** A fault that has its place already, in a template or in another call, keeps it. */
  private placed(fault: Fault, places: readonly Place[]): Fault {
    if (places.length === 0 || fault.errors.length > 0) return fault;
    fault.chain.unshift(...places.slice(fault.place ? 0 : 1).reverse());
    fault.place ??= places[0];
    return fault;
  }
}
