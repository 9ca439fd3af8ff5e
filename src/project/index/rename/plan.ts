/** What the planners of each kind of rename share. They fail with a Refusal. */
import type { Use } from '../../../salt/analysis/reading/index.js';
import type { Span } from '../../editor/question.js';
import type { Seen } from '../fleet.js';
import { holds, spanOf } from '../model.js';
import type { TreeIndex } from '../tree.js';
import { Mentions, textsOf } from '../unused/mentions.js';
import { placeName, Refusal, type TextEdit } from './change.js';

export class Plan {
  readonly edits: TextEdit[] = [];
  /** The uses that could be any name, and that no minion gets to. */
  readonly unproved: Span[] = [];
  private words: Mentions | undefined;

  constructor(
    readonly index: TreeIndex,
    readonly seen: Seen,
  ) {}

  get mentions(): Mentions {
    this.words ??= new Mentions(textsOf(this.index));
    return this.words;
  }

  isReached(use: Pick<Use, 'place' | 'read'>): boolean {
    return this.index.minionsAt(use, this.seen).length > 0;
  }

  isEdited({ place }: Pick<Use, 'place'>): boolean {
    const { root, file, start } = spanOf(place);
    return this.edits.some((edit) => edit.root === root && edit.file === file && holds(edit, start));
  }

  edit(span: Span, text: string): void {
    if (span.saltenv !== undefined)
      throw new Refusal(`${placeName(span)} uses it in the saltenv '${span.saltenv}'`);
    const overlaps = (edit: TextEdit): boolean =>
      edit.root === span.root && edit.file === span.file && holds(edit, span.start) && holds(edit, span.end);
    if (!this.edits.some(overlaps)) this.edits.push({ ...span, text });
  }

  refuse(use: Pick<Use, 'place' | 'read'>, why: string): never {
    throw new Refusal(`${placeName(this.index.spanOf(use))} ${why}`);
  }
}
