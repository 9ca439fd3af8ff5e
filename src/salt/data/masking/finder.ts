import { DISTINCTIVE_LENGTH, FAMILIES, type Family, formsOf } from './forms.js';
import { Needles, type Span } from './needles.js';

/** What serializers add to a text, or change in it, when they quote it or fold it over several lines. */
const IN_LAYOUT = String.raw`\s\x85'"\\`;
const LAYOUT = new RegExp(`[${IN_LAYOUT}]+`, 'g');
const STARTS_OR_ENDS_WITH_LAYOUT = /^['"\\]|['"\\]$/;
/** From this length on, even a single word may be broken over lines, as base64 is. */
const LONG_WORD = 64;
/** Often only keys and names are searched. Few values fit into so short a text, and the others need no tables then. */
const SHORT_TEXT = 12;
const FILLS_MORE = new RegExp(`^(?:[${IN_LAYOUT}]*[^${IN_LAYOUT}]){${SHORT_TEXT + 1}}`);

/** Lower case, with every character left in its place. */
export function folded(text: string): string {
  return /[İΣς]/.test(text)
    ? text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ')
    : text.toLowerCase();
}

/** The forms of one family, by how they are looked for. */
interface Search {
  readonly short: Needles;
  readonly exact: Needles;
  readonly withoutLayout: Needles;
}

function searchFor(forms: Iterable<string>): Search {
  const [short, exact, bare] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const form of forms) {
    const lower = folded(form);
    const rest = lower.replace(LAYOUT, '');
    const isLoose = rest.length > 1 && (rest.length < lower.length || rest.length >= LONG_WORD);
    if (isLoose) bare.add(rest);
    if (form.length < DISTINCTIVE_LENGTH) short.add(form);
    else if (!isLoose || rest.length < DISTINCTIVE_LENGTH || STARTS_OR_ENDS_WITH_LAYOUT.test(form))
      exact.add(lower);
  }
  return { short: new Needles(short), exact: new Needles(exact), withoutLayout: new Needles(bare) };
}

/** Finds secret values in a text, in each of their forms. */
export class Finder {
  private readonly searches = new Map<Family, Search>();
  private readonly shortSearches = new Map<Family, Search>();

  constructor(private readonly values: ReadonlySet<string>) {}

  /** The values of four characters or more: anywhere, in any case, however they are quoted or folded. */
  distinctiveIn(text: string): Span[] {
    const spans: Span[] = [];
    const lower = folded(text);
    for (const { exact, withoutLayout } of this.searchesIn(text)) {
      exact.addSpans(lower, spans);
      if (!withoutLayout.isEmpty) addLaidOut(withoutLayout, lower, spans);
    }
    return spans;
  }

  /** Also the shorter ones where they stand alone: `80`, but not in `8080` or `1.80`. */
  allIn(text: string): Span[] {
    const short: Span[] = [];
    for (const search of this.searchesIn(text)) search.short.addSpans(text, short);
    const standsAlone = ([start, end]: Span): boolean =>
      !/(\w|\d\.)$/.test(text.slice(Math.max(start - 2, 0), start)) &&
      !/^(\w|\.\d)/.test(text.slice(end, end + 2));
    return this.distinctiveIn(text).concat(short.filter(standsAlone));
  }

  private searchesIn(text: string): Search[] {
    const isShort = text.length <= SHORT_TEXT;
    const searches = isShort ? this.shortSearches : this.searches;
    return FAMILIES.filter(({ clue }) => !clue || clue.test(text)).map((family) => {
      if (!searches.has(family)) {
        const values = isShort ? [...this.values].filter(mayBeShort) : this.values;
        searches.set(family, searchFor(formsOf(values, family)));
      }
      return searches.get(family) as Search;
    });
  }
}

/** No form of a value is shorter than the value without its layout, except for one of its lines. */
function mayBeShort(value: string): boolean {
  return !FILLS_MORE.test(value) || value.includes('\n');
}

function addLaidOut(needles: Needles, text: string, spans: Span[]): void {
  const bare = text.replace(LAYOUT, '');
  const found: Span[] = [];
  needles.addSpans(bare, found);
  if (found.length === 0) return;
  const offsets = offsetsOf(bare, text);
  for (const [start, end] of found) {
    const span = [offsets[start], offsets[end - 1] + 1] as const;
    // A few letters would be found everywhere, so they count only where quoting or a line break parts them.
    if (end - start >= DISTINCTIVE_LENGTH || /[\n'"\\]/.test(text.slice(...span))) spans.push(span);
  }
}

/** Where each character of `bare` stands in the `text` that it was taken from. */
function offsetsOf(bare: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = 0; offsets.length < bare.length; at++) {
    if (text.charCodeAt(at) === bare.charCodeAt(offsets.length)) offsets.push(at);
  }
  return offsets;
}
