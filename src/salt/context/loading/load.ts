/** Rendered text to data, for the `yaml` and `json` renderers and the `load_*` filters. */

import { LRUCache } from 'lru-cache';
import { Fault } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { loadJson } from '../../../semantics/json/index.js';
import { loadPlacedJson } from '../../../semantics/json/load.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict, lazyCopy } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Unknown } from '../../../semantics/values/types.js';
import { loadYaml, loadYamlex } from '../../../yaml/load.js';
import { identityOf, identityOfPlace } from '../../files/reuse/identity.js';
import { givesOrigins, type RenderContext } from '../render-context.js';
import type { Text } from '../renderer.js';
import { reuseInAnyRelease } from '../reuse.js';
import { OriginObserver } from './origin-observer.js';

const CACHE_SIZE = 4 * 1024 * 1024;
const OVERHEAD = 256;
/** Bytes, roughly, for each character of a text that is loaded with origins. */
export const TRACED_SIZE = 30;

const COMPUTED_LINE = new RegExp(`^ *"?${Unknown.text}"? *$`, 'm');

const MOST_TEXTS_PER_REQUEST = 256;

/** A text that may be loaded again. */
interface Kept {
  value?: Value;
  /** Whether it loads as a tree of dicts, lists and scalars. */
  plain?: boolean;
}

/** The texts of files without Jinja. They owe nothing to any request, so all requests share them. */
const constantTexts = new LRUCache<string, Kept>({
  maxSize: CACHE_SIZE,
  sizeCalculation: (_, text) => text.length + OVERHEAD,
});

export function noteConstantText(text: string): void {
  if (!constantTexts.has(text)) constantTexts.set(text, {});
}

/** Each SLS of a formula imports the same map, which loads the same texts again. */
const loadedTexts = (): Map<string, Kept> => new Map();

/** A whole SLS, with ordered dicts. */
export function slsData(context: RenderContext, source: Text): Value {
  if (!context.trace)
    return loadYaml(source.text, { ordered: true, padsBinary: padsBinaryIn(context, source.text) });
  if (!context.journal.unknown || !COMPUTED_LINE.test(source.text)) return tracedData(context, source, true);
  try {
    const data = tracedData(context, source, true);
    if (data instanceof Dict) return data;
  } catch (error) {
    if (!(error instanceof Fault) || error.code !== 'yaml') throw error;
  }
  return tracedData(context, withoutComputedLines(context, source), true);
}

/** An unknown value on a line of its own may stand for any number of entries. Blanking it keeps every offset. */
function withoutComputedLines(context: RenderContext, source: Text): Text {
  const text = source.text.replace(new RegExp(COMPUTED_LINE, 'gm'), (line, offset: number) => {
    const place = source.map?.placeOf({
      start: offset + line.indexOf('<'),
      end: offset + line.trimEnd().length,
    });
    context.warn('unknown_branch', say`this is computed, and was taken as empty`, place);
    return ' '.repeat(line.length);
  });
  return { ...source, text };
}

/** A whole SLS, by the rules of yamlex. */
export function yamlexData(context: RenderContext, source: Text): Value {
  if (!context.trace) return loadYamlex(source.text);
  const observer = new OriginObserver(context, source);
  return observer.finish(placed(source, () => loadYamlex(source.text, observer)));
}

/** A fresh value. One that may hold aliases or tagged values is passed through `simplify`, which must copy it. */
export function yamlData(
  context: RenderContext,
  source: Text,
  simplify: (value: Value) => Value = deepCopy,
): Value {
  const { text } = source;
  if (context.trace) {
    const shared = keptWithOrigins(context, source);
    if (shared !== undefined) return lazyCopy(shared);
    const value = tracedData(context, source, false);
    return isPlainYaml(text) ? value : simplify(value);
  }
  const kept = constantTexts.get(text) ?? keptInContext(context, text);
  if (kept.value === undefined) {
    // What only some releases can load is not kept.
    if (padsBinaryIn(context, text)) return simplify(loadYaml(text, { padsBinary: true }));
    kept.value = loadYaml(text);
    kept.plain = isPlainYaml(text);
  }
  return kept.plain ? lazyCopy(kept.value) : simplify(kept.value);
}

/** The data of a file without Jinja, for a traced render. Nothing for any other text. Nothing may change it. */
function keptWithOrigins(context: RenderContext, source: Text): Value | undefined {
  const { store, mode, ledger } = context;
  const { text, map } = source;
  // Printed data brings origins of its own, and an unknown key gets a name by what came before.
  const isAsWritten = map?.segments.length === 1 && map.segments[0].value === undefined && !source.data;
  const kept = store && !givesOrigins(mode) && !ledger && isAsWritten ? constantTexts.get(text) : undefined;
  if (!store || !map || !kept) return undefined;
  kept.plain ??= isPlainYaml(text);
  if (!kept.plain || text.includes(Unknown.text)) return undefined;
  return reuseInAnyRelease(context, store, {
    key: `${context.setting}data ${identityOf(kept)} ${identityOfPlace(map.segments[0].place)}`,
    roots: [],
    run: () => ({ values: [], rest: tracedData(context, source, false) }),
    sizeOf: () => text.length * TRACED_SIZE,
  }).rest;
}

function tracedData(context: RenderContext, source: Text, ordered: boolean): Value {
  const observer = new OriginObserver(context, source);
  const padsBinary = padsBinaryIn(context, source.text);
  return observer.finish(placed(source, () => loadYaml(source.text, { ordered, observer, padsBinary })));
}

/** The release is asked only about a text that may have the tag, which can also be spelled with escapes or a `%TAG`. */
function padsBinaryIn({ release }: RenderContext, text: string): boolean {
  return text.includes('!') && /binary|%/.test(text) && release.padsBinary;
}

function keptInContext(context: RenderContext, text: string): Kept {
  const texts = context.memo(loadedTexts);
  const kept = texts.get(text) ?? {};
  if (texts.size < MOST_TEXTS_PER_REQUEST) texts.set(text, kept);
  return kept;
}

/** True only of text without anchors and tags. */
function isPlainYaml(text: string): boolean {
  return !/[&!](?<![^\s,:?[{\ufeff\x85].)[^\s&]/.test(text);
}

export function jsonData(context: RenderContext, source: Text): Value {
  if (!context.trace) return placed(source, () => loadJson(source.text));
  const observer = new OriginObserver(context, source);
  return observer.finish(placed(source, () => loadPlacedJson(source.text, observer.entry.bind(observer))));
}

/** Moves a parser's fault to the template line that wrote the faulty text. */
function placed({ map }: Text, load: () => Value): Value {
  try {
    return load();
  } catch (error) {
    if (error instanceof Fault && error.offset !== undefined && map) {
      const { offset: start, end } = error;
      error.place = end === undefined ? map.placeAt(start) : map.placeOf({ start, end });
      if (error.code === 'yaml' && map.segmentAt(error.offset)?.value !== undefined) {
        error.reword(
          say`${error.detail}; this is in the output of an expression, which \`| json\` or \`| yaml_encode\` would quote`,
        );
      }
    }
    throw error;
  }
}
