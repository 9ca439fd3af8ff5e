/**
 * A message is made of our own words and of marked values, and only the values can be masked.
 *
 *   say`there is no SLS '${name}'`        the literal parts are our words, and `name` is a value
 *   say`${reason}, so it is left out`     a message inside another keeps its words and its values
 *   say`a ${term(typeName(x))} has ...`   a name from a table of ours counts as our words
 *   say`the block on line ${cited(n)}`    a number that moves with any edit above it
 *   say`there is no ${fact('source', url)}`  a value that replies also give as a field
 *   say`no such key${didYouMean(names)}`  suggestions stay a list, from which masking can take some
 *
 * A message becomes text at the edge, in `salt/operations/problem.ts`. Nothing reads that text to learn a fact.
 */

/** A plain string is a value. A name from our own tables is a `term`. */
export type Suggestion = Message | string;

/** What a program may want of a finding: the URL of a missing source, or the function that had no answer. */
export type Fact = 'source' | 'function' | 'sls' | 'template' | 'lookup' | 'pillar_key' | 'callee' | 'module';

/** `words` are ours. A `value` came from a template or from data, or is of unknown make. */
export type Part =
  | {
      readonly kind: 'words' | 'value' | 'cited';
      readonly text: string;
      readonly fact?: Fact;
      /** For a masked value: its text with the pillar's keys that it came from, in place of `***`. */
      readonly byKey?: string;
    }
  | {
      readonly kind: 'suggestions';
      readonly text: string;
      readonly names: readonly Suggestion[];
      readonly quote: string;
    };

type Filling = Message | string | number | bigint;

export abstract class Message {
  abstract get parts(): readonly Part[];

  /** The whole text. It may hold secrets, unless a `Mask` gave this message. */
  abstract toString(): string;

  /** The text without what an edit elsewhere can change in it, so that a finding is known again afterwards. */
  get gist(): string {
    return textOf(this.parts.filter(({ kind }) => kind === 'words' || kind === 'value'));
  }

  /** The text with each masked value named by its key. Nothing if no key is known. */
  get byKey(): string | undefined {
    const texts = this.parts.map((part) => ('byKey' in part ? part.byKey : undefined));
    return texts.some(Boolean) ? this.parts.map(({ text }, at) => texts[at] ?? text).join('') : undefined;
  }

  get facts(): Partial<Record<Fact, string>> {
    const facts: Partial<Record<Fact, string>> = {};
    for (const part of this.parts) if ('fact' in part && part.fact) facts[part.fact] = part.text;
    return facts;
  }

  get suggestions(): string[] {
    return this.parts.flatMap((part) => (part.kind === 'suggestions' ? part.names.map(String) : []));
  }
}

/** It only stores its pieces, since templates raise and catch many faults that nobody reads. */
class Said extends Message {
  private known: readonly Part[] | undefined = undefined;

  constructor(
    private readonly literals: readonly string[],
    private readonly fillings: readonly Filling[],
  ) {
    super();
  }

  get parts(): readonly Part[] {
    if (this.known) return this.known;
    const parts: Part[] = [];
    this.literals.forEach((text, at) => {
      const filling = this.fillings[at] ?? '';
      parts.push({ kind: 'words', text });
      if (filling instanceof Message) for (const part of filling.parts) parts.push(part);
      else parts.push({ kind: 'value', text: String(filling) });
    });
    this.known = parts.filter((part) => part.text !== '');
    return this.known;
  }

  toString(): string {
    let text = this.literals[0];
    for (let at = 0; at < this.fillings.length; at++) text += `${this.fillings[at]}${this.literals[at + 1]}`;
    return text;
  }
}

class Listed extends Message {
  constructor(private readonly listed: readonly Part[]) {
    super();
  }

  get parts(): readonly Part[] {
    return this.listed;
  }

  toString(): string {
    return textOf(this.listed);
  }
}

function textOf(parts: readonly Part[]): string {
  return parts.map(({ text }) => text).join('');
}

export function messageOf(parts: readonly Part[]): Message {
  return new Listed(parts);
}

export function say(literals: TemplateStringsArray, ...fillings: Filling[]): Message {
  return new Said(literals, fillings);
}

/** A name that our code or Salt's tables spell out, such as a type's or a function's. Never one that a template gave. */
export function term(name: string | number): Message {
  return new Said([String(name)], []);
}

/** The number of a line or a column. */
export function cited(number: number): Message {
  return messageOf([{ kind: 'cited', text: String(number) }]);
}

/** `value`, a string or a `term`, marked as a fact. */
export function fact(name: Fact, value: Message | string): Message {
  return messageOf([
    { kind: typeof value === 'string' ? 'value' : 'words', text: String(value), fact: name },
  ]);
}

/** `items` with our `separator` between them. */
export function series(items: readonly Filling[], separator: string): Message {
  return new Said(['', ...items.map((_, at) => (at < items.length - 1 ? separator : ''))], items);
}

/** What follows a message that has these suggestions. */
export function didYouMean(names: readonly Suggestion[], quote = "'"): Message {
  if (names.length === 0) return say``;
  const text = `. Did you mean ${names.map((name) => `${quote}${name}${quote}`).join(' or ')}?`;
  return messageOf([{ kind: 'suggestions', text, names, quote }]);
}
