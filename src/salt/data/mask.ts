/**
 * Hides secrets in the marked values of messages, and never touches our words.
 * A diff's data and files, and a graph, go through masking/redactor.ts instead.
 *
 *   masking/secrets.ts     which values are secret, at each level
 *   masking/ledger.ts      follows them through a render by the rule of sources.ts, and leaves a trail.ts
 *   masking/scalars.ts     carries them from a text into what a parser reads out of it, and entries.ts into states
 *   masking/marks.ts       the hidden stretches of a text, and how they show
 *   masking/finder.ts      where a value stands in a text from outside, in any of forms.ts, by the search of needles.ts
 *   masking/spelled.ts     what a state file makes public, and what a pillar file may not
 */

import { Fault, limitIfOverflow, type Place } from '../../base/fault.js';
import { limits, withLimits } from '../../base/limits.js';
import type { MaskLevel } from '../../base/mask-level.js';
import { didYouMean, type Message, messageOf, type Part, type Suggestion, say } from '../../base/message.js';
import { nearMatches } from '../../base/near.js';
import { normalizeNewlines } from '../../jinja/syntax/parse.js';
import { type Look, spoilWatchers, tell, unwatched } from '../../semantics/values/watch.js';
import { identityOf } from '../files/reuse/identity.js';
import type { SharedStore } from '../files/reuse/store.js';
import { folded } from './masking/finder.js';
import { DISTINCTIVE_LENGTH } from './masking/forms.js';
import { Haystack } from './masking/haystack.js';
import { hidden, type Mark, merged, sliced, unnamed } from './masking/marks.js';
import type { Span } from './masking/needles.js';
import { type Circle, Lookout, type Origins } from './masking/origins.js';
import type { Secrets } from './masking/secrets.js';
import { namesInTop, PublicText, privateWordsOf, spansOfWords } from './masking/spelled.js';
import { sizeOfWanted, type Wanted, wantedOf } from './masking/wanted.js';

/** What is known without the pillar. */
export interface Known {
  /** False where the pillar is a formula's `pillar.example`. */
  readonly hasSecretFiles: boolean;
  /** Whether the request brought a template of its own. */
  readonly hasOwnText: boolean;
  /** Whether this names a saltenv, an SLS, or a function that the tree's `_modules` define. */
  isName(text: string): boolean;
  /** The texts that the state roots or the request have under this path. */
  textsAt(path: string): string[];
}

/** Quoted text, or a number that ends a message. Without a bound on the escapes, V8's stack would overflow. */
const QUOTED =
  /(?<![a-z]{2})'([^'\\]*(?:\\.[^'\\]*){0,9999})'|"([^"\\]*(?:\\.[^"\\]*){0,9999})"|(?<=element |: )(-?\d[\d.]*)$/dg;
/** These faults come from running a file's text, so they may quote any of it. */
const QUOTING_CODES = new Set(['syntax', 'undefined', 'runtime', 'yaml']);

/** What a message's place tells about its words. */
interface Background {
  readonly spelled: PublicText;
  /** The text of a template that may hold secrets, which no excerpt may show. */
  readonly secretSource?: string;
  privateWords?: Set<string>;
}

/** One request's search for its secrets. */
interface Search {
  readonly version: number;
  readonly values: ReadonlySet<string>;
  readonly lookout: Lookout;
  readonly origins: Origins;
  readonly joined: Haystack;
  /** By file, and then by text. */
  readonly backgrounds: Map<string, Map<string | undefined, Background>>;
}

export class Mask {
  /** For the file cache. A Finder that the store holds stands for its values. */
  private static readonly SECRETS: Look<Mask> = {
    observe: (mask) => identityOf(mask.searched().lookout.finder),
  };

  private static readonly TRAILS = { own: Mask.trailsIn('own'), others: Mask.trailsIn('others') };

  private static trailsIn(circle: Circle): Look<Mask> {
    const trailsOf = (mask: Mask, file: string): string => mask.searched().origins.trailsOf(circle, file);
    return { observe: (mask, file) => unwatched(() => orNothing(() => trailsOf(mask, file as string))) };
  }

  private kept: Search | undefined;

  constructor(
    private readonly secrets: Secrets,
    private readonly level: MaskLevel,
    private readonly known: Known,
    private readonly originsOf: (lookout: Lookout) => Origins,
    private readonly store?: SharedStore,
  ) {}

  /** Data, such as a key that was looked up. It has no words of ours. */
  text(text: string, place?: Place): string {
    return this.hide('', say`${text}`.parts, place)[0]?.text ?? text;
  }

  /** The message of a fault, a warning or a finding, as it may be shown. */
  message(code: string, message: Message, place?: Place): Message {
    if (this.level === 'none') return message;
    const { parts } = message;
    const shown = this.hide(code, parts, place);
    const masked = parts.filter((part, at) => part !== shown[at]).map(({ text }) => text);
    const mayOffer = (name: Suggestion): boolean => {
      const own = say`'${name}'`.parts;
      const holdsSecret = this.hide(code, own, place).some((part, at) => part !== own[at]);
      return !holdsSecret && !masked.some((value) => givesAway(String(name), value));
    };
    return messageOf(
      shown.flatMap((part) =>
        part.kind === 'suggestions' ? didYouMean(part.names.filter(mayOffer), part.quote).parts : part,
      ),
    );
  }

  /** Not if the template was made from a secret, as by `slsutil.renderer(string=pillar.conf)`. */
  allowsExcerpt(place: Place): boolean {
    return this.backgroundOf(place).secretSource === undefined;
  }

  /** `parts`, with the secrets gone from their values. A value that had none stays the same object. */
  private hide(code: string, parts: readonly Part[], place: Place | undefined): Part[] {
    if (!parts.some(({ kind }) => kind === 'value')) return [...parts];
    // The whole text is searched, since one secret can run through several values, and quotes mark a short one.
    const text = messageOf(parts).toString();
    const found = this.secretsIn(text, place, quotedValues(text, parts)).concat(
      place && QUOTING_CODES.has(code) ? this.privateWordsIn(text, place) : [],
    );
    const spans = merged(found.map(unnamed));
    let end = 0;
    return parts.map((part) => {
      const start = end;
      end += part.text.length;
      if (part.kind !== 'value') return part;
      const byLooks = sliced(spans, start, end);
      // A render that passed a limit is not worth repeating.
      const marks = place && code !== 'limit' ? this.withOrigins(part.text, byLooks, place) : byLooks;
      if (marks.length === 0) return part;
      const [masked, byKey] = [hidden(part.text, marks), hidden(part.text, marks, true)];
      return { ...part, text: masked, byKey: byKey === masked ? undefined : byKey };
    });
  }

  /** Adds what was made from a hidden value, and spares what only looks like one. That repeats a render. */
  private withOrigins(value: string, byLooks: readonly Mark[], place: Place): readonly Mark[] {
    const { values, origins } = this.search;
    if (values.size === 0 || place.inPillar || this.known.isName(value)) return byLooks;
    const background = this.backgroundOf(place);
    // We add this ending to an SLS's name ourselves.
    if (byLooks.length === 0 && background.spelled.hasWordsOf(value.replace(/\/init\.sls$/, '')))
      return byLooks;
    const found = unwatched(() => orNothing(() => origins.inMessage(value, place.file)));
    if (!found) {
      spoilWatchers();
      return [unnamed([0, value.length])];
    }
    for (const circle of found.circles) tell(this, Mask.TRAILS[circle], place.file);
    const { marks, spells } = found;
    const isMore = ({ start, end }: Mark): boolean =>
      !marks.some((mark) => mark.start <= start && mark.end >= end) &&
      (background.secretSource !== undefined || !spells([start, end]));
    return [...marks, ...byLooks.filter(isMore)];
  }

  /** Whether the file at `place` spells out this part of `text`, or it is a name that the tree makes public. */
  private isOpen(text: string, span: Span, place: Place | undefined): boolean {
    return (
      (place !== undefined && this.backgroundOf(place).spelled.spells(text, span)) ||
      this.known.isName(text.slice(...span))
    );
  }

  private get search(): Search {
    if (this.secrets.hasExternal || this.known.hasOwnText) spoilWatchers();
    tell(this, Mask.SECRETS);
    return this.searched();
  }

  private searched(): Search {
    const { version } = this.secrets;
    if (this.kept?.version !== version) {
      const { values, finder, joined } = unwatched(() => this.wanted());
      const lookout = new Lookout(values, finder);
      this.kept = {
        version,
        values,
        lookout,
        origins: this.originsOf(lookout),
        joined: new Haystack(joined),
        backgrounds: new Map(),
      };
    }
    return this.kept;
  }

  private wanted(): Wanted {
    const { store, secrets, level } = this;
    if (!store || secrets.hasExternal) return wantedOf(secrets.values(level));
    // Other files may give the same values.
    const byValues = (): Wanted => wantedOf(secrets.values(level), store);
    const sources = secrets.sources();
    return sources ? store.derived(`wanted ${level}`, sources, byValues, sizeOfWanted) : byValues();
  }

  private secretsIn(text: string, place: Place | undefined, quoted: readonly Span[] = []): Span[] {
    const { values, lookout } = this.search;
    if (values.size === 0) return [];
    const isHidden = (span: Span): boolean => !this.isOpen(text, span, place);
    const whole = lookout.finder.distinctiveIn(text).filter(isHidden);
    return whole.concat(
      quotedIn(text)
        .concat(quoted)
        .filter((span) => this.isPartOfValue(text.slice(...span)) && isHidden(span)),
    );
  }

  /** As after `split`. A value that is too short to be distinctive is hidden only here, where it is quoted whole. */
  private isPartOfValue(part: string): boolean {
    const { values, joined } = this.search;
    if (part === 'None') return false;
    return values.has(part) || (part.length >= DISTINCTIVE_LENGTH && joined.includes(folded(part)));
  }

  /** A pillar file that fails gives no values, so whatever a message takes from its text may be one. */
  private privateWordsIn(detail: string, place: Place): Span[] {
    const background = this.backgroundOf(place);
    if (background.secretSource === undefined || !this.known.hasSecretFiles) return [];
    background.privateWords ??= privateWordsOf(background.secretSource);
    return spansOfWords(detail, background.privateWords);
  }

  private backgroundOf(place: Place): Background {
    const { backgrounds } = this.search;
    const byText = backgrounds.get(place.file) ?? new Map<string | undefined, Background>();
    const text = place.source ?? place.secretSource;
    const background = byText.get(text) ?? this.examine(place);
    backgrounds.set(place.file, byText.set(text, background));
    return background;
  }

  private examine({ file, source, secretSource }: Place): Background {
    if (source === undefined)
      return { spelled: new PublicText([file, ...namesInTop(file, secretSource)].join('\n')), secretSource };
    const spelled = new PublicText(`${file}\n${source}`);
    const written = this.known.textsAt(file).map((text) => normalizeNewlines(text));
    if (written.includes(source)) return { spelled };
    // A template may have put this text together. Then only what stands in the real file is public.
    const parts = this.isPartOfValue(source.trim())
      ? [source.trim()]
      : this.search.lookout.finder.distinctiveIn(source).map((span) => source.slice(...span));
    if (parts.every((part) => written.some((text) => text.includes(part)))) return { spelled };
    return { spelled: new PublicText([file, ...written].join('\n')), secretSource: source };
  }
}

/** `work` has limits of its own, so that masking fails no request. Nothing if it passes them, or may not read the pillar. */
function orNothing<T>(work: () => T): T | undefined {
  try {
    return withLimits(limits(), work);
  } catch (error) {
    if (limitIfOverflow(error) instanceof Fault) return undefined;
    throw error;
  }
}

function quotedIn(text: string): Span[] {
  return Array.from(text.matchAll(QUOTED), ({ indices = [] }) => indices.findLast(Boolean) as Span);
}

/** Each value that ends a quotation, as the name does in `'pkg: name'`. */
function quotedValues(text: string, parts: readonly Part[]): Span[] {
  let end = 0;
  return parts.flatMap((part): Span[] => {
    const start = end;
    end += part.text.length;
    return part.kind === 'value' && text[end] === "'" ? [[start, end]] : [];
  });
}

/** A name that is offered for a hidden value is all but that value. */
function givesAway(name: string, value: string): boolean {
  const bare = value.replace(/^(['"])(.*)\1$/s, '$2');
  return name.endsWith(bare) || nearMatches(bare, [name]).length > 0;
}
