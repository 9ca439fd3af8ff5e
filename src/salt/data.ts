/** Rendered text to data, for the `yaml` and `json` renderers and the `load_*` filters. */
import { LRUCache } from 'lru-cache';
import type { SourceMap } from '../jinja/runtime/source-map.js';
import { deepCopy } from '../python/copy.js';
import { Fault } from '../python/fault.js';
import { loadJson } from '../python/json.js';
import type { Value } from '../python/object.js';
import { loadYaml } from '../yaml/load.js';
import { graft, OriginObserver } from './explain/loading.js';
import type { Session } from './session.js';

const CACHE_SIZE = 4 * 1024 * 1024;
const OVERHEAD = 256;

/** What a text loads as, with plain and with ordered dicts. These are never handed out, only copied. */
type Loaded = [plain?: Value, ordered?: Value];

/** The texts of files without Jinja. They owe nothing to any request, so all requests share them. */
const constantTexts = new LRUCache<string, Loaded>({
  maxSize: CACHE_SIZE,
  sizeCalculation: (_, text) => text.length + OVERHEAD,
});

export function noteConstantText(text: string): void {
  if (!constantTexts.has(text)) constantTexts.set(text, []);
}

export interface Text {
  readonly text: string;
  /** Only in a traced render, and only for a template's output. */
  readonly map: SourceMap | undefined;
  /** The dict or list that the whole text was serialized from. */
  readonly data?: Value;
}

/** A fresh value. */
export function yamlData(session: Session, source: Text, ordered: boolean): Value {
  if (session.traced) {
    const observer = new OriginObserver(session, source);
    return observer.finish(placed(source, () => loadYaml(source.text, { ordered, observer })));
  }
  const loaded = constantTexts.get(source.text);
  if (!loaded) return loadYaml(source.text, { ordered });
  loaded[Number(ordered)] ??= loadYaml(source.text, { ordered });
  return deepCopy(loaded[Number(ordered)] ?? null);
}

export function jsonData(session: Session, source: Text): Value {
  const value = placed(source, () => loadJson(source.text));
  if (!session.traced) return value;
  try {
    // Nearly all JSON is YAML too, and that loader knows where each key stands.
    const observer = new OriginObserver(session, source, false);
    graft(value, observer.finish(loadYaml(source.text, { observer })));
  } catch (error) {
    if (!(error instanceof Fault) || error.code === 'limit') throw error;
  }
  return value;
}

/** Moves a parser's fault to the template line that wrote the faulty text. */
function placed({ map }: Text, load: () => Value): Value {
  try {
    return load();
  } catch (error) {
    if (error instanceof Fault && error.offset !== undefined && map) {
      error.place = map.placeAt(error.offset);
      if (error.code === 'yaml' && map.segmentAt(error.offset)?.value !== undefined) {
        error.message +=
          '; this is in the output of an expression, which `| json` or `| yaml_encode` would quote';
      }
    }
    throw error;
  }
}
