import { Fault } from '../../../base/fault.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { followsUnknownBranch } from '../../analysis/check/blind-spots.js';
import type { Mode } from '../../context/render-context.js';
import type { Hidden } from '../../data/masking/redactor.js';
import { Faults, placeOf } from '../../files/faults.js';
import { expandSls } from '../../files/globs.js';
import type { Site, Snapshot } from '../../files/site.js';
import { findSls } from '../../files/sls.js';
import { withHidden } from '../../session/hidden.js';
import { Session } from '../../session/session.js';
import { isInternal } from '../../states/high.js';
import { INLINE, managedFiles } from '../../states/managed.js';
import { FIRST_ORDER, type Visit } from '../../states/render.js';
import { loadTop } from '../../top/matches.js';
import { perform } from '../perform.js';
import { problemOf } from '../problem.js';
import { states } from '../states.js';
import { type Compiled, compileLeniently } from './failures.js';
import { type Unseen, unseenIn } from './gaps.js';
import { minionSettings, namedFiles, namedPillar, PILLAR } from './named.js';
import { warnOfPillarFiles } from './pillar-in-files.js';
import { withStandIns } from './sealed.js';

/** A managed file. With neither `text` nor `error`, its contents cannot be known here. */
export interface PlannedFile {
  readonly name: string;
  /** The path and the hash of its source in the roots. */
  readonly source?: string;
  readonly hash?: string;
  /** Whether it is a plain copy, so that equal hashes mean equal contents. */
  readonly copied?: boolean;
  /** The argument that names it, if Salt fetches it for a state that we render no file of. */
  readonly namedBy?: string;
  /** Whether it is a template that only the minion renders. */
  readonly unrendered?: boolean;
  readonly text?: () => string | undefined;
  readonly error?: Dict;
}

export interface PlannedState {
  readonly id: string;
  readonly sls: string;
  readonly module: string;
  readonly name: string;
  /** With `fun` and `name`, and without Salt's own bookkeeping. */
  readonly args: Dict;
  /** Absent if it only stands for a part of the pillar. */
  readonly chunk?: Dict;
  readonly files: readonly PlannedFile[];
}

/** What one minion would run on one side of a comparison. With a `problem`, these are the states that do compile. */
export interface Side {
  readonly saltenv: string;
  readonly states: readonly PlannedState[];
  readonly mode?: Mode;
  readonly hidden?: Hidden;
  readonly warnings: readonly Dict[];
  readonly problem?: Dict;
  /** These four are absent if it failed before it got to any SLS. */
  readonly visits?: readonly Visit[];
  readonly pillar?: Dict;
  /** What the minion reads of its pillar by itself. */
  readonly settings?: readonly PlannedState[];
  readonly unseen?: Unseen;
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
  const [from, to] = compileBoth(readFrom, readTo, sites, standsForBoth);
  const sealed = new Set([...(from.sealed ?? []), ...(to.sealed ?? [])]);
  if (from === to || sealed.size === 0 || !from.visits || !to.visits) return [from, to];
  const [before, after] = compileBoth(
    () => withStandIns(readFrom(), sealed),
    () => withStandIns(readTo(), sealed),
    sites,
  );
  return [
    { ...from, unsealed: before },
    { ...to, unsealed: after },
  ];
}

function compileBoth(
  readFrom: () => Dict,
  readTo: () => Dict,
  sites: readonly Site[],
  standsForBoth?: (to: Side) => boolean,
): [Side, Side] {
  const to = compileSide(readTo, sites[1]);
  // What needed a trace on one side most likely does on the other, so a plain run would be wasted.
  const from = standsForBoth?.(to)
    ? to
    : compileSide(readFrom, sites[0], to.mode === 'again' ? 'again' : 'plain');
  if (from.problem?.get('code') !== 'not_found') return [from, to];
  if (to.problem?.get('code') === 'not_found')
    throw new Fault('not_found', to.problem.get('detail') as string);
  // An SLS that is asked for and only the new side has is added, and was no failure before.
  const session = new Session(sites[0], readFrom, 'plain');
  const tree = session.requireTree(from.saltenv);
  const present = states
    .read(readFrom())
    .sls?.filter((pattern) => expandSls(tree, pattern).some((sls) => findSls(tree, sls)));
  return [present ? compileSide(() => readFrom().set('sls', [...present]), sites[0]) : from, to];
}

/** One side alone, with no stand-ins for its secrets. */
export function compileSide(readRequest: () => Dict, site: Site, mode: Mode = 'plain'): Side {
  const outcome = perform(
    { read: states.read, mode: () => mode, maskLevel: () => site.mask, run: plan },
    readRequest,
    site,
  );
  if (!outcome.fault) {
    const { unnamed, ...side } = outcome.value;
    return unnamed ? compileAsBase(side.saltenv, readRequest, site) : { ...side, warnings: outcome.warnings };
  }
  const { fault, problem } = outcome;
  if (fault.code === 'bad_request' || fault.code === 'forbidden')
    throw new Fault(fault.code, problem.get('detail') as string);
  const saltenv = str(readRequest().get('saltenv') ?? 'base');
  // An SLS may be missing on one side, but a saltenv may not.
  if (fault.code === 'not_found') new Session(site, readRequest, 'plain').requireTree(saltenv);
  return { saltenv, states: [], warnings: [], problem };
}

/** `unnamed` says that the highstate is empty because the top file has no section for the saltenv. */
function plan(session: Session, { sls }: { sls?: string[] }): Omit<Side, 'warnings'> & { unnamed: boolean } {
  const { saltenv } = session;
  session.requireTree(saltenv);
  const faults = new Faults();
  session.compilePillar(faults);
  const [{ compiled, planned }, hidden] = withHidden(
    session,
    () => {
      const compiled = compileLeniently(session, sls, faults);
      return { compiled, planned: plannedStates(session, compiled) };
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
    sealed: session.journal.sealed,
    unnamed,
    problem,
    visits,
    pillar: session.pillar,
    settings: minionSettings(session),
    unseen: unseenIn(session),
  };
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
function compileAsBase(saltenv: string, readRequest: () => Dict, site: Site): Side {
  const snapshot = snapshotAsBase(site.snapshot, saltenv);
  const side = compileSide(() => readRequest().set('saltenv', 'base'), { ...site, snapshot });
  const detail = `the top file of the saltenv '${saltenv}' has no section of that name, so it is compiled as 'base'`;
  return { ...side, warnings: [Dict.of({ code: 'compiled_as_base', detail }), ...side.warnings] };
}

function plannedStates(session: Session, { high, chunks }: Compiled): PlannedState[] {
  return chunks.map((chunk) => {
    const args = Dict.from(chunk.entries().filter(([key]) => !isInternal(key)));
    for (const key of ['state', 'order', 'name_order']) args.delete(key);
    // Salt numbers the other states by their position, and puts the ID in place of a name that is no string.
    const [order, name] = ['order', 'name'].map((key) => declared(high, chunk, key));
    if (order !== undefined && !(typeof order === 'number' && order >= FIRST_ORDER)) args.set('order', order);
    if (name !== undefined && typeof name !== 'string') args.set('name', name);
    const managed = plannedFiles(session, chunk, chunks);
    const files = [...managed, ...namedFiles(session, chunk, args, managed)];
    const values = namedPillar(session, chunk, args);
    if (values) args.set(PILLAR, values);
    return {
      id: str(chunk.get('__id__') ?? null),
      sls: str(chunk.get('__sls__') ?? null),
      module: str(chunk.get('state') ?? null),
      name: str(chunk.get('name') ?? null),
      args,
      chunk,
      files,
    };
  });
}

/** An argument as the SLS has it. */
function declared(high: Dict, chunk: Dict, key: string): Value | undefined {
  const body = high.get(chunk.get('__id__') ?? null);
  const args = body instanceof Dict ? itemsOf(body.get(chunk.get('state') ?? null)) : undefined;
  return args?.findLast((arg): arg is Dict => arg instanceof Dict && arg.has(key))?.get(key);
}

function plannedFiles(session: Session, chunk: Dict, chunks: readonly Dict[]): PlannedFile[] {
  try {
    return managedFiles(session, chunk, chunks).map(({ name, file, templated, contents }) => {
      const about = { name, source: file?.path, hash: file?.hash };
      if (!templated) return { ...about, copied: file !== undefined, text: contents };
      try {
        const text = contents();
        return { ...about, unrendered: text === undefined, text: () => text };
      } catch (error) {
        const problem = fileProblem(session, chunk, error);
        return { ...about, unrendered: !problem, error: problem };
      }
    });
  } catch (error) {
    return [{ name: str(chunk.get('name') ?? null), error: fileProblem(session, chunk, error) }];
  }
}

/** A broken file fails only its own state. Gives nothing if the file may be sound on a real minion. */
function fileProblem(session: Session, chunk: Dict, error: unknown): Dict | undefined {
  // An untraced session ends here, so that the traced one after it finds the place.
  if (!(error instanceof Fault) || !session.trace) throw error;
  if (['limit', 'forbidden', 'needs_answer'].includes(error.code)) throw error;
  if (error.code === 'unsupported' || followsUnknownBranch(error, session.journal.warnings)) return undefined;
  if (!error.place || error.place.file === INLINE) error.place = placeOf(chunk, 'state');
  return problemOf(error, session.mask);
}
