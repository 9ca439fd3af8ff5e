import { Dict } from './dict.js';
import type { Value } from './object.js';

/** Finished JSON, with how many more bytes than UTF-16 units it has. */
export interface Written {
  readonly bytes: Uint8Array;
  readonly surplus: number;
}

export interface Part {
  readonly entries: Dict;
  /** The JSON of `entries`, without braces. Only a part that requests share has it, and such a part never changes. */
  readonly json?: Written;
}

/** The entries of `part` for a caller that may change them. */
export function ownEntries({ entries, json }: Part): Dict {
  return json ? entries.lazyCopy() : entries;
}

/** The entries of several dicts in a row. Until it is read or changed, a reply can copy the JSON that a part brings. */
export class JoinedDict extends Dict {
  /** It takes `parts` over. Their keys must be strings, and each in only one of them. */
  constructor(readonly parts: readonly Part[]) {
    super();
    this.borrow(parts.map(({ entries }) => entries));
  }

  /** A part that is not shared stays as it is, so a container that stands in two places there is still one. */
  protected override ownSlots(): (Value | undefined)[] {
    return this.parts.flatMap((part) => ownEntries(part).copy().pairsForReading());
  }
}

/** The dicts that `dict` was joined from, if it still is just those. Else `dict` itself. */
export function partsOf(dict: Dict): Dict[] {
  return dict instanceof JoinedDict && dict.untouched ? dict.parts.map(ownEntries) : [dict];
}
