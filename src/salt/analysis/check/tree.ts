import type { Fault } from '../../../base/fault.js';
import { say, term } from '../../../base/message.js';
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { RenderContext } from '../../context/render-context.js';
import { Faults, StateFault } from '../../files/faults.js';
import { expandSls, isGlob } from '../../files/globs.js';
import type { SourceFile } from '../../files/site.js';
import { findSls } from '../../files/sls.js';
import { warnOfClashes } from '../../pillar/mine-functions.js';
import { lower, type Patterns, requestedMatches } from '../../states/compile.js';
import { MissingTarget } from '../../states/extend.js';
import { HighState } from '../../states/render.js';
import { type Dropped, disabledRequisites } from '../../states/requisites.js';
import { verifyHigh } from '../../states/verify.js';
import type { Visit } from '../../states/visits.js';
import type { Matches } from '../../top/file.js';
import { loadTop, topMatches } from '../../top/matches.js';
import { checkByRole, holdsNoStates, roleOf } from '../reading/index.js';
import { BlindSpots, followsUnknownBranch } from './blind-spots.js';
import { Coverage } from './coverage.js';
import { chainedCycles, describeCycle, findCycles } from './cycles.js';
import { type Finding, findingFrom } from './findings.js';
import { underIndented } from './indentation.js';
import { requisitesInNames } from './names.js';
import { missingRequisites, type Requisite, Resolver } from './requisites.js';
import { doubts } from './rules/doubts.js';
import { applyRules, RULES_ACROSS_STATES } from './rules/index.js';
import type { Deployed } from './rules/run.js';
import { skippedDeclarations } from './skipped.js';
import { StateChecks } from './states.js';
import { verifyTop, warnOfUnreadTops } from './top-file.js';

const RING = { code: 'requisite_cycle', severity: 'error' } as const;

export interface CheckedTree {
  readonly findings: Finding[];
  readonly coverage: Coverage;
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

/** What would go wrong in `patterns`, and how much of it was seen. The renderer's warnings stay in the journal. */
export function checkTree(context: RenderContext, patterns: Patterns): CheckedTree {
  const faults = new Faults();
  const matches = matchesToCheck(context, patterns, faults);
  const others = patterns ? takeOtherRoles(context, matches) : [];
  const highState = new HighState(context, matches, faults);
  const pillarFailed = faults.all.length > 0;
  const high = highState.render();
  verifyHigh(high, faults, context.journal.unknown, context.release);
  const malformed = faults.all.filter((fault) => fault instanceof StateFault);
  const blind = new BlindSpots(highState.visits, malformed, context.journal);
  const { chunks, dropped, refusals } = lower(context, high, faults);
  const isDoubtful = pillarFailed ? () => true : doubts(context, highState.visits);
  const { files, findings: ofStates } = new StateChecks(context, chunks, faults).run(isDoubtful);
  requireAnswers(faults.all);

  const resolver = new Resolver(chunks, context.journal.unknown);
  const requisites = resolver.requisites(disabledRequisites(context.opts));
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
  const rings = findCycles(requisites);
  const cycles = rings.filter((cycle) => cycle.every(({ place }) => !known.has(spot({ ...RING, place }))));
  const all = [
    ...findings,
    ...cycles.map((cycle) => ({
      ...RING,
      detail: describeCycle(cycle, context.release),
      place: cycle[0].place,
    })),
    ...(rings.length === 0 ? chainedCycles(requisites, context.release) : []),
    // With a graph of requisites there is no `prerequired`, so only that graph sees the rings that need one.
    ...refusals
      .filter(({ finding }) => finding === RING.code && rings.length === 0)
      .map((fault) => findingFrom(fault)),
    ...missingRequisites(needingStates(context, requisites, highState.visits), resolver, blind).filter(
      (finding) => !known.has(spot(finding)),
    ),
    ...dropped.flatMap((item) => blind.weigh(droppedFinding(item), item.state, item.target)),
    ...underIndented(high),
    ...requisitesInNames(high),
    ...skippedDeclarations(high, context.release),
    ...ofStates,
    ...applyRules(context, chunks, files, isDoubtful, RULES_ACROSS_STATES),
    ...others.flatMap(({ saltenv, file }) => checkByRole(context, context.requireTree(saltenv), file)),
  ];
  const walk = {
    isMatched: matches.size > 0,
    visits: [...highState.visits, ...others],
    files,
    faults: faults.all,
  };
  const coverage = new Coverage(context, walk);
  return {
    findings: all,
    coverage,
    high,
    chunks,
    files,
    requisites,
    visits: highState.visits,
    blind,
    isDoubtful,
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

/** Without the `sls:` requisites that this release lets name no state. */
function needingStates(
  { release }: RenderContext,
  requisites: Requisite[],
  visits: readonly Visit[],
): Requisite[] {
  return requisites.filter(({ keyword, state, target, found }) => {
    if (found.length > 0 || state !== 'sls' || typeof target !== 'string' || keyword.startsWith('listen'))
      return true;
    if (release.ordersByRequisites && isGlob(target)) return false;
    return !(release.acceptsEmptySls && visits.some(({ sls, file }) => file && fnmatch(sls, target)));
  });
}

/** The states are checked also if the pillar fails. Only a top file that fails leaves nothing to check. */
function matchesToCheck(context: RenderContext, patterns: Patterns, faults: Faults): Matches {
  const requested = requestedMatches(context, patterns);
  try {
    context.compilePillar(faults);
    warnOfClashes(context);
    if (requested) return requested;
    const top = loadTop(context);
    verifyTop(top, faults);
    warnOfUnreadTops(context, top);
    return topMatches(context, top);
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

function droppedFinding({ keyword, state, target, place }: Dropped): Finding {
  const named = state === 'id' ? target : say`${state}: ${target}`;
  const detail = say`the ${term(keyword)} names '${named}', which has no state in this run, so Salt ignores it`;
  return { code: 'missing_requisite', severity: 'warning', detail, place };
}
