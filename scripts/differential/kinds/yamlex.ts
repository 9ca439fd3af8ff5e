import { repr } from '../../../dist/semantics/operations/print.js';
import { aggregate, asAggregate } from '../../../dist/yaml/aggregate.js';
import { loadYamlex } from '../../../dist/yaml/load.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';

const TAGS = ['', '', '', '!aggregate ', '!aggregate ', '!reset '];
const SCALARS = ['a', 'b', '1', '"1"', '010', '-010', '1_0', '1.5', 'yes', '~', '""', "'no'"];

/** Few keys, so that many repeat. */
function document(chance: Chance): string {
  const anchors: string[] = [];
  let count = 0;
  const mapping = (depth: number): string => {
    const key = (): string => (chance.maybe(0.2) ? chance.choice(TAGS) : '') + chance.choice('abc');
    const entry = (): string =>
      depth > 0 && chance.maybe(0.1) ? `<<: ${mapping(depth - 1)}` : `${key()}: ${node(depth - 1)}`;
    return `{${chance.some(0, 4, entry).join(', ')}}`;
  };
  const node = (depth: number): string => {
    if (anchors.length > 0 && chance.maybe(0.08)) return `*${chance.choice(anchors)} `;
    const list = (): string => `[${chance.some(0, 3, () => node(depth - 1)).join(', ')}]`;
    const scalar = (): string => chance.choice(SCALARS);
    const text =
      chance.choice(TAGS) + (depth < 0 ? scalar() : chance.oneOf(scalar, list, () => mapping(depth)));
    if (!chance.maybe(0.1)) return text;
    anchors.push(`n${count++}`);
    return `&${anchors.at(-1)} ${text}`;
  };
  return mapping(2);
}

/** Two documents, merged as two pillar files are. */
export const kind: Kind<string[]> = {
  generate: (chance) => [document(chance), document(chance)],
  ours(texts) {
    const [older, newer] = texts.map((text) => asAggregate(loadYamlex(text)));
    return repr(aggregate(older, newer));
  },
};
