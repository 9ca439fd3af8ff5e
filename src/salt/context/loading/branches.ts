/** A branch on an unknown value is taken as false or empty, so the YAML around it may lack entries. */

import { LRUCache } from 'lru-cache';
import type { Place } from '../../../base/fault.js';
import { spend } from '../../../base/limits.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown, Unseen } from '../../../semantics/values/types.js';
import { fileOf, type Journal } from '../journal.js';

const TAG_OR_COMMENT = /\{%[\s\S]*?%\}|\{#[\s\S]*?#\}/g;
/** A line that starts with a tag, or is one expression, may write whole entries. */
const WRITES_ENTRIES = /^\s*(\{%|\{\{.*\}\}\s*$)/;
const LOOP = /^\s*\{%[-+]?\s*for\s/;
const ONLY_AN_EXPRESSION = /^\s*\{\{[^}]*\}\}\s*$/;

/** A template's lines as they are, and with only what they write. */
interface Lines {
  readonly whole: readonly string[];
  readonly written: readonly string[];
}

/** The branches on unknown values that a render has met, or outside one the whole request. */
export class UnknownBranches {
  private readonly places: readonly Place[];

  constructor(private readonly journal: Journal) {
    this.places = journal.branchPlaces();
  }

  /** Makes each empty value that such a branch would fill unknown, and marks each dict that it would add to. */
  mark(data: Value, seen = new Set<Value>()): void {
    if (this.places.length === 0 || seen.has(data)) return;
    seen.add(data);
    if (Array.isArray(data)) for (const item of data) this.mark(item, seen);
    if (!(data instanceof Dict)) return;
    data.each((value, key) => {
      const origin = data.originOf(key);
      const isEmpty = value === null && !origin?.valuePlace;
      const isFilled = (isEmpty || value instanceof Dict) && this.textUnder(origin?.place) !== undefined;
      if (isFilled || (isEmpty && this.loopsAfterBranch(origin?.place))) {
        if (value instanceof Dict) value.unseen ??= this.unseen;
        else if (origin) data.set(key, Unknown.text).setOrigin(key, origin);
      }
      this.mark(value, seen);
    });
  }

  get unseen(): Unseen {
    return new Unseen(this.journal.unknown?.fun ?? 'a branch');
  }

  /** The rest of the block under the key at `key`, from its first such branch. Nothing if it has none. */
  textUnder(key: Place | undefined): string | undefined {
    const branches = this.inFileOf(key);
    if (!key || branches.length === 0) return undefined;
    const { whole, written } = linesOf(key);
    const last = lastLineUnder(written, key.line);
    const inside = branches.filter(({ line, column = 0 }) =>
      line === key.line
        ? column > (key.column ?? 0)
        : line > key.line && line <= last && this.writesEntries(key, line),
    );
    return inside.length > 0 ? whole.slice(firstLine(inside) - 1, last).join('\n') : undefined;
  }

  /** The text from the first such branch in the file of `place` up to there. */
  textBefore(place: Place | undefined): string {
    const branches = this.inFileOf(place);
    return place && branches.length > 0
      ? linesOf(place)
          .whole.slice(firstLine(branches) - 1, place.line)
          .join('\n')
      : '';
  }

  /** Whether a loop stands under the key, and may go over what an earlier such branch would have collected. */
  private loopsAfterBranch(key: Place | undefined): boolean {
    if (!key || !this.inFileOf(key).some(({ line }) => line < key.line)) return false;
    const { whole, written } = linesOf(key);
    return whole.slice(key.line, lastLineUnder(written, key.line)).some((line) => LOOP.test(line));
  }

  private writesEntries(place: Place, line: number): boolean {
    const { whole, written } = linesOf(place);
    return WRITES_ENTRIES.test(whole[line - 1] ?? '') || written[line - 1]?.trim() === '';
  }

  private inFileOf(place: Place | undefined): Place[] {
    return this.places.filter((branch) => branch.file === place?.file && fileOf(branch) === fileOf(place));
  }
}

/** By a file's text, since each state and each minion asks about the same few. Its size counts in characters. */
const linesByText = new LRUCache<string, Lines>({
  maxSize: 1024 * 1024,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod(text) {
    const written = text.replace(TAG_OR_COMMENT, (tag) => tag.replace(/[^\n]/g, ''));
    return { whole: text.split('\n'), written: written.split('\n') };
  },
});

function linesOf({ source, secretSource }: Place): Lines {
  return linesByText.memo(source ?? secretSource ?? '');
}

function firstLine(places: readonly Place[]): number {
  return places.reduce((first, { line }) => Math.min(first, line), Number.POSITIVE_INFINITY);
}

/** The last line, from 1, that is indented under the key on `keyLine`. A list may stand at its key's own depth. */
function lastLineUnder(written: readonly string[], keyLine: number): number {
  const key = written[keyLine - 1] ?? '';
  const depth = key.search(/\S/);
  let last = keyLine;
  for (let at = keyLine; at < written.length; at++) {
    const line = written[at];
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === '#') continue;
    const isItem = indent === depth && line[indent] === '-' && key[depth] !== '-';
    if (indent <= depth && !isItem && !ONLY_AN_EXPRESSION.test(line)) break;
    last = at + 1;
  }
  spend(last - keyLine);
  return last;
}
