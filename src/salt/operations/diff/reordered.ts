/** The orders that a diff does not show, although Salt may act on them. */
import { areIdentical } from '../../../base/identical.js';
import { repr } from '../../../semantics/operations/print.js';
import type { PlannedState } from './planned.js';
import type { Side } from './side.js';

/** Why the sides may differ although they show no change. Only the states that both have count. */
export function reorderedBetween(sides: readonly Side[]): string | undefined {
  if (sides[0] === sides[1]) return undefined;
  const [old, now] = sides.map(
    ({ states }) => new Map(states.map((state) => [`${state.module}\n${state.id}\n${state.name}`, state])),
  );
  const shared = [...old.keys()].filter((key) => now.has(key));
  const sharedNow = [...now.keys()].filter((key) => old.has(key));
  if (!areIdentical(shared, sharedNow)) return 'the states stand in another order, which is not compared';
  return shared.some((key) => datasetOf(old.get(key)) !== datasetOf(now.get(key)))
    ? 'the keys of a dataset stand in another order, which is not compared'
    : undefined;
}

/** Some of the serializers of `file.serialize` write the keys as they come. */
function datasetOf(state: PlannedState | undefined): string | undefined {
  const dataset = state?.args.get('dataset');
  return dataset === undefined ? undefined : repr(dataset);
}
