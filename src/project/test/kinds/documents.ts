/** The data in a text. */
import { createRequire } from 'node:module';
import { Fault, type Place } from '../../../base/fault.js';
import { traverse } from '../../../salt/data/traverse.js';
import { loadJson } from '../../../semantics/json/index.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { fromPlain } from '../../../semantics/values/plain.js';
import { Positions } from '../positions.js';
import type { Subject } from '../subject.js';
import type { Mismatch } from './kind.js';
import { misfits } from './values.js';

export const FORMATS = ['json', 'yaml', 'toml'] as const;

type Format = (typeof FORMATS)[number];

/** A text, and how to speak of it. The functions are called only if something is wrong. */
export interface Written {
  readonly text: string;
  /** Masked. */
  label(): string;
  /** The text masked, with the same lines. */
  shown(): string;
  placeAt(offset: number): Place | undefined;
}

export function judgeDocument(
  subject: Subject,
  written: Written,
  format: Format,
  pattern: Value,
): Mismatch[] {
  const text = written.text.replace(/^\ufeff/, ' ');
  const loaded = load(text, format);
  if (!('value' in loaded)) {
    const detail = `${written.label()} is no valid ${format.toUpperCase()}`;
    return [{ key: format, detail, place: written.placeAt(Math.min(loaded.offset, text.length - 1)) }];
  }
  const held = {
    label: written.label,
    value: loaded.value,
    shown: (part: Value) => masked(part, text, written.shown()),
    place({ path }: { path: readonly Value[] }): Place | undefined {
      const offset = format === 'toml' ? offsetInToml(text, path) : offsetInYaml(text, path);
      return offset === undefined ? undefined : written.placeAt(offset);
    },
  };
  return misfits(subject, held, format, pattern);
}

/** A parser's own words are left out, since they may quote the text. */
function load(text: string, format: Format): { value: Value } | { offset: number } {
  if (format === 'toml') return loadToml(text);
  try {
    return { value: format === 'json' ? loadJson(text) : new Positions(text).value };
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit') throw error;
    return { offset: error.offset ?? 0 };
  }
}

function loadToml(text: string): { value: Value } | { offset: number } {
  const { parse, TomlError }: typeof import('smol-toml') = createRequire(import.meta.url)('smol-toml');
  const converted = (item: unknown): Value => {
    if (item instanceof Date) return item.toISOString();
    if (Array.isArray(item)) return item.map(converted);
    if (typeof item !== 'object' || item === null) return fromPlain(item);
    return Dict.from(Object.entries(item).map(([key, part]) => [key, converted(part)]));
  };
  try {
    return { value: converted(parse(text, { integersAsBigInt: true })) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { offset: text.split('\n', error.line - 1).reduce((sum, line) => sum + line.length + 1, 0) };
  }
}

/** Of the value at `path`, or of the nearest above it. Nearly all JSON is YAML too. */
function offsetInYaml(text: string, path: readonly Value[]): number | undefined {
  if (!('value' in load(text, 'yaml'))) return undefined;
  const positions = new Positions(text);
  let [holder, offset]: [Value | undefined, number | undefined] = [positions.value, undefined];
  for (const step of path) {
    if (!(holder instanceof Dict || Array.isArray(holder))) break;
    offset = positions.of(holder, Array.isArray(holder) ? Number(step) : step)?.value.start ?? offset;
    holder = traverse(holder, [step]);
  }
  return offset;
}

/** Only where one line alone sets a key of that name. */
function offsetInToml(text: string, path: readonly Value[]): number | undefined {
  const key = str(path.findLast((step) => !/^\d+$/.test(str(step))) ?? '');
  const settings = [...text.matchAll(/^[ \t]*"?([\w-]+)"?[ \t]*=[ \t]*/gm)].filter(
    (match) => match[1] === key,
  );
  return settings.length === 1 ? settings[0].index + settings[0][0].length : undefined;
}

/** A masked text is no longer of its format. So a key or a value shows only if masking took none of its occurrences. */
function masked(value: Value, text: string, shown: string): Value {
  if (text === shown || value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.map((item) => masked(item, text, shown));
  if (value instanceof Dict)
    return Dict.from(
      value.entries().map(([key, item]) => [masked(key, text, shown), masked(item, text, shown)]),
    );
  const [before, after] = [text, shown].map((whole) => whole.split(str(value)).length - 1);
  return value === '' || (before > 0 && before === after) ? value : '***';
}
