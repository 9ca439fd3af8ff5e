import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { SlsName } from '../../files/sls.js';
import { Finder } from './finder.js';
import type { Mark } from './marks.js';
import type { Span } from './needles.js';

const LONGEST_KEPT = 200;

/** The hidden values of a request, for what comes from outside any Trail. */
export class Lookout {
  private readonly found = new Map<string, Span[]>();

  constructor(
    private readonly values: ReadonlySet<string>,
    readonly finder = new Finder(values),
  ) {}

  isHidden(text: string): boolean {
    return this.values.has(text);
  }

  readonly looks = this.spansIn.bind(this);

  private spansIn(text: string): readonly Span[] {
    const spans = this.found.get(text) ?? this.finder.allIn(text);
    if (text.length <= LONGEST_KEPT) this.found.set(text, spans);
    return spans;
  }
}

/** Where in the states a text stands. */
export interface Whereabouts {
  readonly sls?: SlsName;
  readonly id?: string;
  /** The nearest key above it. It is empty for the ID itself. */
  readonly under?: string;
  /** Public texts that went into it, such as the path of a file in a `file.recurse`. */
  readonly beside?: readonly string[];
}

export function whereaboutsOf(chunk: Dict): Whereabouts {
  const field = (key: string): string => str(chunk.get(key) ?? null);
  return { sls: { saltenv: field('__env__'), sls: field('__sls__') }, id: field('__id__') };
}

/** The renders of the file that a message is about, or the others that may have a part in it. */
export type Circle = 'own' | 'others';

export interface Quoted {
  readonly marks: readonly Mark[];
  /** Whose Trails had a say, in order. */
  readonly circles: readonly Circle[];
  /** What the files behind the message make public. */
  spells(span: Span): boolean;
}

/** Gives the marks of a text that is about to be shown. */
export interface Origins {
  /** A text of the high data. Another SLS may have put it into this state, by `extend` or by a `_in` requisite. */
  inStates(text: string, where: Whereabouts): readonly Mark[];
  /** A text that was read straight from the pillar or the grains. */
  inData(text: string): readonly Mark[];
  /** A text that the latest render made, outside any state. */
  inLatest(text: string): readonly Mark[];
  /** The contents of a state's file, unless they are a plain copy from the roots. */
  inFile(text: string, chunk: Dict): readonly Mark[];
  /** The value of an expression in the journal's render of this index, or a part of that value. */
  inRender(text: string, render: number): readonly Mark[];
  /** A value that a message about `file` quotes. What no render accounts for is not hidden here, since it may be a library's words. */
  inMessage(text: string, file: string): Quoted;
  /** Stands for the Trails of those renders. It is the same for two requests only if they share them. */
  trailsOf(circle: Circle, file: string): string;
}
