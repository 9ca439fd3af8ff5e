/** The checks that need only the structure of a run: its IDs, names and requisites. So they serve every minion of a stencil. */
import { say, term } from '../../../base/message.js';
import type { RenderContext } from '../../context/render-context.js';
import { type Dropped, disabledRequisites } from '../../states/requisites.js';
import type { Stencil } from '../../states/stencil.js';
import { chainedCycles, describeCycle, findCycles } from './cycles.js';
import { type Finding, findingFrom } from './findings.js';
import { underIndented } from './indentation.js';
import { requisitesInNames } from './names.js';
import { type Requisite, Resolver, type Unmet, unmetRequisites } from './requisites.js';
import { skippedDeclarations } from './skipped.js';

export const RING = { code: 'requisite_cycle', severity: 'error' } as const;

export interface Structure {
  readonly resolver: Resolver;
  readonly requisites: readonly Requisite[];
  /** Each ring, with the finding for it. */
  readonly rings: readonly { readonly steps: readonly Requisite[]; readonly finding: Finding }[];
  /** Those that only a chain of prereqs or a graph of requisites shows. */
  readonly otherRings: readonly Finding[];
  readonly unmet: readonly Unmet[];
  /** The requisites that name nothing, and that Salt ignores. */
  readonly dropped: readonly (Dropped & { readonly finding: Finding })[];
  /** What Salt reads otherwise than it was meant. */
  readonly misread: readonly Finding[];
}

export function structureOf(context: RenderContext, { high, chunks, refusals, dropped }: Stencil): Structure {
  const { release } = context;
  const resolver = new Resolver(chunks, context.journal.unknown);
  const requisites = resolver.requisites(disabledRequisites(context.opts));
  const rings = findCycles(requisites).map((steps) => ({
    steps,
    finding: { ...RING, detail: describeCycle(steps, release), place: steps[0].place },
  }));
  // With a graph of requisites there is no `prerequired`, so only that graph sees the rings that need one.
  const ofGraph = refusals.filter(({ finding }) => finding === RING.code).map((fault) => findingFrom(fault));
  return {
    resolver,
    requisites,
    rings,
    otherRings: rings.length === 0 ? [...chainedCycles(requisites, release), ...ofGraph] : [],
    unmet: unmetRequisites(requisites, resolver),
    dropped: dropped.map((item) => ({ ...item, finding: droppedFinding(item) })),
    misread: [...underIndented(high), ...requisitesInNames(high), ...skippedDeclarations(high, release)],
  };
}

function droppedFinding({ keyword, state, target, place }: Dropped): Finding {
  const named = state === 'id' ? target : say`${state}: ${target}`;
  const detail = say`the ${term(keyword)} names '${named}', which has no state in this run, so Salt ignores it`;
  return { code: 'missing_requisite', severity: 'warning', detail, place };
}
