/**
 * The lines of an SLS without its Jinja, nested by their indentation. It holds all arms at once and need not be valid
 * YAML, so it serves to find what a file refers to and what kind of file it is, and never to judge a state.
 */
import type { Extent } from '../../../base/lines.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Body, Expr } from '../../../jinja/syntax/nodes.js';
import { GAP } from './patterns.js';

/** A stretch of the skeleton. Each character of a `{{ }}` is a GAP, so offsets are those of the template. */
export interface Word extends Extent {
  readonly text: string;
}

export interface Entry {
  /** Whether it starts with a dash. */
  readonly isItem: boolean;
  /** Absent on a line with no `key:`. */
  readonly key?: Word;
  /** What follows on the same line, without its quotes. */
  readonly value: Word;
  readonly children: Entry[];
}

const LINE = /^( *)(- +|-$)?(?:("[^"]*"|'[^']*'|[^\s'"[{#](?:(?! #).)*?(?<! )) *:(?: +|$))?(.*)$/dgm;

export class Skeleton {
  /** Those at the margin. */
  readonly entries: Entry[] = [];
  private readonly printed: (Extent & { readonly node: Expr })[] = [];

  constructor(source: string, body: Body) {
    const parts = findAll(body, 'Include').map(({ start, end }) => ({ start, end, isText: false }));
    for (const { nodes, extents } of findAll(body, 'Output')) {
      for (const [index, node] of nodes.entries()) {
        const { start, end } = extents[index];
        if (node.kind !== 'TemplateData') this.printed.push({ start, end, node });
        parts.push({ start, end, isText: node.kind === 'TemplateData' });
      }
    }
    const blank = (from: number, to?: number): string => source.slice(from, to).replace(/[^\n]/g, ' ');
    let text = '';
    for (const { start, end, isText } of parts.sort((a, b) => a.start - b.start))
      text += blank(text.length, start) + (isText ? source.slice(start, end) : GAP.repeat(end - start));
    this.nest((text + blank(text.length)).replace(/^\ufeff/, '\n'));
  }

  /** The expressions that are printed in `extent`. */
  expressionsIn({ start, end }: Extent): (Extent & { readonly node: Expr })[] {
    return this.printed.filter((tag) => tag.start >= start && tag.end <= end);
  }

  /** `word` with what `fill` gives for each expression in it. */
  spell(word: Word, fill: (node: Expr) => string): string {
    if (!word.text.includes(GAP)) return word.text;
    let text = '';
    let at = 0;
    for (const { start, end, node } of this.expressionsIn(word)) {
      text += word.text.slice(at, start - word.start) + fill(node);
      at = end - word.start;
    }
    return text + word.text.slice(at);
  }

  private nest(text: string): void {
    const open: { depth: number; children: Entry[] }[] = [{ depth: -1, children: this.entries }];
    for (const match of text.matchAll(LINE)) {
      const [, indent, dash, key, rest] = match;
      const spans = match.indices as [number, number][];
      const value = wordAt(rest.replace(/(^|\s)#.*/, ''), spans[4][0]);
      if (!dash && key === undefined && value.text === '') continue;
      // A list may stand at the indentation of its key.
      const depth = indent.length + (dash ? 0.5 : 0);
      while (open[open.length - 1].depth >= depth) open.pop();
      const entry: Entry = {
        isItem: dash !== undefined,
        key: key === undefined ? undefined : wordAt(key, spans[3][0]),
        value,
        children: [],
      };
      open[open.length - 1].children.push(entry);
      open.push({ depth, children: entry.children });
    }
  }
}

function wordAt(written: string, at: number): Word {
  const trimmed = written.trimEnd();
  const quotes = /^(['"]).*\1$/.test(trimmed) ? 1 : 0;
  const text = trimmed.slice(quotes, trimmed.length - quotes);
  return { text, start: at + quotes, end: at + quotes + text.length };
}

/** `entries` and all that stand under them. */
export function descendants(entries: readonly Entry[], found: Entry[] = []): Entry[] {
  for (const entry of entries) {
    found.push(entry);
    descendants(entry.children, found);
  }
  return found;
}

/** The key of an entry, or else all of its line. */
export function headOf({ key, value }: Entry): Word {
  return key ?? value;
}

/** The part of `word` from `start` to `end`, which count in its text. */
export function partOf(word: Word, start: number, end: number): Word {
  return { text: word.text.slice(start, end), start: word.start + start, end: word.start + end };
}

/** A group of a match in `word`. The expression needs the flag `d`. */
export function groupOf(word: Word, match: RegExpMatchArray, group: number): Word {
  const [start, end] = match.indices?.[group] ?? [0, 0];
  return partOf(word, start, end);
}

/** The items of a value such as `[a, 'b']`, or else the value. None if it is empty. */
export function itemsInLine(value: Word): Word[] {
  if (!value.text.startsWith('[')) return value.text === '' ? [] : [value];
  const items = value.text.matchAll(/[^\s[\],'"{}](?:[^[\],'"{}]*[^\s[\],'"{}])?/g);
  return [...items].map(({ 0: item, index }) => partOf(value, index, index + item.length));
}

/** The values of an argument: those on its line, and its items. */
export function valuesOf({ value, children }: Entry): Word[] {
  return [...itemsInLine(value), ...children.filter(({ isItem }) => isItem).map(headOf)];
}

/** From the key of `entry` to the end of its last line. */
export function extentOf(entry: Entry): Extent {
  const last = entry.children.at(-1);
  return { start: headOf(entry).start, end: last ? extentOf(last).end : entry.value.end };
}
