/**
 * A message is made of our own words and of marked values, and only the values can be masked.
 *
 *   say`there is no SLS '${name}'`        the literal parts are our words, and `name` is a value
 *   say`${reason}, so it is left out`     a message inside another keeps its words and its values
 *   say`a ${term(typeName(x))} has ...`   a name from a table of ours counts as our words
 *   say`the block on line ${cited(n)}`    a place that moves with any edit above it
 *
 * A message becomes text at the edge, in `salt/data/mask.ts`. Nothing reads that text to learn a fact.
 */

/** `words` are ours. A `value` came from a template or from data. `cited` is a line or column of some file. */
export interface Part {
  readonly kind: 'words' | 'value' | 'cited';
  readonly text: string;
}

type Filling = Message | string | number | bigint;

/** Building one only stores its pieces, since templates raise and catch many faults that nobody reads. */
export class Message {
  constructor(
    private readonly literals: readonly string[],
    private readonly fillings: readonly Filling[] = [],
    private readonly kind: Part['kind'] = 'words',
  ) {}

  get parts(): Part[] {
    const parts: Part[] = [];
    this.addTo(parts);
    return parts;
  }

  /** The text without what an edit elsewhere can change in it. It may hold secrets. */
  get steadyText(): string {
    return this.parts.map(({ kind, text }) => (kind === 'cited' ? '' : text)).join('');
  }

  /** The whole text, which may hold secrets. */
  toString(): string {
    let text = this.literals[0];
    for (let at = 0; at < this.fillings.length; at++) text += `${this.fillings[at]}${this.literals[at + 1]}`;
    return text;
  }

  private addTo(parts: Part[]): void {
    for (const [at, text] of this.literals.entries()) {
      if (text !== '') parts.push({ kind: this.kind, text });
      if (at === this.fillings.length) return;
      const filling = this.fillings[at];
      if (filling instanceof Message) filling.addTo(parts);
      else parts.push({ kind: 'value', text: String(filling) });
    }
  }
}

export function say(literals: TemplateStringsArray, ...fillings: Filling[]): Message {
  return new Message(literals, fillings);
}

/** A name that our code or Salt's tables spell out, such as a type's or a function's. Never one that a template gave. */
export function term(name: string | number): Message {
  return new Message([String(name)]);
}

/** The number of a line or a column. It is no part of a finding's identity. */
export function cited(number: number): Message {
  return new Message([String(number)], [], 'cited');
}

/** `items` with our `separator` between them. */
export function series(items: readonly Filling[], separator: string): Message {
  if (items.length === 0) return say``;
  return new Message(['', ...items.slice(1).map(() => separator), ''], items);
}
