/** What a pillar file takes from the files that it imports or reads, which may be secrets. */
import type { Fault } from '../../base/fault.js';
import type { Value } from '../../semantics/values/object.js';
import type { PillarLoad } from '../context/journal.js';
import { textsIn, withoutIncludedNames } from '../data/masking/secrets.js';
import { PublicText, privateWordsOf, spansOfWords } from '../data/masking/spelled.js';
import { textOrNothing } from '../files/faults.js';
import type { SourceFile } from '../files/site.js';

/**
 * The values of the pillar file `own` that may have come from a file which `saltern.secrets` lists, or from a secret
 * that it `hasFetched`. A template can join or encode those, so that is every value which neither `own` nor its other
 * imports spell out.
 */
export function importedSecrets(
  own: SourceFile,
  data: Value,
  loads: readonly PillarLoad[],
  hasFetched: boolean,
): string[] {
  const listed = loads.filter(({ isListed }) => isListed).map(({ file }) => textOrNothing(file));
  if (listed.length === 0 && !hasFetched) return [];
  // A kept result hides what a nested render loaded, so only the file's own loads count as open.
  const others = loads.filter(({ isListed, by }) => !isListed && by === own).map(({ file }) => file);
  const open = new PublicText([own, ...others].map(textOrNothing).join('\n'));
  const secret = new PublicText(listed.join('\n'));
  const secretWords = new Set(listed.flatMap((text) => [...privateWordsOf(text)]));
  const isInListed = (value: string): boolean =>
    secret.spellsLines(value) && spansOfWords(value, secretWords).length > 0;
  return [...textsIn(withoutIncludedNames(data))].filter(
    (value) => !open.spellsLines(value) || isInListed(value),
  );
}

/** A file that fails gives no values, so its message may show as little of its imports as of its own text. */
export function hideImports(fault: Fault, loads: readonly PillarLoad[]): void {
  const { place } = fault;
  if (place?.secretSource === undefined || loads.length === 0) return;
  const texts = [...new Set(loads.map(({ file }) => file))].map(textOrNothing);
  fault.place = { ...place, secretSource: [place.secretSource, ...texts].join('\n') };
}
