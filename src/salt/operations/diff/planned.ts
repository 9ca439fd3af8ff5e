/**
 * Each state of a side, with the files that it writes or names.
 *
 * To trace a highstate costs several times as much as to compile it, and two things that most real trees have do not
 * need that: a missing source, whose place counts only if it is shown, and a template that asks for an unknown value.
 * So only the templates are traced. Whatever else wants a place fails a plain session, and a traced one follows.
 */
import { Fault } from '../../../base/fault.js';
import { didYouMean, say } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf } from '../../../semantics/values/types.js';
import { followsUnknownBranch } from '../../analysis/check/blind-spots.js';
import type { Warning } from '../../context/journal.js';
import type { RenderContext } from '../../context/render-context.js';
import type { Render } from '../../context/renderer.js';
import { placeOf, StateFault } from '../../files/faults.js';
import type { Session } from '../../session/session.js';
import { eachChunk } from '../../states/each-chunk.js';
import { isInternal } from '../../states/high.js';
import { KeptFiles, type KeptRenders, keptRendersOf } from '../../states/kept-files.js';
import { INLINE, managedFiles } from '../../states/managed.js';
import { FIRST_ORDER } from '../../states/render.js';
import type { LowState } from '../../states/stencil.js';
import { problemOf } from '../problem.js';
import { namedFiles, namedPillar, PILLAR, readerOf } from './named.js';

/** A managed file. With neither `text` nor `error`, its contents cannot be known here. */
export interface PlannedFile {
  readonly name: string;
  /** The path and the hash of its source in the roots. */
  readonly source?: string;
  readonly hash?: string;
  /** Whether it is a plain copy, so that equal hashes mean equal contents. */
  readonly copied?: boolean;
  /** Only if the state gives the file its source's mode. */
  readonly isExecutable?: boolean;
  /** The argument that names it, if Salt fetches it for a state that we render no file of. */
  readonly namedBy?: string;
  /** Whether it is a template that only the minion renders. */
  readonly unrendered?: boolean;
  readonly text?: () => string | undefined;
  readonly error?: Dict;
  /** If its `error` is only a stand-in: the true one's words. Not masked. */
  readonly unplaced?: string;
}

export interface PlannedState {
  readonly id: string;
  readonly sls: string;
  readonly module: string;
  /** Its module and its ID, on two lines. */
  readonly label: string;
  readonly name: string;
  /** With `fun` and `name`, and without Salt's own bookkeeping. */
  readonly args: Dict;
  /** Absent if it only stands for a part of the pillar. */
  readonly chunk?: Dict;
  readonly files: readonly PlannedFile[];
}

const NO_ARGUMENTS: readonly Value[] = ['state', 'order', 'name_order'];
/** Stands for an error that has no place. It quotes nothing, since it is not masked. */
const UNPLACED = Dict.of({ code: 'state', detail: 'a source is missing' });
/** Holds the place of an error until that is masked. */
const UNMASKED = new Dict();

export function plannedStates(session: Session, low: LowState): PlannedState[] {
  const { journal } = session;
  const earlier = journal.warnings.length;
  const states = new Planner(session, low).run();
  const isHalfTraced = !session.trace && (journal.unknown || unplacedIn(states).length > 0);
  if (isHalfTraced && (earlier > 0 || !journal.warnings.every(isComplete)))
    throw new Fault('runtime', say`a warning needs a trace`);
  return states;
}

/** Whether a trace of the states would add nothing: no place, and no value to mask. */
function isComplete({ place, detail }: Warning): boolean {
  return place !== undefined && detail.parts.every(({ kind }) => kind === 'words');
}

/** What tells apart each error that has no place, and its state. */
export function unplacedIn(states: readonly PlannedState[]): string[] {
  const found: string[] = [];
  for (const state of states) {
    const unplaced = state.files.length > 0 && state.files[0].unplaced;
    if (!unplaced) continue;
    const { module, id, name, sls, args } = state;
    found.push(JSON.stringify([module, str(args.get('fun') ?? null), id, name, sls, unplaced]));
  }
  return found;
}

/** A state as the store may hold it. Its errors are not masked yet, so they stand apart. */
interface Plan extends KeptRenders {
  readonly state: PlannedState;
  /** By the index of the file. */
  readonly faults: ReadonlyMap<number, Fault>;
}

/** What a state's files leave beside themselves, each by its index. */
interface Notes {
  readonly faults: Map<number, Fault>;
  readonly renders: (Render | undefined)[];
}

/** Bytes, roughly. */
const STATE_SIZE = 600;

function sizeOf({ renders }: Plan): number {
  return renders.reduce((sum, render) => sum + STATE_SIZE + (render?.output?.length ?? 0), STATE_SIZE);
}

class Planner {
  private readonly context: RenderContext;
  private readonly plans: Plan[] = [];

  constructor(
    private readonly session: Session,
    private readonly low: LowState,
  ) {
    this.context = session.traced();
  }

  run(): PlannedState[] {
    const { context, low, plans } = this;
    const run = (chunk: Dict): Plan => {
      const plan = this.planOf(chunk);
      plans.push(plan);
      return plan;
    };
    eachChunk<Plan>(context, low, {
      key: 'plan',
      run,
      runOwn: run,
      replay(chunk, plan) {
        if (plan.renders.length > 0) new KeptFiles(context, chunk, low.chunks, plan).tellRenders();
        plans.push(plan);
      },
      sizeOf,
    });
    return plans.map((plan) => this.withErrors(plan));
  }

  private withErrors({ state, faults }: Plan): PlannedState {
    if (faults.size === 0) return state;
    const files = state.files.map((file, index) => {
      const fault = faults.get(index);
      return fault ? { ...file, error: problemOf(fault, this.session.mask) } : file;
    });
    return { ...state, files };
  }

  private planOf(chunk: Dict): Plan {
    const { unknown } = this.context.journal;
    const notes: Notes = { faults: new Map(), renders: [] };
    const state = this.stateOf(chunk, notes);
    return { state, faults: notes.faults, ...keptRendersOf(this.context, notes.renders, unknown) };
  }

  private stateOf(chunk: Dict, notes: Notes): PlannedState {
    const args = this.argumentsOf(chunk);
    const managed = this.filesOf(chunk, notes);
    const files = [...managed, ...namedFiles(this.context, chunk, args, managed)];
    const values = namedPillar(this.context, chunk, args);
    if (values) args.set(PILLAR, values);
    const [id, module] = ['__id__', 'state'].map((key) => str(chunk.get(key) ?? null));
    return {
      id,
      sls: str(chunk.get('__sls__') ?? null),
      module,
      label: `${module}\n${id}`,
      name: str(chunk.get('name') ?? null),
      args,
      chunk,
      files,
    };
  }

  private argumentsOf(chunk: Dict): Dict {
    const args = new Dict();
    chunk.each((value, key) => {
      if (!isInternal(key) && !NO_ARGUMENTS.includes(key)) args.set(key, value);
    });
    // Salt numbers the other states by their position, and puts the ID in place of a name that is no string.
    const { order, name } = declared(this.low.stencil.high, chunk);
    if (order !== undefined && !(typeof order === 'number' && order >= FIRST_ORDER)) args.set('order', order);
    if (name !== undefined && typeof name !== 'string') args.set('name', name);
    return args;
  }

  private filesOf(chunk: Dict, { faults, renders }: Notes): PlannedFile[] {
    const { journal } = this.context;
    const errorOf = (index: number, error: unknown): Dict | undefined => {
      const fault = this.faultOf(chunk, error);
      if (fault) faults.set(index, fault);
      return fault && UNMASKED;
    };
    try {
      const files = managedFiles(this.context, chunk, this.low.chunks);
      return files.map(({ name, file, templated, contents }, index) => {
        const isExecutable = file && keepsMode(chunk) ? file.isExecutable : undefined;
        const about = { name, source: file?.path, hash: file?.hash, isExecutable };
        if (!templated) return { ...about, copied: file !== undefined, text: readerOf(file ?? contents()) };
        const firstRender = journal.renders.length;
        try {
          const text = contents();
          return { ...about, unrendered: text === undefined, text: readerOf(text) };
        } catch (thrown) {
          const error = errorOf(index, thrown);
          return { ...about, isExecutable: undefined, unrendered: !error, error };
        } finally {
          renders[index] = journal.renders.at(firstRender);
        }
      });
    } catch (error) {
      const name = str(chunk.get('name') ?? null);
      if (!this.session.trace && error instanceof StateFault && error.finding === 'missing_source')
        return [{ name, error: UNPLACED, unplaced: `${error.detail}${didYouMean(error.suggestions)}` }];
      return [{ name, error: errorOf(0, error) }];
    }
  }

  /** A broken file fails only its own state. Gives nothing if the file may be sound on a real minion. */
  private faultOf(chunk: Dict, error: unknown): Fault | undefined {
    const { trace, journal } = this.session;
    if (!(error instanceof Fault) || !trace) throw error;
    if (['limit', 'forbidden', 'needs_answer'].includes(error.code)) throw error;
    if (error.code === 'unsupported' || followsUnknownBranch(error, journal.warnings)) return undefined;
    if (!error.place || error.place.file === INLINE) error.place = placeOf(chunk, 'state');
    return error;
  }
}

function keepsMode(chunk: Dict): boolean {
  const mode = chunk.get(chunk.get('fun') === 'recurse' ? 'file_mode' : 'mode');
  return typeof mode === 'string' && mode.toLowerCase() === 'keep';
}

/** These arguments as the SLS has them. */
function declared(high: Dict, chunk: Dict): { order?: Value; name?: Value } {
  const body = high.get(chunk.get('__id__') ?? null);
  const args = body instanceof Dict ? itemsOf(body.get(chunk.get('state') ?? null)) : undefined;
  let order: Value | undefined;
  let name: Value | undefined;
  for (const arg of args ?? []) {
    const pairs = arg instanceof Dict ? arg.pairsForReading() : [];
    for (let at = 0; at < pairs.length; at += 2) {
      if (pairs[at] === 'order') order = pairs[at + 1];
      else if (pairs[at] === 'name') name = pairs[at + 1];
    }
  }
  return { order, name };
}
