import type { Place } from '../../../base/fault.js';
import type { Extent } from '../../../base/lines.js';
import { itemOrigins, type Origin } from '../../../base/origin.js';
import type { Segment, SourceMap } from '../../../jinja/runtime/source-map.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { distinctKey } from '../../../semantics/values/types.js';
import { SPACE } from '../../../yaml/characters.js';
import type { Observer } from '../../../yaml/load.js';
import { markUnseen } from '../../data/merge.js';
import { givesOrigins, type RenderContext } from '../render-context.js';
import type { Text } from '../renderer.js';
import { UnknownBranches } from './branches.js';
import { retyping } from './retyped.js';

/** Watches YAML or JSON being loaded, and gives each entry the part of the template that wrote it. */
export class OriginObserver implements Observer {
  /** For each stretch that was printed from a dict or list, the outermost one that was read back from it. */
  private readonly readBack = new Map<Segment, Value>();
  private readonly fallback: Place | undefined;
  private lastKey: Value = null;

  constructor(
    private readonly context: RenderContext,
    private readonly source: Text,
  ) {
    this.fallback = context.journal.running?.place();
  }

  entry(container: Dict | Value[], key: Value, keyExtent: Extent, valueExtent: Extent): void {
    const { map } = this.source;
    const written = this.context.ledger && { text: this.source.text, key: keyExtent, value: valueExtent };
    const origin = new LoadedOrigin(map, keyExtent, valueExtent, this.fallback, written);
    if (container instanceof Dict) container.setOrigin(key, origin);
    else {
      const origins = itemOrigins.get(container) ?? [];
      origins[key as number] = origin;
      itemOrigins.set(container, origins);
    }
    const segment = map?.segmentAt(keyExtent.start);
    if (segment?.data !== undefined) this.readBack.set(segment, container);
  }

  scalar(value: Value, start: number, end: number, plain: boolean, isKey: boolean): void {
    this.context.ledger?.parsed(this.source.text, { start, end }, value);
    const { map } = this.source;
    const looking = plain && this.context.mode === 'check';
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
    if (!givesOrigins(mode) && !journal.unknown) return loaded;
    const carry = givesOrigins(mode) ? graft : carryUnseen;
    for (const [segment, container] of this.readBack) carry(container, segment.data);
    carry(loaded, this.source.data);
    if (journal.unknown) new UnknownBranches(journal).mark(loaded);
    return loaded;
  }
}

/** A block of text ends with its last line break, which is no part of what a message points at. */
function placeOfNode(map: SourceMap, { start, end }: Extent): Place | undefined {
  while (end > start && map.text.charCodeAt(end - 1) <= SPACE) end--;
  return map.placeOf({ start, end });
}

/** Few places are ever asked for, so each is found only then. It keeps only the offsets, and so lets go of the nodes. */
class LoadedOrigin implements Origin {
  readonly source = 'file';
  private readonly keyStart: number;
  private readonly keyEnd: number;
  private readonly valueStart: number;
  private readonly valueEnd: number;
  private found: Place | undefined = undefined;

  constructor(
    private readonly map: SourceMap | undefined,
    key: Extent,
    value: Extent,
    private readonly fallback: Place | undefined,
    readonly written: Origin['written'],
  ) {
    this.keyStart = key.start;
    this.keyEnd = key.end;
    this.valueStart = value.start;
    this.valueEnd = value.end;
  }

  get place(): Place | undefined {
    const { map, keyStart: start, keyEnd: end } = this;
    this.found ??= (map && placeOfNode(map, { start, end })) ?? this.fallback;
    return this.found;
  }

  /** An empty value has no place. */
  get valuePlace(): Origin['valuePlace'] {
    const { map, valueStart: start, valueEnd: end } = this;
    return map && start < end ? () => placeOfNode(map, { start, end }) : undefined;
  }
}

function carryUnseen(copy: Value, original: Value | undefined): void {
  if (copy instanceof Dict && original instanceof Dict && original.unseen) markUnseen(copy, original.unseen);
}

/** Copies the origins in `original` to the same keys in `copy`. */
function graft(copy: Value | undefined, original: Value | undefined): void {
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
