import { DISTINCTIVE_LENGTH, FAMILIES, type Family, formsOf } from './forms.js';
import { Needles, type Span } from './needles.js';

/** What serializers add to a text, or change in it, when they quote it or fold it over several lines. */
const LAYOUT = /[\s\x85'"\\]+/g;
const STARTS_OR_ENDS_WITH_LAYOUT = /^['"\\]|['"\\]$/;
/** From this length on, even a single word may be broken over lines, as base64 is. */
const LONG_WORD = 64;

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
    return FAMILIES.filter(({ clue }) => !clue || clue.test(text)).map((family) => {
      if (!this.searches.has(family)) this.searches.set(family, searchFor(formsOf(this.values, family)));
      return this.searches.get(family) as Search;
    });
  }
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
