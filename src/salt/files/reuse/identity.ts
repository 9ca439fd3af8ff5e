/** Short names for what is too large to be spelled out in a key. No name is ever given twice. */
import { LRUCache } from 'lru-cache';
import type { Place } from '../../../base/fault.js';
import type { Message } from '../../../base/message.js';

/** Characters. A text that has been forgotten gets a new number, which costs a miss and nothing else. */
const TEXTS_SIZE = 2 * 1024 * 1024;

const objects = new WeakMap<object, number>();
const texts = new LRUCache<string, number>({
  maxSize: TEXTS_SIZE,
  sizeCalculation: (_, text) => text.length + 1,
});
let lastIdentity = 0;

/** A number that stands for this very object, such as a tree of one revision, without keeping it alive. */
export function identityOf(object: object | undefined): number {
  if (!object) return 0;
  const known = objects.get(object);
  if (known) return known;
  objects.set(object, ++lastIdentity);
  return lastIdentity;
}

export function identityOfText(text: string | undefined): number {
  if (text === undefined) return 0;
  const known = texts.get(text);
  if (known) return known;
  texts.set(text, ++lastIdentity);
  return lastIdentity;
}

/** Equal only for places that are alike in every way, also in the text of their file. */
export function spellPlace(place: Place | undefined): string {
  if (!place) return '\0';
  const { file, line, column, endLine, endColumn, literal, source, secretSource, inPillar } = place;
  const text = identityOfText(source) - identityOfText(source === undefined ? secretSource : undefined);
  return `${line}:${column}-${endLine}:${endColumn} ${literal} ${inPillar} ${text} ${file}\0`;
}

/** A number for what `spell` gives. It pays for objects that never change, and that many renders share. */
function bySpelling<T extends object>(spell: (object: T) => string): (object: T) => number {
  const known = new WeakMap<T, number>();
  return (object) => {
    if (!known.has(object)) known.set(object, identityOfText(spell(object)));
    return known.get(object) as number;
  };
}

export const identityOfPlace = bySpelling<Place>(spellPlace);

/** Equal only for messages whose parts are alike in every way. */
export const identityOfMessage = bySpelling<Message>(({ parts }) => JSON.stringify(parts));
