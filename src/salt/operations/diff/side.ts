import { Fault } from '../../../base/fault.js';
import { areIdentical } from '../../../base/identical.js';
import { withLimits } from '../../../base/limits.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { runningOrder } from '../../analysis/running-order.js';
import { placeFields } from '../../context/places.js';
import type { Mode } from '../../context/render-context.js';
import type { Hidden } from '../../data/masking/redactor.js';
import { Faults } from '../../files/faults.js';
import { expandSls } from '../../files/globs.js';
import type { Site, Snapshot } from '../../files/site.js';
import { findSls } from '../../files/sls.js';
import { standInFor } from '../../renderers/ciphertexts.js';
import { withHidden } from '../../session/hidden.js';
import { Session } from '../../session/session.js';
import { type LowState, ofStencil } from '../../states/stencil.js';
import type { Visit } from '../../states/visits.js';
import { loadTop } from '../../top/matches.js';
import { perform } from '../perform.js';
import { shownWarnings } from '../shown-finding.js';
import { states } from '../states.js';
import { compileLeniently } from './failures.js';
import { type Unseen, unseenIn } from './gaps.js';
import { minionSettings } from './named.js';
import { warnOfPillarFiles } from './pillar-in-files.js';
import { type PlannedState, plannedStates, unplacedIn } from './planned.js';

/** What one minion would run on one side of a comparison. With a `problem`, these are the states that do compile. */
export interface Side {
  readonly saltenv: string;
  readonly states: readonly PlannedState[];
  readonly mode?: Mode;
  /** Whether another run may give something else, as where the tree's Python draws a random number. */
  readonly mayVary?: boolean;
  readonly hidden?: Hidden;
  /** Masking them may repeat renders, and those of most sides are never shown. Fails with `limit`. */
  warnings(): readonly Dict[];
  readonly problem?: Dict;
  /** These four are absent if it failed before it got to any SLS. */
  readonly visits?: readonly Visit[];
  readonly pillar?: Dict;
  /** What the minion reads of its pillar by itself. */
  readonly settings?: readonly PlannedState[];
  readonly unseen?: Unseen;
  /** For an upgrade: its chunks in the order in which they run, and the code and place of each requisite for which none would. */
  readonly run?: () => { chunks: readonly Dict[]; refusals: Dict[] };
  /** The ciphertexts that it could not decrypt. */
  readonly sealed?: ReadonlySet<string>;
  /** If either side has any: this side again, with a stand-in for each. */
  readonly unsealed?: Side;
}

/**
 * Fails with a Fault for what is wrong with the request itself, such as an unknown saltenv or platform. If the new side
 * `standsForBoth`, the old one is not compiled.
 */
export function compileSides(
  readFrom: () => Dict,
  readTo: () => Dict,
  sites: readonly Site[],
  standsForBoth?: (to: Side) => boolean,
): [Side, Side] {
  const [from, to] = comparableSides(readFrom, readTo, sites, standsForBoth);
  if (from === to || !(from.sealed?.size || to.sealed?.size) || !from.visits || !to.visits) return [from, to];
  const [before, after] = comparableSides(
    () => readFrom().set('unseals', true),
    () => readTo().set('unseals', true),
    sites,
  );
  return [
    { ...from, unsealed: before },
    { ...to, unsealed: after },
  ];
}

/** An error that has no place must never be shown, so it stays only if the other side has just the same. */
function comparableSides(
  readFrom: () => Dict,
  readTo: () => Dict,
  sites: readonly Site[],
  standsForBoth?: (to: Side) => boolean,
): [Side, Side] {
  const [from, to] = compileBoth(readFrom, readTo, sites, 'plain', standsForBoth);
  const [old, now] = [from, to].map(({ states }) => unplacedIn(states));
  return areIdentical(old, now) ? [from, to] : compileBoth(readFrom, readTo, sites, 'again');
}

function compileBoth(
  readFrom: () => Dict,
  readTo: () => Dict,
  sites: readonly Site[],
  mode: Mode,
  standsForBoth?: (to: Side) => boolean,
): [Side, Side] {
  const to = compileSide(readTo, sites[1], mode);
  // What needed a trace on one side most likely does on the other, so a plain run would be wasted.
  const from = standsForBoth?.(to)
    ? to
    : compileSide(readFrom, sites[0], to.mode === 'again' ? 'again' : mode);
  if (from.problem?.get('code') !== 'not_found') return [from, to];
  if (to.problem?.get('code') === 'not_found')
    throw new Fault('not_found', to.problem.get('detail') as string);
  // An SLS that is asked for and only the new side has is added, and was no failure before.
  const session = new Session(sites[0], readFrom, 'plain');
  const tree = session.requireTree(from.saltenv);
  const present = states
    .read(readFrom())
    .sls?.filter((pattern) => expandSls(tree, pattern).some((sls) => findSls(tree, sls)));
  return [present ? compileSide(() => readFrom().set('sls', [...present]), sites[0], mode) : from, to];
}

/** One side alone, with no stand-ins for its secrets. Unless it is traced, its errors may lack their places. */
export function compileSide(readRequest: () => Dict, site: Site, mode: Mode = 'plain'): Side {
  const outcome = perform(
    { read: states.read, mode: () => mode, maskLevel: () => site.mask, run: plan },
    readRequest,
    site,
  );
  if (!outcome.fault) {
    const { unnamed, ...side } = outcome.value;
    return unnamed
      ? compileAsBase(side.saltenv, readRequest, site, mode)
      : { ...side, mayVary: !outcome.cacheable };
  }
  const { fault, problem } = outcome;
  if (fault.code === 'bad_request' || fault.code === 'forbidden')
    throw new Fault(fault.code, problem.get('detail') as string);
  const saltenv = str(readRequest().get('saltenv') ?? 'base');
  // An SLS may be missing on one side, but a saltenv may not.
  if (fault.code === 'not_found') new Session(site, readRequest, 'plain').requireTree(saltenv);
  return { saltenv, states: [], warnings: () => [], problem };
}

/** `unnamed` says that the highstate is empty because the top file has no section for the saltenv. */
function plan(session: Session, { sls }: { sls?: string[] }): Side & { unnamed: boolean } {
  const { saltenv } = session;
  session.requireTree(saltenv);
  const faults = new Faults(!session.trace);
  session.compilePillar(faults);
  const [{ compiled, planned }, hidden] = withHidden(
    session,
    () => {
      const compiled = compileLeniently(session, sls, faults);
      const planned = plannedStates(session, compiled.low);
      // A name that was made from a stand-in would look like a real one.
      if (session.unseals) session.secrets.addSecret(session.journal.sealed.map(standInFor));
      return { compiled, planned };
    },
    ({ compiled }) => compiled.visits,
  );
  const { visits, problem } = compiled;
  warnOfPillarFiles(session, visits);
  const unnamed = planned.length === 0 && saltenv !== 'base' && !sls && !loadTop(session).has(saltenv);
  return {
    saltenv,
    states: planned,
    mode: session.mode,
    hidden,
    sealed: new Set(session.journal.sealed),
    unnamed,
    problem,
    visits,
    pillar: session.pillar,
    settings: minionSettings(session),
    unseen: unseenIn(session),
    warnings: takeWarnings(session),
    run: () => ({
      chunks: inRunningOrder(session, compiled.low),
      refusals: compiled.low.stencil.refusals.map(({ finding, place }) =>
        Dict.of({ code: finding, ...placeFields(place) }),
      ),
    }),
  };
}

function takeWarnings(session: Session): Side['warnings'] {
  const warnings = session.journal.warnings.splice(0);
  let shown: Dict[] | undefined;
  return () => {
    shown ??= withLimits(session.site.limits, () => shownWarnings(session, warnings));
    return shown;
  };
}

function inRunningOrder(session: Session, low: LowState): Dict[] {
  const order = ofStencil(session, low, 'running order', ({ chunks }) => {
    const places = new Map(chunks.map((chunk, at) => [chunk, at]));
    return runningOrder(session, chunks).map((chunk) => places.get(chunk) as number);
  });
  return order.map((at) => low.chunks[at]);
}

/** Each is kept, since what is worked out once for a fleet hangs on its snapshot. */
const AS_BASE = new WeakMap<Snapshot, Map<string, Snapshot>>();

function snapshotAsBase(snapshot: Snapshot, saltenv: string): Snapshot {
  const { fileRoots } = snapshot;
  const merged = {
    names: () => [...new Set(['base', ...fileRoots.names()])],
    tree: (name: string) => fileRoots.tree(name === 'base' ? saltenv : name),
  };
  const known = AS_BASE.get(snapshot) ?? new Map<string, Snapshot>();
  const asBase = known.get(saltenv) ?? { ...snapshot, fileRoots: merged };
  AS_BASE.set(snapshot, known.set(saltenv, asBase));
  return asBase;
}

/** A branch whose top file says `base:` gives no states under its own name, and is meant as if it were merged. */
function compileAsBase(saltenv: string, readRequest: () => Dict, site: Site, mode: Mode): Side {
  const snapshot = snapshotAsBase(site.snapshot, saltenv);
  const side = compileSide(() => readRequest().set('saltenv', 'base'), { ...site, snapshot }, mode);
  const detail = `the top file of the saltenv '${saltenv}' has no section of that name, so it is compiled as 'base'`;
  return { ...side, warnings: () => [Dict.of({ code: 'compiled_as_base', detail }), ...side.warnings()] };
}
