/**
 * Tells our own words in a message from the data in it. If the pillar has the value `yaml`, the word in
 * "jinja, yaml and json are" must stay: `***` there would spoil the message, and give the value away too.
 *
 * The build collects the fixed text of all messages (scripts/phrases.mjs), so a new message needs no registering.
 * It only has to put its data in quotes, or print it with `str` or `repr`.
 */
import { createRequire } from 'node:module';
import { Unknown } from '../../../semantics/values/types.js';
import type { Span } from './needles.js';

interface Wording {
  /** Each is the pieces of a fixed text. The gap between two pieces is ours if it holds only names. */
  readonly phrases: readonly (readonly string[])[];
  /** The single words that our code spells out. */
  readonly names: readonly string[];
}

type IsName = (name: string) => boolean;

const NAME = '[\\w<>]+(?:[.-]\\w+)*';
const NAMES = `${NAME}(?:(?:, | and | or )${NAME})*`;
const NAMES_AT_START = new RegExp(`^${NAMES}`);
const NAMES_AT_END = new RegExp(`(?<![\\w<>.-])${NAMES}$`);
const LONGEST_GAP = 300;
/** No reply shows more of a message than this. */
const LONGEST_SEARCHED = 4000;

class Phrase {
  /** The index of the longest piece, from which the others are looked for. */
  private readonly anchor: number;

  constructor(private readonly pieces: readonly string[]) {
    this.anchor = pieces.reduce(
      (best, piece, index) => (piece.length > pieces[best].length ? index : best),
      0,
    );
  }

  addSpans(message: string, isName: IsName, spans: Span[]): void {
    const longest = this.pieces[this.anchor];
    for (let at = message.indexOf(longest); at >= 0; at = message.indexOf(longest, at + longest.length)) {
      const found = this.piecesAround(message, at);
      if (!found) continue;
      let [start, end] = found[0];
      for (const [from, to] of found.slice(1)) {
        // A name may have a remark after it, in brackets, which is a phrase of its own.
        const [names, remark] = message.slice(end, from).split(' (');
        const areOurs = names.split(/[ ,]+/).every((word) => /^\d*$/.test(word) || isName(word));
        if (!areOurs || remark !== undefined) {
          spans.push([start, areOurs ? end + names.length : end]);
          start = from;
        }
        end = to;
      }
      spans.push([start, end]);
    }
  }

  /** Where each piece stands, if the longest is at `at`. An empty piece at either end stands just past the names there. */
  private piecesAround(message: string, at: number): Span[] | undefined {
    const { pieces, anchor } = this;
    const found: Span[] = [[at, at + pieces[anchor].length]];
    for (let index = anchor - 1; index >= 0; index--) {
      const [piece, [next]] = [pieces[index], found[0]];
      const start =
        piece === '' && index === 0
          ? next - lengthOf(NAMES_AT_END, message.slice(Math.max(next - LONGEST_GAP, 0), next))
          : message.slice(0, next).lastIndexOf(piece);
      if (start < 0) return undefined;
      found.unshift([start, start + piece.length]);
    }
    for (let index = anchor + 1; index < pieces.length; index++) {
      const [piece, [, last]] = [pieces[index], found[index - 1]];
      const start =
        piece === '' && index === pieces.length - 1
          ? last + lengthOf(NAMES_AT_START, message.slice(last, last + LONGEST_GAP))
          : message.indexOf(piece, last);
      if (start < 0) return undefined;
      found.push([start, start + piece.length]);
    }
    return found;
  }
}

function lengthOf(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.[0].length ?? 0;
}

let loaded: { phrases: Phrase[]; names: Set<string> } | undefined;

function wording(): NonNullable<typeof loaded> {
  if (!loaded) {
    const { phrases, names } = readWording();
    loaded = {
      phrases: phrases.map((pieces) => new Phrase(pieces)),
      names: new Set(names).add(Unknown.text),
    };
  }
  return loaded;
}

function readWording(): Wording {
  try {
    return createRequire(import.meta.url)('#phrases');
  } catch (error) {
    // After `tsc` alone there is no list. More is masked then, and nothing less.
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return { phrases: [], names: [] };
    throw error;
  }
}

/** Whether our code spells this name out, as it does those of filters, tags, types and renderers. */
export function isOwnName(name: string): boolean {
  return wording().names.has(name);
}

/** Those of `spans` that are not part of one of our phrases in `message`. `isName` says what may fill a phrase's gaps. */
export function outsideOwnWords(message: string, spans: readonly Span[], isName: IsName): readonly Span[] {
  if (spans.length === 0) return spans;
  const own: Span[] = [];
  const searched = message.slice(0, LONGEST_SEARCHED);
  for (const phrase of wording().phrases) phrase.addSpans(searched, isName, own);
  // A phrase that is no more than the value could be the value itself, so it proves nothing.
  const proves = ([from, to]: Span, [start, end]: Span): boolean =>
    from <= start && end <= to && (message.slice(from, start) + message.slice(end, to)).trim() !== '';
  return spans.filter((span) => span[0] >= LONGEST_SEARCHED || !own.some((phrase) => proves(phrase, span)));
}
