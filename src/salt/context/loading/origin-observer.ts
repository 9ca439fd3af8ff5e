import type { Place } from '../../../base/fault.js';
import { itemOrigins, type Origin } from '../../../base/origin.js';
import type { Segment } from '../../../jinja/runtime/source-map.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { distinctKey } from '../../../semantics/values/types.js';
import type { Observer } from '../../../yaml/load.js';
import { markUnseen } from '../../data/merge.js';
import type { RenderContext } from '../render-context.js';
import type { Text } from '../renderer.js';
import { retyping } from './retyped.js';

/** Watches YAML being loaded, and gives each entry the template line that wrote it. */
export class OriginObserver implements Observer {
  /** For each stretch that was printed from a dict or list, the outermost one that was read back from it. */
  private readonly readBack = new Map<Segment, Value>();
  private readonly fallback: Place | undefined;
  private lastKey: Value = null;

  constructor(
    private readonly context: RenderContext,
    private readonly source: Text,
    private readonly isYaml = true,
  ) {
    this.fallback = context.journal.running?.place();
  }

  entry(container: Dict | Value[], key: Value, keyOffset: number): void {
    const { map } = this.source;
    const origin: Origin = { source: 'file', place: map?.placeAt(keyOffset) ?? this.fallback };
    if (container instanceof Dict) container.setOrigin(key, origin);
    else {
      const origins = itemOrigins.get(container) ?? [];
      origins[key as number] = origin;
      itemOrigins.set(container, origins);
    }
    const segment = map?.segmentAt(keyOffset);
    if (segment?.data !== undefined) this.readBack.set(segment, container);
  }

  scalar(value: Value, start: number, end: number, plain: boolean, isKey: boolean): void {
    const { map } = this.source;
    const looking = this.isYaml && plain && this.context.mode === 'check';
    const found = looking && map ? retyping(map, start, end, value, isKey ? null : this.lastKey) : undefined;
    if (found) this.context.warn('retyped', found.detail, found.place);
    if (isKey) this.lastKey = value;
  }

  rename(key: Value, dict: Dict): Value {
    return distinctKey(key, dict, this.context.journal.unknown);
  }

  /** Data that only passed through text, as in `{{ d | yaml }}`, keeps its origins and its `unseen` marks. */
  finish(loaded: Value): Value {
    const { mode, journal } = this.context;
    if (mode !== 'explain' && !journal.unknown) return loaded;
    const carry = mode === 'explain' ? graft : carryUnseen;
    for (const [segment, container] of this.readBack) carry(container, segment.data);
    carry(loaded, this.source.data);
    return loaded;
  }
}

function carryUnseen(copy: Value, original: Value | undefined): void {
  if (copy instanceof Dict && original instanceof Dict && original.unseen) markUnseen(copy, original.unseen);
}

/** Copies the origins in `original` to the same keys in `copy`. */
export function graft(copy: Value | undefined, original: Value | undefined): void {
  if (copy instanceof Dict && original instanceof Dict) {
    copy.unseen ??= original.unseen;
    copy.each((value, key) => {
      const origin = original.originOf(key);
      if (origin) copy.setOrigin(key, origin);
      graft(value, original.get(key));
    });
  } else if (Array.isArray(copy) && Array.isArray(original)) {
    for (const [i, item] of copy.entries()) graft(item, original[i]);
  }
}
