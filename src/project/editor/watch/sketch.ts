/** The start of a value, taken at one moment, since a template may change the value later. */

import { Namespace } from '../../../jinja/globals.js';
import { LoopContext } from '../../../jinja/runtime/loop.js';
import { TemplateModule } from '../../../jinja/runtime/module.js';
import { Undefined } from '../../../jinja/undefined.js';
import { leafText, partsOf } from '../../../salt/data/masking/leaves.js';
import { repr, str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { PyObject, typeName, type Value } from '../../../semantics/values/object.js';
import { PyIterator, textOf, Unknown } from '../../../semantics/values/types.js';

interface Part {
  readonly key?: Sketch;
  readonly value: Sketch;
}

export type Sketch = {
  readonly type: string /** The call that an unknown value stands for. */;
  readonly call?: string;
} & (
  | { readonly /** Our own, so it is never masked. */ word: string }
  | { readonly text: string; readonly isQuoted: boolean }
  | { readonly parts: readonly Part[]; readonly leftOut: number; readonly brackets: string }
);

/** Gives a text as it may be shown. `isInside` says that it is a part of a container. */
export type Veil = (text: string, isInside: boolean) => string;

/** How many parts a container keeps. Each part of it gets an equal share for its own. */
const USUAL_ROOM = 40;
/** So that a small dict in a large one still shows. */
const LEAST_ROOM = 4;
const DEEPEST = 4;
const LONGEST_INNER_TEXT = 100;
const LINE_WIDTH = 70;

export function sketchOf(value: Value, room = USUAL_ROOM, depth = 0): Sketch {
  const type = typeName(value);
  if (value === null || typeof value === 'boolean') return { type, word: repr(value) };
  if (value instanceof Unknown) return { type, word: Unknown.text, call: value.fun };
  if (value instanceof Undefined) return { type: 'undefined', word: 'undefined' };
  const dict = dictIn(value);
  const text = dict ? undefined : leafText(value);
  if (text !== undefined) return { type, text, isQuoted: textOf(value) !== undefined };
  const all = dict?.forReading().entries() ?? partsOf(value)?.map((item) => [undefined, item] as const);
  if (!all)
    return isPrintable(value) ? { type, text: str(value), isQuoted: false } : { type, word: `<${type}>` };
  const kept = all.slice(0, depth < DEEPEST ? room : 0);
  const share = Math.max(Math.floor(room / kept.length), depth < 2 ? LEAST_ROOM : 0);
  const parts = kept.map(([key, item]) => ({
    key: key === undefined ? undefined : sketchOf(key),
    value: sketchOf(item, share, depth + 1),
  }));
  return {
    type,
    parts,
    leftOut: all.length - kept.length,
    brackets: dict ? '{}' : type === 'tuple' ? '()' : '[]',
  };
}

function dictIn(value: Value): Dict | undefined {
  if (value instanceof Namespace) return value.attributes;
  if (value instanceof TemplateModule) return value.exports();
  return value instanceof Dict ? value : undefined;
}

/** Printing a loop or a generator would use up its items. */
function isPrintable(value: Value): boolean {
  if (!(value instanceof PyObject) || value instanceof LoopContext || value instanceof PyIterator)
    return false;
  return !value.call && (value.str ?? value.repr) !== undefined;
}

/** As Python writes it, on one line. */
export function inOneLine(sketch: Sketch, veil: Veil, isInside = false): string {
  if ('word' in sketch) return sketch.word;
  if ('text' in sketch) {
    const shown = isInside
      ? shortened(veil(sketch.text, true), LONGEST_INNER_TEXT)
      : veil(sketch.text, false);
    return sketch.isQuoted ? repr(shown) : shown;
  }
  const parts = partsIn(sketch, veil, (value) => inOneLine(value, veil, true));
  return `${sketch.brackets[0]}${parts.join(', ')}${sketch.brackets[1]}`;
}

/** As `inOneLine`, but a long container has a line for each part, and a text of several lines stands as it is. */
export function inLines(sketch: Sketch, veil: Veil, indent = ''): string {
  if (indent === '' && 'text' in sketch && sketch.text.trim().includes('\n')) return veil(sketch.text, false);
  const line = inOneLine(sketch, veil, indent !== '');
  if (!('parts' in sketch) || indent.length + line.length <= LINE_WIDTH) return line;
  const inner = `${indent}  `;
  const parts = partsIn(sketch, veil, (value) => inLines(value, veil, inner));
  return `${sketch.brackets[0]}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${sketch.brackets[1]}`;
}

/** A text as it is, and anything else as Python writes it. */
export function asPrinted(sketch: Sketch, veil: Veil): string {
  return 'text' in sketch ? veil(sketch.text, false) : inOneLine(sketch, veil);
}

function partsIn(
  { parts, leftOut }: Extract<Sketch, { parts: unknown }>,
  veil: Veil,
  print: (value: Sketch) => string,
): string[] {
  const shown = parts.map(({ key, value }) =>
    key ? `${inOneLine(key, veil)}: ${print(value)}` : print(value),
  );
  if (leftOut === 0) return shown;
  return [...shown, parts.length > 0 ? `… ${leftOut} more` : '…'];
}

/** It never cuts a character in two. */
export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
