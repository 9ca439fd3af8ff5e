/**
 * An SLS that names its host is rendered for each minion, but most of its states come out the same. So its text is cut
 * between its IDs into passages: those that earlier renders had too are loaded once, and only the rest each time.
 */
import { SourceMap } from '../../../jinja/runtime/source-map.js';
import { Dict } from '../../../semantics/values/dict.js';
import { JoinedDict } from '../../../semantics/values/joined.js';
import { typeName, type Value } from '../../../semantics/values/object.js';
import { loadQuickly } from '../../../yaml/quick.js';
import { detached } from '../../files/reuse/detached.js';
import { identityOf, identityOfPlace } from '../../files/reuse/identity.js';
import type { SharedStore } from '../../files/reuse/store.js';
import { spotOf } from '../journal.js';
import { pastOf } from '../kept-warnings.js';
import { givesOrigins, type RenderContext } from '../render-context.js';
import type { Text } from '../renderer.js';
import { reuseInAnyRelease } from '../reuse.js';
import { slsData, TRACED_SIZE } from './load.js';

/** A line with such a start can only start an entry of the outermost mapping, or else is a mistake. */
const START = String.raw`[^\s#.%?:{[-]`;
const FIRST_ENTRY = new RegExp(`(?:(?: *(?:#.*)?|--- *)\\n)*${START}`, 'y');
const NEXT_ENTRY = new RegExp(`\\n${START}`, 'g');
/** An anchor, or the end of the document. Either means something to the text after it. */
const REACHES_FURTHER = /(?<![\w>&])&[\w-]|^\.\.\./m;

/** A diff renders each minion twice, so only a third sighting shows that an entry is not the minion's own. */
const SIGHTINGS = 3;
/** Characters of entries that are remembered beside twice those of one render. */
const SPARE_ROOM = 4096;
/** Bytes, roughly, for each character: remembered, loaded plainly, and loaded with origins. */
const SIZE_PER_CHARACTER = { seen: 2, plain: 12, traced: TRACED_SIZE };

/** A stretch of whole entries. */
interface Passage {
  readonly start: number;
  end: number;
  /** Its key in the store. Absent if it is particular to this render. */
  key?: string;
}

interface Entry {
  readonly text: string;
  readonly number: number;
  count: number;
}

/** The entries that the latest renders of one file had. It is a guess at where to cut, and no result depends on it. */
class Sightings {
  private readonly entries = new Map<string, Entry>();
  /** Those of the latest text. Most are the same in the next, and comparing is quicker than looking up. */
  private latest: (Entry | undefined)[] = [];
  private lastNumber = 0;
  /** Characters. */
  size = 0;

  /** Most files are rendered once, so their `first` text is cut only when another comes. */
  constructor(private first: string | undefined) {}

  cut(text: string): Passage[] {
    const { first } = this;
    this.first = undefined;
    if (first !== undefined) this.cut(first);
    const starts = entryStarts(text);
    const passages: Passage[] = [];
    this.latest.length = starts.length;
    const most = 2 * text.length + SPARE_ROOM;
    if (this.size > most) this.forget((count) => count < SIGHTINGS);
    if (this.size > most) this.forget(() => true);
    starts.forEach((start, index) => {
      const end = starts[index + 1] ?? text.length;
      const number = this.see(text.slice(start, end), index);
      let last = passages.at(-1);
      if (!last || (last.key === undefined) !== (number === undefined)) {
        last = { start, end, key: number === undefined ? undefined : `passage ${identityOf(this)}` };
        passages.push(last);
      }
      last.end = end;
      if (number !== undefined) last.key += ` ${number}`;
    });
    return passages;
  }

  /** Gives the entry's number, once it has been seen often enough. */
  private see(text: string, index: number): number | undefined {
    const expected = this.latest[index];
    let entry = expected?.text === text ? expected : this.entries.get(text);
    if (!entry) {
      entry = { text: detached(text), number: ++this.lastNumber, count: 0 };
      this.entries.set(entry.text, entry);
      this.size += text.length;
    }
    this.latest[index] = entry;
    return ++entry.count >= SIGHTINGS ? entry.number : undefined;
  }

  private forget(isDue: (count: number) => boolean): void {
    this.latest.fill(undefined);
    for (const [text, { count }] of this.entries) {
      if (isDue(count) && this.entries.delete(text)) this.size -= text.length;
    }
  }
}

/** The first takes in the comments before it. None if the text does not start as a block mapping does. */
function entryStarts(text: string): number[] {
  FIRST_ENTRY.lastIndex = 0;
  if (!FIRST_ENTRY.test(text)) return [];
  const starts = [0];
  NEXT_ENTRY.lastIndex = FIRST_ENTRY.lastIndex;
  while (NEXT_ENTRY.test(text)) starts.push(NEXT_ENTRY.lastIndex - 1);
  return starts;
}

/** What `slsData` gives, with a part for each passage. Nothing if the text has none in common with earlier ones. */
export function inPassages(context: RenderContext, path: string, source: Text): JoinedDict | undefined {
  const { store, journal } = context;
  // Origins may then come from the printed values, which no key tells apart.
  if (!store || givesOrigins(context.mode) || journal.hasFetchedSecret) return undefined;
  const { text, map } = source;
  const name = `${context.setting}sightings ${path}`;
  const known = store.get<Sightings>(name);
  const passages = known?.cut(text) ?? [];
  store.set(name, known ?? new Sightings(text), (known?.size ?? text.length) * SIZE_PER_CHARACTER.seen);
  if (!passages.some(({ key }) => key)) return undefined;
  // A printed dict hands its `unseen` mark on to what is read back from it, which may be all passages together.
  if (journal.unknown && map?.segments.some(({ data }) => data instanceof Dict && data.unseen))
    return undefined;
  // A traced load may warn, so it waits until we know that the passages will do.
  const plain = passages.map((passage) => plainData(store, text, passage));
  if (!plain.every((data) => data !== undefined) || !haveDistinctIds(plain)) return undefined;
  if (!context.trace) return joinedPassages(plain);
  const past = pastOf({ unknown: journal.unknown, branches: journal.branchPlaces().map(spotOf).join('') });
  return joinedPassages(passages.map((passage) => tracedData(context, store, source, passage, past)));
}

export function joinedPassages(parts: readonly Dict[]): JoinedDict {
  const joined = new JoinedDict(parts.map((entries) => ({ entries })));
  joined.ordered = true;
  return joined;
}

/** Nothing unless it loads alone just as it would in the whole text. */
function plainData(store: SharedStore, whole: string, { start, end, key }: Passage): Dict | undefined {
  const known = key && store.get<Dict>(key);
  if (known) return known.lazyCopy();
  const text = key ? detached(whole.slice(start, end)) : whole.slice(start, end);
  const data = REACHES_FURTHER.test(text) ? undefined : loadQuickly(text, true);
  if (!(data instanceof Dict) || !data.keys().every(isOrdinaryId)) return undefined;
  if (!key) return data;
  store.set(key, data, text.length * SIZE_PER_CHARACTER.plain);
  return data.lazyCopy();
}

/** The compiler's own keys, such as `__extend__`, would be joined with those that it makes. */
function isOrdinaryId(id: Value): boolean {
  return typeof id === 'string' && !id.startsWith('__');
}

function haveDistinctIds(parts: readonly Dict[]): boolean {
  if (parts.length === 1) return true;
  const ids = parts.flatMap((part) => part.keys());
  return new Set(ids).size === ids.length;
}

/** `past` spells out what the load learns from the journal. */
function tracedData(
  context: RenderContext,
  store: SharedStore,
  source: Text,
  passage: Passage,
  past: string,
): Dict {
  const { start, end, key } = passage;
  const load = (): Dict => {
    const text = detached(source.text.slice(start, end));
    const map = source.map && new SourceMap(text, source.map.slice(start, end, -start));
    return slsData(context, { text, map }) as Dict;
  };
  if (!key) return load();
  // It is never changed, so that the lazy copies of the first render and of later ones have one lender.
  const { rest } = reuseInAnyRelease(context, store, {
    key: `${context.setting}${key} ${past}${writersOf(source.map, passage)}`,
    roots: [],
    run: () => ({ values: [], rest: load() }),
    sizeOf: () => (end - start) * SIZE_PER_CHARACTER.traced,
  });
  return rest.lazyCopy();
}

/** All that a traced load learns from the map: what wrote each part of the passage, and from what kind of value. */
function writersOf(map: SourceMap | undefined, passage: Passage): string {
  let text = '';
  for (const { start, place, value, data } of map?.within(passage.start, passage.end) ?? []) {
    const kind = value === undefined ? '' : `${typeName(value)}${+(value === data)}`;
    text += `${start - passage.start} ${kind} ${identityOfPlace(place)};`;
  }
  return text;
}
