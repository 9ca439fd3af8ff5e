import { repr } from '../../../dist/semantics/operations/print.js';
import { loadFully, loadYaml } from '../../../dist/yaml/load.js';
import type { Kind } from '../kind.js';
import { randomDocument } from '../yaml-documents.js';

interface Case {
  readonly text: string;
  readonly ordered: boolean;
}

export const kind: Kind<Case> = {
  generate: (chance) => ({ text: randomDocument(chance), ordered: chance.maybe() }),
  ours({ text, ordered }) {
    const shown = repr(loadYaml(text, { ordered }));
    if (shown !== repr(loadFully(text, { ordered })))
      throw new Error('the quick and the full loader disagree');
    // A set has no fixed order, so only the characters are compared.
    return text.includes('set') ? [...Buffer.from(shown).sort()] : shown;
  },
};
