import type { Entries } from '../../../yaml/entries.js';
import { entriesOf } from '../../../yaml/quick.js';
import { detached } from './detached.js';
import type { SharedStore } from './store.js';

/** Texts. A sample that has served less than half of so many gives way to a new one. */
const TRIAL = 32;
/** Characters. A shorter text is quicker to read again. */
const SHORTEST = 256;
/** Bytes, roughly, for a character of the text: its data, and what the state compiler keeps of that. */
const SIZE_PER_CHARACTER = 64;

interface Sample {
  readonly entries: Entries;
  /** The texts of this trial, and their characters. */
  texts: number;
  characters: number;
}

/** The entries that `text` may have in common with the other texts that one piece of work, `key`, has given. */
export function sampleFor(store: SharedStore, key: string, text: string): Entries | undefined {
  const name = `sample ${key}`;
  const size = text.length * SIZE_PER_CHARACTER;
  if (text.length < SHORTEST || !store.hasRoomFor(size)) return undefined;
  const sample = store.derived<Sample>(name, () => ({
    value: { entries: entriesOf(detached(text), true), texts: 0, characters: 0 },
    size,
  })) as Sample;
  if (sample.texts === TRIAL) {
    if (sample.entries.recalled < sample.characters / 2) store.forget(name);
    sample.texts = sample.characters = sample.entries.recalled = 0;
  }
  sample.texts++;
  sample.characters += text.length;
  return sample.entries;
}
