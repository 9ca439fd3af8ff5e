/** From a node to its value. */

import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { isWritten, type Loop, type Node, type NodeOf, type Step } from '../syntax/nodes.js';
import { convert, printed, required } from '../values/convert.js';
import { invalid } from '../values/faults.js';
import { Num } from '../values/number.js';
import { BOOL, NUMBER, STRING, type Type } from '../values/types.js';
import {
  Computed,
  type HclValue,
  hasUnknownItem,
  isKnown,
  Mapping,
  Sequence,
  stringOf,
} from '../values/value.js';
import { attribute, entriesOf, index, splat } from './access.js';
import type { Host } from './host.js';
import { commonType, OPERATIONS, settles } from './operators.js';
import type { Run } from './run.js';

export type Scope = (name: string) => HclValue;

/** Text on its way out. */
export interface Output {
  text: string;
  known: boolean;
  wrote?: Host['wrote'];
}

export class Evaluator {
  constructor(
    private readonly run: Run,
    private readonly call: (node: NodeOf<'call'>, evaluate: (node: Node) => HclValue) => HclValue,
  ) {}

  value(node: Node, scope: Scope): HclValue {
    spend(1);
    return isWritten(node) ? node.value : this.run.attempt(node.at, () => this.compute(node, scope));
  }

  write(node: Node, scope: Scope, output: Output): void {
    spend(1);
    if (node.kind === 'template') {
      for (const part of node.parts) this.write(part, scope, output);
    } else if (node.kind === 'ifDirective') {
      const test = this.typed(node.test, scope, BOOL);
      if (test instanceof Computed) this.undecided(node, output);
      else this.write(test ? node.yes : node.no, scope, output);
    } else if (node.kind === 'forDirective') {
      const rounds = this.rounds(node.loop, scope);
      if (!rounds) this.undecided(node, output);
      for (const round of rounds ?? []) this.write(node.body, round, output);
    } else this.append(this.value(node, scope), node, output);
  }

  private undecided(node: Node, output: Output): void {
    if (!this.run.fault && !this.run.onlyForType) this.run.undecided?.(node.at);
    this.append(new Computed(), node, output);
  }

  private append(value: HclValue, { at, kind }: Node, output: Output): void {
    this.run.attempt(at, () => {
      const text = printed(value);
      checkSize(output.text.length + text.length);
      output.text += text;
      output.known &&= isKnown(value);
      if (!this.run.fault) output.wrote?.(text, at, kind === 'text');
      return text;
    });
  }

  private compute(node: Exclude<Node, { kind: 'literal' | 'text' }>, scope: Scope): HclValue {
    switch (node.kind) {
      case 'variable':
        return scope(node.name);
      case 'parentheses':
        return this.value(node.inner, scope);
      case 'traversal':
        return this.follow(this.value(node.source, scope), node.steps, scope);
      case 'call':
        return this.call(node, (argument) => this.value(argument, scope));
      case 'unary': {
        const operand = this.typed(node.operand, scope, node.operator === '-' ? NUMBER : BOOL);
        return operand instanceof Num ? operand.negate() : operand instanceof Computed ? operand : !operand;
      }
      case 'binary':
        return this.binary(node, scope);
      case 'conditional':
        return this.conditional(node, scope);
      case 'tuple':
        return new Sequence(
          'tuple',
          node.items.map((item) => this.value(item, scope)),
        );
      case 'object': {
        const entries = node.entries.map(([key, value]) => [
          this.typed(key, scope, STRING),
          this.value(value, scope),
        ]);
        if (entries.some(([key]) => key instanceof Computed)) return new Computed();
        return new Mapping('object', entries as [string, HclValue][]);
      }
      case 'for':
        return this.for(node, scope);
      default: {
        const output: Output = { text: '', known: true };
        this.write(node, scope, output);
        return output.known ? stringOf(output.text) : new Computed(STRING, output.text);
      }
    }
  }

  /** A value of `type` that is not null, or an unknown one. */
  private typed(node: Node, scope: Scope, type: Type): HclValue {
    const value = this.run.attempt(node.at, () => required(this.value(node, scope), type), type);
    return value instanceof Computed ? new Computed(type) : value;
  }

  private follow(source: HclValue, steps: readonly Step[], scope: Scope): HclValue {
    spend(steps.length);
    const take = (value: HclValue, step: Step): HclValue => {
      if (step.kind === 'attribute') return attribute(value, step.name);
      if (step.kind === 'index') return index(value, this.value(step.key, scope), isWritten(step.key));
      return splat(value, (item) => this.follow(item, step.steps, scope));
    };
    return steps.reduce((value, step) => this.run.attempt(step.at, () => take(value, step)), source);
  }

  /** An operand that settles `&&` or `||` excuses a failure in the other, though not a wrong type. */
  private binary({ operator, left, right, at }: NodeOf<'binary'>, scope: Scope): HclValue {
    const { run } = this;
    const { takes, gives, apply } = OPERATIONS[operator];
    const operand = (node: Node, onlyForType: boolean) => {
      const [given, fault] = run.apart(() => this.value(node, scope), onlyForType);
      const [value, misfit] = run.apart(() => run.attempt(node.at, () => convert(given, takes)));
      return { value, fault, misfit };
    };
    const a = operand(left, false);
    const b = operand(right, settles(operator, a.value));
    if (a.misfit || b.misfit) {
      run.note(a.fault ?? a.misfit ?? b.fault ?? b.misfit);
      return new Computed(gives);
    }
    const settling = [a, b].find(({ value }) => settles(operator, value));
    if (settling) {
      run.note(settling.fault);
      return operator === '||';
    }
    // An unknown operand may yet settle the result, and so excuse the other.
    const mayBeExcused = takes === BOOL && !a.fault && a.value instanceof Computed;
    if (mayBeExcused || run.note(a.fault ?? b.fault)) return new Computed(gives);
    return run.attempt(at, () => apply(a.value, b.value), gives);
  }

  /** The branch that is not taken still has a say in the result's type. */
  private conditional(node: NodeOf<'conditional'>, scope: Scope): HclValue {
    const { run } = this;
    const test = this.typed(node.test, scope, BOOL);
    const [yes, yesFault] = run.apart(() => this.value(node.yes, scope), test !== true);
    const [no, noFault] = run.apart(() => this.value(node.no, scope), test !== false);
    if (!(test instanceof Computed)) run.note(test ? yesFault : noFault);
    const chosen = test instanceof Computed ? new Computed() : test ? yes : no;
    const [result, misfit] = run.apart(() =>
      run.attempt(node.at, () => {
        const type = commonType(yes, no);
        return run.attempt(node.at, () => convert(chosen, type), type);
      }),
    );
    // The types may only seem to differ, where an item's is not known.
    if (misfit && ((!yesFault && hasUnknownItem(yes)) || (!noFault && hasUnknownItem(no)))) return chosen;
    run.note(misfit);
    return result;
  }

  /** The scope of each round, or nothing if the collection is not known. */
  private rounds(loop: Loop, scope: Scope): Scope[] | undefined {
    let entries: ReturnType<typeof entriesOf>;
    this.run.attempt(loop.collection.at, () => {
      entries = entriesOf(this.value(loop.collection, scope));
      return true;
    });
    return entries?.map(([key, item]) => inside(loop, key, item, scope));
  }

  private for({ loop, key, value, grouped, test }: NodeOf<'for'>, scope: Scope): HclValue {
    const { run } = this;
    const rounds = this.rounds(loop, scope);
    if (!rounds) return new Computed();
    // HCL tries the condition once on unknown items, so a bad one fails over an empty collection too.
    const anyRound = inside(loop, new Computed(), new Computed(), scope);
    if (test && run.note(run.apart(() => this.typed(test, anyRound, BOOL), true)[1])) return new Computed();
    const groups = new Map<HclValue, HclValue[]>();
    let known = true;
    for (const round of rounds) {
      const wanted = test ? this.typed(test, round, BOOL) : true;
      const name = wanted === true && key ? this.typed(key, round, STRING) : wanted;
      known &&= isKnown(name);
      if (name === false || name instanceof Computed) continue;
      const item = this.value(value, round);
      const group = groups.get(name);
      if (!group) groups.set(name, [item]);
      else if (!key || grouped) group.push(item);
      else run.attempt(key.at, repeatedKey);
    }
    if (!known) return new Computed();
    if (!key) return new Sequence('tuple', groups.get(true) ?? []);
    return new Mapping(
      'object',
      [...groups].map(([name, items]) => [name as string, grouped ? new Sequence('tuple', items) : items[0]]),
    );
  }
}

function inside({ keyName, itemName }: Loop, key: HclValue, item: HclValue, outer: Scope): Scope {
  return (name) => (name === itemName ? item : name === keyName ? key : outer(name));
}

function repeatedKey(): never {
  throw invalid(say`two items give the same key: put '...' after the value to group them`);
}
