/** Reads the regex syntax of Python 3.10, and refuses what its `re.compile` refuses. */

import { unsupported } from '../../base/fault.js';
import { limits, overLimit, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { toInt } from '../operations/convert.js';
import { isIdentifier } from '../text/strings.js';
import { pyError, valueError } from '../values/exceptions.js';
import { anchorSource, type CodeRange, classSource, dotSource } from './characters.js';
import { Scanner } from './scanner.js';
import {
  ASCII,
  DOTALL,
  IGNORECASE,
  MULTILINE,
  type Node,
  regexError,
  type Tree,
  UNICODE,
  VERBOSE,
  type Width,
  widthOf,
} from './tree.js';

const FLAGS: Readonly<Record<string, number>> = {
  i: IGNORECASE,
  m: MULTILINE,
  s: DOTALL,
  x: VERBOSE,
  a: ASCII,
  u: UNICODE,
};
const CHARACTER_SETS = ASCII | UNICODE;
const MAX_REPEAT = 2 ** 32 - 1;
const QUANTIFIER = /(?:([*+?])|\{(?!\})(\d*)(?:,(\d*))?\})(\??)/y;
/** Space and comments in verbose mode. A backslash keeps a comment going past the end of its line. */
const IGNORED = /(?:[ \t-\r]|#(?:[^\\\n]|\\.)*)*/sy;

/** Thrown by flags such as `(?i)`, which in 3.10 hold for the whole pattern wherever they stand. */
class Reparse {
  constructor(readonly flags: number) {}
}

/** Fails with Python's exception for a bad pattern, and with `unsupported` for the few that we cannot match. */
export function parseRegex(pattern: string, flags: number): Tree {
  if ((flags & CHARACTER_SETS) === CHARACTER_SETS)
    throw valueError(say`ASCII and UNICODE flags are incompatible`);
  try {
    return new Parser(new Scanner(pattern), flags).parse();
  } catch (thrown) {
    if (thrown instanceof Reparse) return parseRegex(pattern, thrown.flags);
    throw thrown;
  }
}

function flagsOf(letters = ''): number {
  return [...letters].reduce((flags, letter) => flags | FLAGS[letter], 0);
}

class Parser {
  private groupCount = 0;
  private readonly names = new Map<string, number>();
  /** Only a group that is closed has a width. */
  private readonly widths = new Map<number, Width>();
  /** Inside a lookbehind: how many groups came before it. */
  private groupsBeforeLookbehind = Infinity;
  private highestCondition = 0;
  private depth = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly globalFlags: number,
  ) {}

  parse(): Tree {
    const root = this.choice(this.globalFlags);
    if (!this.scanner.done) throw regexError('unbalanced parenthesis');
    if (this.highestCondition > this.groupCount) throw regexError('invalid group reference');
    return { root, groupCount: this.groupCount, names: this.names };
  }

  private choice(flags: number): Node & { kind: 'choice' } {
    const items = [this.sequence(flags)];
    while (this.scanner.skip('|')) items.push(this.sequence(flags));
    return { kind: 'choice', items };
  }

  private sequence(flags: number): Node {
    const { scanner } = this;
    const items: Node[] = [];
    for (;;) {
      spend(1);
      if (flags & VERBOSE) scanner.take(IGNORED);
      if (scanner.done || scanner.sees('|') || scanner.sees(')')) return { kind: 'sequence', items };
      const quantifier = scanner.take(QUANTIFIER);
      const item = quantifier ? repeated(items.pop(), quantifier) : this.atom(flags);
      if (item) items.push(item);
    }
  }

  /** Nothing for a comment or for global flags. */
  private atom(flags: number): Node | undefined {
    const character = this.scanner.character();
    switch (character) {
      case '(':
        return this.parenthesis(flags);
      case '[':
        return this.characterClass(flags);
      case '\\':
        return this.escape(flags);
      case '.':
        return { kind: 'character', source: dotSource(flags) };
      case '^':
      case '$':
        return { kind: 'anchor', source: anchorSource(character, flags) };
      default:
        return literal(character.codePointAt(0) as number, flags);
    }
  }

  private escape(flags: number): Node {
    const { scanner } = this;
    const anchor = scanner.take(/[AZbB]/y);
    if (anchor) return { kind: 'anchor', source: anchorSource(anchor[0], flags) };
    const category = scanner.take(/[dsw]/iy);
    if (category) return { kind: 'character', source: classSource([], category[0], false, flags) };
    const index = scanner.groupNumber();
    return index === undefined ? literal(scanner.escapedCode(), flags) : this.reference(index, flags);
  }

  private reference(index: number, flags: number): Node {
    const width = this.widths.get(index);
    if (!width || index > this.groupsBeforeLookbehind) throw regexError(`invalid group reference ${index}`);
    return { kind: 'reference', index, flags, width };
  }

  private characterClass(flags: number): Node {
    const { scanner } = this;
    const negated = scanner.skip('^');
    const ranges: CodeRange[] = [];
    let categories = '';
    do {
      const low = this.classMember();
      const high = scanner.take(/-(?!\])/y) ? this.classMember() : undefined;
      if (typeof low === 'string' && high === undefined) categories += low;
      else if (typeof low === 'number' && typeof high !== 'string' && low <= (high ?? low)) {
        ranges.push([low, high ?? low]);
      } else throw regexError('bad character range');
    } while (!scanner.skip(']'));
    return { kind: 'character', source: classSource(ranges, categories, negated, flags) };
  }

  /** A character's code, or the letter of a category. */
  private classMember(): number | string {
    const { scanner } = this;
    if (scanner.done) throw regexError('unterminated character set');
    if (!scanner.skip('\\')) return scanner.character().codePointAt(0) as number;
    return scanner.take(/[dsw]/iy)?.[0] ?? scanner.escapedCode();
  }

  private parenthesis(flags: number): Node | undefined {
    const { scanner } = this;
    if (!scanner.skip('?')) return this.group(flags);
    if (scanner.skip('P<')) return this.group(flags, scanner.expect(/([^>]+)>/y, 'missing group name')[1]);
    if (scanner.skip('P=')) return this.reference(this.namedGroup(this.nameInParentheses()), flags);
    if (scanner.skip('(')) return this.condition(flags);
    if (scanner.skip('#')) {
      scanner.expect(/(?:[^\\)]|\\.)*\)/sy, 'missing ), unterminated comment');
      return undefined;
    }
    const look = scanner.take(/(<?)([=!])/y);
    return look ? this.look(look[1] !== '', look[2] === '!', flags) : this.flagged(flags);
  }

  /** The alternatives up to the closing parenthesis. */
  private body(flags: number): Node & { kind: 'choice' } {
    if (++this.depth > limits().nesting)
      throw overLimit('nesting', say`a regular expression is nested too deeply`);
    const body = this.choice(flags);
    this.depth--;
    if (!this.scanner.skip(')')) throw regexError('missing ), unterminated subpattern');
    return body;
  }

  private group(flags: number, name?: string): Node {
    const index = ++this.groupCount;
    if (name !== undefined) {
      if (!isIdentifier(name)) throw regexError('bad character in group name');
      if (this.names.has(name)) throw regexError('redefinition of group name');
      this.names.set(name, index);
    }
    const body = this.body(flags);
    this.widths.set(index, widthOf(body));
    return { kind: 'group', index, body };
  }

  private nameInParentheses(): string {
    return this.scanner.expect(/([^)]+)\)/y, 'missing group name')[1];
  }

  private namedGroup(name: string): number {
    const index = this.names.get(name);
    if (index === undefined) throw regexError('unknown group name');
    return index;
  }

  private condition(flags: number): Node {
    const name = this.nameInParentheses();
    const index = groupIndex(name) ?? this.namedGroup(name);
    if (index === 0) throw regexError('bad group number');
    if (this.groupsBeforeLookbehind < Infinity) this.reference(index, flags);
    this.highestCondition = Math.max(this.highestCondition, index);
    const [yes, no = { kind: 'sequence', items: [] }, third] = this.body(flags).items;
    if (third) throw regexError('conditional backref with more than two branches');
    return { kind: 'condition', index, items: [yes, no] };
  }

  private look(behind: boolean, negated: boolean, flags: number): Node {
    const outer = this.groupsBeforeLookbehind;
    if (behind) this.groupsBeforeLookbehind = Math.min(outer, this.groupCount);
    const body = this.body(flags);
    this.groupsBeforeLookbehind = outer;
    const [least, most] = widthOf(body);
    if (behind && least !== most) throw regexError('look-behind requires fixed-width pattern');
    return { kind: 'look', behind, negated, body };
  }

  /** `(?i)`, `(?i-s:...)` or plain `(?:...)`. */
  private flagged(flags: number): Node | undefined {
    const [, global, on, off] = this.scanner.expect(
      /([aimsux]+)\)|([aimsux]*)(?:-([imsx]+))?:/y,
      'unknown extension or flag',
    );
    const added = flagsOf(global ?? on);
    if ((added & CHARACTER_SETS) === CHARACTER_SETS || added & flagsOf(off))
      throw regexError('bad inline flags');
    if (global === undefined) {
      // CPython's `search` and `match` disagree on such a group.
      if (added & (flags & ASCII ? UNICODE : ASCII)) {
        throw unsupported(
          say`(?a:...) and (?u:...) are not supported: set the flag for the whole regular expression`,
        );
      }
      return this.body((flags | added) & ~flagsOf(off));
    }
    if (added & ~this.globalFlags) throw new Reparse(this.globalFlags | added);
    return undefined;
  }
}

/** A group's number where a name may stand too. Python reads it with `int()`. */
export function groupIndex(name: string): number | undefined {
  return /^\s*\+?\d+(_\d+)*\s*$/.test(name) ? Number(toInt(name)) : undefined;
}

function literal(code: number, flags: number): Node {
  return { kind: 'character', source: classSource([[code, code]], '', false, flags) };
}

function repeated(body: Node | undefined, [, symbol, low, high = low, lazy]: RegExpExecArray): Node {
  const min = symbol ? Number(symbol === '+') : Number(low);
  const max = symbol === '?' ? 1 : high ? Number(high) : Infinity;
  if (min >= MAX_REPEAT || (high && max >= MAX_REPEAT)) {
    throw pyError('OverflowError', say`the repetition number is too large`);
  }
  if (max < min) throw regexError('min repeat greater than max repeat');
  if (body === undefined || body.kind === 'anchor') throw regexError('nothing to repeat');
  if (body.kind === 'repeat') throw regexError('multiple repeat');
  return { kind: 'repeat', min, max, lazy: lazy !== '', body };
}
