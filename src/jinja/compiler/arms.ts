/** Numbers the arms of a traced program, and writes the code that tells the Tracer of them. */
import type { Extent } from '../../base/lines.js';
import { truthy } from '../../semantics/operations/truth.js';
import type { Arm, ArmKind } from '../runtime/arm.js';
import type { Body, Expr } from '../syntax/nodes.js';

/** `head` is the test, the items or the name that the arm's tag has. */
interface Opening {
  readonly kind: ArmKind;
  readonly body: Body;
  readonly head?: Expr;
  readonly previous?: number;
  /** Where it is if its body is empty. */
  readonly at: number;
}

export class ArmWriter {
  readonly all: Arm[];
  private current = 0;

  /** A plain program has no arms, and its code is left as it is. */
  constructor(
    private readonly source: string,
    private readonly traced: boolean,
  ) {
    this.all = traced ? [{ kind: 'file', start: 0, at: 0, end: source.length, condition: '' }] : [];
  }

  /** Gives the new arm's number. */
  add({ kind, body, head, previous, at }: Opening): number {
    if (!this.traced) return 0;
    const extent = { start: body[0]?.start ?? at, end: body.at(-1)?.end ?? at };
    const opening = { kind, parent: this.current, previous, at: head?.start ?? extent.start };
    const test = kind === 'if' && head ? this.asked(head) : {};
    const condition = head ? this.textOf(head) : '';
    return this.all.push({ ...opening, condition, ...extent, ...test }) - 1;
  }

  /** The code that `write` makes, as the body of `arm`. */
  inside(arm: number, write: () => string): string {
    if (!this.traced) return write();
    const outer = this.current;
    this.current = arm;
    const code = `T.arms.enter(t,${arm});${write()}`;
    this.current = outer;
    return code;
  }

  /** The JavaScript boolean that decides whether an `if` is entered. */
  test(arm: number, condition: string): string {
    return this.traced ? `T.arms.takes(t,T.arms.meet(${arm}),${condition})` : condition;
  }

  /** The items that a loop goes over. */
  rounds(arm: number, items: string): string {
    return this.traced ? `T.arms.rounds(t,T.arms.meet(${arm}),${items})` : items;
  }

  macro(arm: number, macro: string): string {
    return this.traced ? `T.arms.defined(t,${arm},${macro})` : macro;
  }

  /** `statement` is `break;` or `continue;`. */
  leaving(statement: string): string {
    return this.traced ? `if(T.arms.leavesLoops)${statement}` : statement;
  }

  private textOf({ start, end }: Extent): string {
    return this.source.slice(start, end);
  }

  private asked(test: Expr, negated = false): Pick<Arm, 'question' | 'negated' | 'constant'> {
    if (test.kind === 'Not') return this.asked(test.node, !negated);
    if (test.kind === 'Const') return { constant: truthy(test.value) !== negated };
    const spelled = (node: Expr): string => this.textOf(node).replace(/\s/g, '').replaceAll('"', "'");
    if (test.kind !== 'Compare' || test.ops.length > 1) return { question: spelled(test), negated };
    const [{ op, expr }] = test.ops;
    const positive = op === '!=' ? '==' : op === 'not in' ? 'in' : op;
    return {
      question: `${spelled(test.expr)} ${positive} ${spelled(expr)}`,
      negated: negated !== (positive !== op),
    };
  }
}
