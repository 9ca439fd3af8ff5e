/** Walks a template's tree. */

import { Fault, limitIfOverflow } from '../base/fault.js';
import { limits, overLimit, spend } from '../base/limits.js';
import { say, term } from '../base/message.js';
import { nearMatches } from '../base/near.js';
import { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { decoded } from './bytes.js';
import { Evaluator } from './evaluate.js';
import { format, NO_VALUE } from './fmt/print.js';
import type { Host } from './host.js';
import { Output } from './output.js';
import type { Control, Node, Pipe, Template, TemplateCall } from './syntax/nodes.js';
import {
  Byte,
  execError,
  fromValue,
  type GoValue,
  Item,
  integerOf,
  isTrue,
  type Operand,
  Slice,
  sortedEntries,
  typeOf,
} from './values.js';

/** What ended a list of nodes early. */
type Jump = 'break' | 'continue' | undefined;

/** The text of `template`, with `data` as its dot. It changes neither. */
export function execute(template: Template, data: Value, host: Host = {}): string {
  return new Execution(template, host).run(data);
}

class Execution {
  private readonly evaluator: Evaluator;
  private readonly output = new Output();
  private depth = 0;

  constructor(
    private readonly template: Template,
    private readonly host: Host,
  ) {
    this.evaluator = new Evaluator(host);
  }

  run(data: Value): string {
    try {
      this.enter(this.template.root, fromValue(data));
      return this.output.finish();
    } catch (thrown) {
      const error = limitIfOverflow(thrown);
      if (error instanceof Fault) error.offset = this.evaluator.at;
      throw error;
    }
  }

  private enter(nodes: readonly Node[], dot: GoValue): void {
    const outer = this.evaluator.variables;
    this.evaluator.variables = [{ name: '$', value: dot }];
    this.walk(nodes, dot);
    this.evaluator.variables = outer;
  }

  private walk(nodes: readonly Node[], dot: Operand): Jump {
    spend(nodes.length + 1);
    for (const node of nodes) {
      const jump = this.node(node, dot);
      if (jump) return jump;
    }
    return undefined;
  }

  private node(node: Node, dot: Operand): Jump {
    switch (node.type) {
      case 'text': {
        const text = this.output.writeText(node.text);
        this.host.wrote?.(text, node.at);
        return undefined;
      }
      case 'action':
        this.action(node.pipe, dot);
        return undefined;
      case 'template':
        this.call(node, dot);
        return undefined;
      case 'break':
      case 'continue':
        return node.type;
    }
    const scope = this.evaluator.variables.length;
    const jump = node.type === 'range' ? this.range(node, dot) : this.choose(node, dot);
    this.evaluator.variables.length = scope;
    return jump;
  }

  private action(pipe: Pipe, dot: Operand): void {
    this.evaluator.missing = undefined;
    const value = this.evaluator.pipeline(pipe, dot);
    if (pipe.variables.length > 0) return;
    if (value === undefined) this.host.printedNoValue?.(pipe.at, this.evaluator.missing);
    const text = this.output.writeBytes(value === undefined ? NO_VALUE : format(value));
    this.host.wrote?.(text, pipe.at, text);
  }

  /** What a branch or a loop goes by. An unknown value counts as none. */
  private subject(pipe: Pipe, dot: Operand): GoValue {
    const value = this.evaluator.pipeline(pipe, dot);
    const unknown = this.evaluator.unknownIn(value);
    if (!unknown) return value;
    this.host.unknownBranch?.(unknown, pipe.at);
    return undefined;
  }

  private choose({ type, branches, otherwise }: Control, dot: Operand): Jump {
    for (const { pipe, body } of branches) {
      const value = this.subject(pipe, dot);
      if (isTrue(value)) return this.walk(body, type === 'with' ? value : dot);
    }
    return this.walk(otherwise, dot);
  }

  private range({ branches: [{ pipe, body }], otherwise }: Control, dot: Operand): Jump {
    const { evaluator } = this;
    const subject = this.subject(pipe, dot);
    const scope = evaluator.variables.length;
    const count = pipe.variables.length;
    const targets = pipe.assigns
      ? pipe.variables.map((name) => evaluator.variable(name))
      : evaluator.variables.slice(scope - count);
    evaluator.at = pipe.at;
    let ran = false;
    for (const [key, item] of roundsOf(subject, count)) {
      ran = true;
      if (count > 1) targets[0].value = key;
      if (count > 0) targets[count - 1].value = item;
      if (this.walk(body, item) === 'break') break;
      evaluator.variables.length = scope;
    }
    // In Go a `break` in the else ends this range, whereas a `continue` there reaches the one around it.
    return !ran && this.walk(otherwise, dot) === 'continue' ? 'continue' : undefined;
  }

  private call({ name, pipe, at }: TemplateCall, dot: Operand): void {
    const { defined } = this.template;
    const body = defined.get(name);
    this.evaluator.at = at;
    if (!body) throw notDefined(name, [...defined.keys()]);
    if (this.depth >= limits().recursion)
      throw overLimit('recursion', say`templates call one another too deeply`);
    const argument = pipe && this.evaluator.pipeline(pipe, dot);
    this.depth++;
    try {
      this.enter(body, argument);
    } catch (error) {
      this.host.failedIn?.(at);
      throw error;
    }
    this.depth--;
  }
}

/** The key and the item of each round, for a range that sets `count` variables. */
function* roundsOf(subject: GoValue, count: number): Generator<[GoValue, Operand]> {
  const times = integerOf(subject);
  if (subject instanceof Slice) {
    for (let i = 0; i < subject.length; i++) yield [BigInt(i), new Item(subject.at(i))];
  } else if (subject instanceof Dict) {
    for (const [key, value] of sortedEntries(subject)) yield [key, new Item(fromValue(value))];
  } else if (times !== undefined) {
    if (count > 1) throw execError(say`range over a number sets only one variable`);
    for (let i = 0n; i < times; i++) yield [undefined, subject instanceof Byte ? new Byte(i) : i];
  } else if (subject !== undefined) throw execError(say`range cannot iterate over ${term(typeOf(subject))}`);
}

function notDefined(name: string, defined: readonly string[]): Fault {
  const [wanted, ...others] = [name, ...defined].map((bytes) => decoded(bytes) ?? bytes);
  const suggestions = nearMatches(wanted, others);
  const detail = say`this file does not define the template '${wanted}'`;
  return new Fault('template_not_found', detail, { suggestions });
}
