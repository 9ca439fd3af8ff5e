/** A top file's target as the alternatives that would meet it, and a text for each pattern in them. */
import { ENGINE_WORD, ENGINES } from '../../salt/match/matchers.js';
import { parseRegex } from '../../semantics/regex/parse.js';
import type { Node } from '../../semantics/regex/tree.js';

/** A condition that a minion must meet, by the name of its matcher. */
export interface Term {
  readonly matcher: string;
  readonly pattern: string;
  readonly delimiter?: string;
}

/** Each is a list of terms that must all hold. What a target denies is left to the real matcher to judge. */
export type Alternatives = Term[][];

/** Brackets and choices multiply. */
const MOST_ALTERNATIVES = 64;
const MOST_TEXTS = 8;
const DEEPEST = 20;
const LONGEST_REPEAT = 100;
/** The characters that are tried where a pattern allows several. */
const CHARACTERS = [...'1a0b23456789cdefghijklmnopqrstuvwxyz.-_ABCDEFGHIJKLMNOPQRSTUVWXYZ:/ +@'];

/** `wordsOf` gives the words of a nodegroup. */
export function alternativesOf(target: Term, wordsOf: (nodegroup: string) => string[]): Alternatives {
  const { matcher, pattern } = target;
  if (matcher === 'list') return pattern.split(',').map((id) => [{ matcher, pattern: id.trim() }]);
  if (matcher !== 'compound' && matcher !== 'nodegroup') return [[target]];
  const words = matcher === 'compound' ? pattern.trim().split(/\s+/) : wordsOf(pattern);
  return new Parser(words, wordsOf).either(false, 0);
}

/** Reads a compound target. Under `isDenied`, it gives what would make that part false. */
class Parser {
  private readonly pending: string[];

  constructor(
    words: readonly string[],
    private readonly wordsOf: (nodegroup: string) => string[],
  ) {
    this.pending = words.toReversed();
  }

  either(isDenied: boolean, depth: number): Alternatives {
    let all = this.both(isDenied, depth);
    while (this.take('or')) all = joined(all, this.both(isDenied, depth), isDenied);
    return all;
  }

  private both(isDenied: boolean, depth: number): Alternatives {
    let all = this.operand(isDenied, depth);
    // Salt reads `a not b` as `a and not b`.
    while (this.take('and') || this.pending.at(-1) === 'not')
      all = joined(all, this.operand(isDenied, depth), !isDenied);
    return all;
  }

  private operand(isDenied: boolean, depth: number): Alternatives {
    const word = this.pending.pop();
    if (word === undefined || depth > DEEPEST) return [];
    if (word === 'not') return this.operand(!isDenied, depth + 1);
    if (word === '(') {
      const inner = this.either(isDenied, depth + 1);
      this.take(')');
      return inner;
    }
    const [, dataEngine, delimiter, otherEngine, pattern = word] = ENGINE_WORD.exec(word) ?? [];
    const engine = dataEngine ?? otherEngine;
    if (engine === 'N') return new Parser(this.wordsOf(pattern), this.wordsOf).either(isDenied, depth + 1);
    if (isDenied) return [[]];
    const matcher = engine === undefined ? 'glob' : (ENGINES.get(engine) ?? 'range');
    return alternativesOf({ matcher, pattern, delimiter }, this.wordsOf);
  }

  private take(operator: string): boolean {
    return this.pending.at(-1) === operator && this.pending.pop() !== undefined;
  }
}

function joined(left: Alternatives, right: Alternatives, needsBoth: boolean): Alternatives {
  if (!needsBoth) return [...left, ...right];
  const [some, others] = [left, right].map((side) => side.slice(0, MOST_ALTERNATIVES));
  return some.flatMap((one) => others.map((other) => [...one, ...other])).slice(0, MOST_ALTERNATIVES);
}

/** A name that `glob` matches, such as `web1` for `web*`. `filler` stands for each wildcard. */
export function instanceOf(glob: string, filler = '1'): string {
  return glob.replace(/\[(!?)([^\]]+)\]|[*?]/g, (_, not: string, listed: string | undefined) => {
    if (listed === undefined) return filler;
    return not ? (CHARACTERS.find((one) => !listed.includes(one) && !/\d/.test(one)) ?? filler) : listed[0];
  });
}

/** Short texts that a Python regex may match: one for each of its choices. Fails with a Fault if it is no regex. */
export function instancesOfRegex(pattern: string): string[] {
  return [...new Set(textsOf(parseRegex(pattern, 0).root))];
}

function textsOf(node: Node): string[] {
  switch (node.kind) {
    case 'character': {
      const test = new RegExp(`^(?:${node.source})$`, 'u');
      return [CHARACTERS.find((one) => test.test(one)) ?? ''];
    }
    case 'sequence':
      return node.items
        .map(textsOf)
        .reduce(
          (heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, MOST_TEXTS),
          [''],
        );
    case 'choice':
    case 'condition':
      return node.items.flatMap(textsOf).slice(0, MOST_TEXTS);
    case 'group':
      return textsOf(node.body);
    case 'repeat': {
      // `web\d*` and `web.*` read best as `web1`.
      const times = Math.min(node.min || (node.max > 1 ? 1 : 0), LONGEST_REPEAT);
      return textsOf(node.body).map((text) => text.slice(0, LONGEST_REPEAT).repeat(times));
    }
    default:
      return [''];
  }
}
