import type { Fault } from '../../../base/fault.js';
import { say } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import type { Dict } from '../../../semantics/values/dict.js';
import { spoilWatchers } from '../../../semantics/values/watch.js';
import type { RenderContext } from '../../context/render-context.js';
import { storeForMany } from '../../context/reuse.js';
import { Faults, StateFault } from '../../files/faults.js';
import { expandSls, isGlob } from '../../files/globs.js';
import type { SourceFile } from '../../files/site.js';
import { findSls } from '../../files/sls.js';
import { warnOfClashes } from '../../pillar/mine-functions.js';
import { type Patterns, renderPieces, requestedMatches } from '../../states/compile.js';
import { MissingTarget } from '../../states/extend.js';
import { lowState, ofStencil } from '../../states/stencil.js';
import type { Visit } from '../../states/visits.js';
import type { Matches } from '../../top/file.js';
import { keptMatches } from '../../top/kept.js';
import { loadTop, topMatches } from '../../top/matches.js';
import { checkByRole, holdsNoStates, roleOf } from '../reading/index.js';
import { BlindSpots, followsUnknownBranch } from './blind-spots.js';
import type { Walk } from './coverage.js';
import { type Finding, findingFrom } from './findings.js';
import type { Requisite } from './requisites.js';
import { ALL_DOUBTED, doubtsOf } from './rules/doubts.js';
import type { Deployed } from './rules/run.js';
import { forgetPosition, StateChecks } from './states.js';
import { RING, structureOf } from './structure.js';
import { verifyTop, warnOfUnreadTops } from './top-file.js';

export interface CheckedTree {
  readonly findings: Finding[];
  readonly walk: Walk;
  /** What was compiled on the way. */
  readonly high: Dict;
  readonly chunks: readonly Dict[];
  readonly files: ReadonlyMap<Dict, readonly Deployed[]>;
  readonly requisites: readonly Requisite[];
  readonly visits: readonly Visit[];
  /** Where more states may hide, and which states may have other arguments on the minion. */
  readonly blind: BlindSpots;
  isDoubtful(chunk: Dict): boolean;
}

/**
 * What would go wrong in `patterns`, and how much of it was seen. The renderer's warnings stay in the journal.
 * A fleet is much quicker if it `sharesStencils`. Then `high` and `requisites` are a stencil's, and may have blanks.
 */
export function checkTree(context: RenderContext, patterns: Patterns, sharesStencils = false): CheckedTree {
  const faults = new Faults();
  const matches = matchesToCheck(context, patterns, faults);
  const others = patterns ? takeOtherRoles(context, matches) : [];
  const pillarFailed = faults.all.length > 0;
  const store = sharesStencils ? storeForMany(context) : undefined;
  const { pieces, highState } = renderPieces(context, matches, faults, store);
  const { visits } = highState;
  const low = lowState(context, pieces, store, forgetPosition);
  const { chunks, stencil } = low;
  for (const fault of stencil.malformed) faults.add(fault);
  const malformed = faults.all.filter((fault) => fault instanceof StateFault);
  const blind = new BlindSpots(visits, malformed, context.journal);
  for (const fault of stencil.unlowered) faults.add(fault);
  const doubts = pillarFailed ? ALL_DOUBTED : doubtsOf(context, visits);
  const states = new StateChecks(context, low, doubts, faults).run();
  const { files } = states;
  requireAnswers(faults.all);

  const structure = ofStencil(context, low, 'structure', () => structureOf(context, stencil));
  const { resolver, requisites, rings, unmet, dropped } = structure;
  const findings = faults.all.flatMap((fault): Finding[] => {
    const finding = findingFrom(fault);
    if (fault instanceof MissingTarget) {
      return resolver.mayBeComputed(fault.state, fault.target)
        ? []
        : blind.weigh(finding, fault.state, fault.target);
    }
    if (!followsUnknownBranch(fault, context.journal.warnings)) return [finding];
    return [
      {
        ...finding,
        severity: 'warning',
        detail: say`${finding.detail} (after a branch on an unknown value)`,
      },
    ];
  });
  // The compiler has found some of these already: rings of two, and the target of a `prereq_in`.
  const spot = ({ code, place }: Pick<Finding, 'code' | 'place'>): string =>
    `${code} ${place?.file}:${place?.line}`;
  const known = new Set(findings.map(spot));
  const all = [
    ...findings,
    ...rings
      .filter(({ steps }) => steps.every(({ place }) => !known.has(spot({ ...RING, place }))))
      .map(({ finding }) => finding),
    ...structure.otherRings,
    ...unmet
      .filter(({ requisite, finding }) => needsState(context, requisite, visits) && !known.has(spot(finding)))
      .flatMap(({ requisite, finding }) => blind.weigh(finding, requisite.state, str(requisite.target))),
    ...dropped.flatMap(({ finding, state, target }) => blind.weigh(finding, state, target)),
    ...structure.misread,
    ...states.findings,
    ...states.compare(),
    ...others.flatMap(({ saltenv, file }) => checkByRole(context, context.requireTree(saltenv), file)),
  ];
  const walk = {
    isMatched: matches.size > 0,
    visits: [...visits, ...others],
    states: chunks.length,
    files,
    faults: faults.all,
  };
  return {
    findings: all,
    walk,
    high: stencil.high,
    chunks,
    files,
    requisites,
    visits,
    blind,
    isDoubtful: doubts.has,
  };
}

/** Takes the files that hold no states, such as a reactor's, out of what a request asks for. */
function takeOtherRoles(context: RenderContext, matches: Matches): (Visit & { file: SourceFile })[] {
  return [...matches].flatMap(([saltenv, wanted]) => {
    const tree = context.tree(saltenv);
    const named = wanted.flatMap((one) => expandSls(tree, one.sls).map((sls) => ({ ...one, sls })));
    const others = named.flatMap(({ sls }) => {
      const file = tree && findSls(tree, sls);
      return file && holdsNoStates(roleOf(context, file)) ? [{ sls, saltenv, file, rendered: true }] : [];
    });
    if (others.length > 0)
      matches.set(
        saltenv,
        named.filter(({ sls }) => !others.some((other) => other.sls === sls)),
      );
    return others;
  });
}

/** Not if it is an `sls:` requisite that this release lets name no state. */
function needsState(
  { release }: RenderContext,
  { keyword, state, target }: Requisite,
  visits: readonly Visit[],
): boolean {
  if (state !== 'sls' || typeof target !== 'string' || keyword.startsWith('listen')) return true;
  if (release.ordersByRequisites && isGlob(target)) return false;
  return !(release.acceptsEmptySls && visits.some(({ sls, file }) => file && fnmatch(sls, target)));
}

/** The states are checked also if the pillar fails. Only a top file that fails leaves nothing to check. */
function matchesToCheck(context: RenderContext, patterns: Patterns, faults: Faults): Matches {
  const requested = requestedMatches(context, patterns);
  try {
    context.compilePillar(faults);
    warnOfClashes(context);
    if (requested) return requested;
    return keptMatches(context, 'verified top', () => {
      const { added } = faults;
      const top = loadTop(context);
      verifyTop(top, faults);
      if (faults.added > added) spoilWatchers();
      warnOfUnreadTops(context, top);
      return topMatches(context, top);
    });
  } catch (error) {
    faults.add(error);
    return new Map();
  }
}

/** With `on_unanswered: fail`, a call without an answer is a question to the caller and no finding. */
function requireAnswers(all: readonly Fault[]): void {
  const unanswered = new Faults();
  for (const fault of all) if (fault.code === 'needs_answer') unanswered.add(fault);
  unanswered.throwIfAny();
}
