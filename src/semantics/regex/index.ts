/**
 * Python's `re`. A pattern is parsed as Python parses it, and translated for JavaScript's engine.
 * Where the two engines would differ, backtrack.ts matches it instead.
 *
 *   parse.ts, template.ts   a pattern becomes a Tree (tree.ts), and a replacement a list of pieces
 *   characters.ts           classes and anchors in JavaScript's syntax, for both engines
 *   translate.ts            a Tree as JavaScript source, if it means the same there
 */

import { LRUCache } from 'lru-cache';
import { unsupported } from '../../base/fault.js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { textLength } from '../text/strings.js';
import { pyError } from '../values/exceptions.js';
import type { Value } from '../values/object.js';
import { Tuple } from '../values/types.js';
import { backtrack, stride } from './backtrack.js';
import { parseRegex } from './parse.js';
import { parseTemplate } from './template.js';
import { translate } from './translate.js';
import { type Tree, widthOf } from './tree.js';

export { IGNORECASE, MULTILINE } from './tree.js';

export class Match {
  constructor(
    private readonly text: string,
    /** Where the match starts, in UTF-16 units. */
    readonly index: number,
    private readonly found: readonly (string | undefined)[],
  ) {}

  /** Where the match ends, in UTF-16 units. */
  get lastIndex(): number {
    return this.index + (this.found[0] as string).length;
  }

  /** Python's `start()`, in code points. */
  get start(): number {
    return textLength(this.text.slice(0, this.index));
  }

  get end(): number {
    return textLength(this.text.slice(0, this.lastIndex));
  }

  /** Null for a group that took no part. */
  group(index = 0): string | null {
    if (!(index in this.found)) throw pyError('IndexError', say`no such group`);
    return this.found[index] ?? null;
  }

  groups(): (string | null)[] {
    return this.found.slice(1).map((group) => group ?? null);
  }
}

type Mode = 'search' | 'match' | 'fullmatch';

/** Python's `re.Pattern`. It keeps nothing of a match, so requests share it. */
export class Pattern {
  private readonly source: string | undefined;
  private readonly regexes: Partial<Record<Mode, RegExp>> = {};

  constructor(private readonly tree: Tree) {
    this.source = translate(tree.root);
  }

  search(text: string): Match | null {
    return this.find('search', text, 0);
  }

  match(text: string): Match | null {
    return this.find('match', text, 0);
  }

  fullmatch(text: string): Match | null {
    return this.find('fullmatch', text, 0);
  }

  /** A `count` of zero replaces every match. */
  sub(replacement: string | ((match: Match) => string), text: string, count = 0): string {
    const expand = typeof replacement === 'string' ? this.expander(replacement) : replacement;
    let result = '';
    let at = 0;
    for (const match of this.finditer(text, count)) {
      result += text.slice(at, match.index) + expand(match);
      checkSize(result.length);
      at = match.lastIndex;
    }
    return result + text.slice(at);
  }

  /** The parts between the matches, with each match's groups among them. */
  split(text: string, count = 0): (string | null)[] {
    const parts: (string | null)[] = [];
    let at = 0;
    for (const match of this.finditer(text, count)) {
      checkSize(parts.push(text.slice(at, match.index), ...match.groups()));
      at = match.lastIndex;
    }
    return [...parts, text.slice(at)];
  }

  /** Each match's text, its one group, or a tuple of its groups. */
  findall(text: string): Value[] {
    return Array.from(this.finditer(text, 0), (match) => {
      const groups = match.groups().map((group) => group ?? '');
      return groups.length > 1 ? new Tuple(groups) : (groups[0] ?? match.group());
    });
  }

  private expander(template: string): (match: Match) => string {
    const pieces = parseTemplate(template, this.tree);
    return (match) =>
      pieces.reduce<string>((text, piece) => {
        checkSize(text.length);
        return text + (typeof piece === 'string' ? piece : (match.group(piece) ?? ''));
      }, '');
  }

  private *finditer(text: string, count: number): Iterable<Match> {
    let match = count < 0 ? null : this.search(text);
    for (let found = 1; match; found++) {
      yield match;
      match = found === count ? null : this.after(match, text);
    }
  }

  /** After an empty match, Python looks for a longer one at the same place. JavaScript's engine cannot, so ours does that. */
  private after({ index, lastIndex }: Match, text: string): Match | null {
    if (lastIndex > index) return this.find('search', text, lastIndex);
    const longer = widthOf(this.tree.root)[1] > 0 && backtrack(this.tree, text, index, (end) => end > index);
    return longer ? new Match(text, index, longer) : this.find('search', text, index + stride(text, index));
  }

  private find(mode: Mode, text: string, from: number): Match | null {
    spend(1);
    if (this.source !== undefined) return this.findNatively(mode, text, from);
    const accept = (end: number): boolean => mode !== 'fullmatch' || end === text.length;
    for (let at = from; at <= (mode === 'search' ? text.length : from); at += stride(text, at)) {
      const found = backtrack(this.tree, text, at, accept);
      if (found) return new Match(text, at, found);
    }
    return null;
  }

  private findNatively(mode: Mode, text: string, from: number): Match | null {
    let found: RegExpExecArray | null;
    try {
      this.regexes[mode] ??= new RegExp(
        `${this.source}${mode === 'fullmatch' ? '$' : ''}`,
        mode === 'search' ? 'ug' : 'uy',
      );
      const regex = this.regexes[mode];
      regex.lastIndex = from;
      found = regex.exec(text);
    } catch (error) {
      throw error instanceof SyntaxError ? unsupported(say`the regular expression is too large`) : error;
    }
    // V8 can find an empty match between the two halves of one character.
    if (found && stride(text, found.index - 1) === 2) return this.find(mode, text, found.index + 1);
    return found && new Match(text, found.index, found);
  }
}

const patterns = new LRUCache<string, Pattern>({
  max: 512,
  maxSize: 256 * 1024,
  sizeCalculation: (_, key) => key.length,
});

/** Python's `re.compile`. A bad pattern fails with the exception `error`. */
export function compileRegex(pattern: string, flags = 0): Pattern {
  const key = `${flags} ${pattern}`;
  let compiled = patterns.get(key);
  if (!compiled) {
    compiled = new Pattern(parseRegex(pattern, flags));
    patterns.set(key, compiled);
  }
  return compiled;
}

/** Python's `re.escape`. */
export function escapeRegex(text: string): string {
  const escaped = text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, '\\$&');
  checkSize(escaped.length);
  return escaped;
}
