import type { Place } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, type Unknown } from '../../semantics/values/types.js';
import { firstEntry } from '../data/traverse.js';
import { type Faults, itemPlace, placeOf } from '../files/faults.js';
import type { Release } from '../releases/release.js';
import { isHashable, isInternal, REQUISITE_KEYWORDS } from './high.js';

export const VERIFIED_REQUISITES: ReadonlySet<Value> = new Set(['require', 'watch', 'prereq', 'onchanges']);

/** Salt's structural checks, as `State.verify_high` makes them. */
export function verifyHigh(high: Dict, faults: Faults, latest: Unknown | undefined, release: Release): void {
  verifyPieces([high], faults, latest, release);
}

/** Of kept pieces that had no fault, by their `lender`: the states that name one of another piece. */
const outwardStates = new WeakMap<object, Dict>();

/** `verifyHigh`, for high data in pieces. Only a ring of two spans pieces, and both of its states then point outward. */
export function verifyPieces(
  pieces: readonly Dict[],
  faults: Faults,
  latest: Unknown | undefined,
  release: Release,
): void {
  const verifier = new Verifier(faults, latest, release.ordersByRequisites);
  // Salt takes a state with this ID to be required by every state that has a requisite.
  const needsAll = pieces.length > 1 && pieces.some((piece) => piece.has('state'));
  for (const piece of pieces) {
    const { lender } = piece;
    const known = lender && !needsAll ? outwardStates.get(lender) : undefined;
    const outward = lender && !known ? new Dict() : undefined;
    (known ?? (lender ? piece.lazyCopy() : piece)).each((body, id) => {
      if (!(body instanceof Dict) || isInternal(id)) return;
      const lists = verifier.verifyBody(id, body);
      if (outward && lists.some(({ named }) => named.some(([name]) => !piece.has(name))))
        outward.set(id, body);
    });
    if (lender && outward && faults.all.length === 0) outwardStates.set(lender, outward);
  }
}

/** One state's list of requisites: the type of each name in it, and the state's own module under `state`. */
interface Requisites {
  readonly state: string;
  readonly types: Dict;
  readonly named: [name: Value, type: string][];
}

/** The requisites of kept bodies that had no fault, by their `lender`. Only a ring of two can still be wrong there. */
const soundBodies = new WeakMap<object, readonly Requisites[]>();

class Verifier {
  /** For each ID, the type of each name in its last requisite list, and its own module under `state`. */
  private readonly required = new Map<Value, Dict>();
  private id: Value = null;
  private body = new Dict();
  private state = '';
  private lists: Requisites[] = [];
  private sound = true;
  /** A list, since a Set would have to hash the key of every argument. */
  private readonly requisiteKeys: readonly Value[];

  constructor(
    private readonly faults: Faults,
    private readonly latest: Unknown | undefined,
    /** A release with a graph of requisites checks the form of them all, and leaves rings to the graph. */
    private readonly hasGraph: boolean,
  ) {
    this.requisiteKeys = [...(hasGraph ? REQUISITE_KEYWORDS : VERIFIED_REQUISITES)];
  }

  verifyBody(id: Value, body: Dict): readonly Requisites[] {
    const { lender } = body;
    const known = lender && soundBodies.get(lender);
    if (
      known?.every(({ state, named }) => named.every(([name, type]) => !this.isRing(id, state, name, type)))
    ) {
      if (known.length > 0) this.required.set(id, known[known.length - 1].types);
      return known;
    }
    this.lists = [];
    this.sound = true;
    const read = body.forReading();
    read.each((args, state) => {
      if (!isInternal(state)) this.verifyState(id, read, str(state), args);
    });
    if (lender && this.sound) soundBodies.set(lender, this.lists);
    return this.lists;
  }

  private isRing(id: Value, state: string, name: Value, type: string): boolean {
    const theirs = this.required.get(name);
    return theirs?.get(id) === state && theirs.get('state') === type;
  }

  private verifyState(id: Value, body: Dict, state: string, args: Value): void {
    this.id = id;
    this.body = body;
    this.state = state;
    if (args === null) this.report(`has a colon after '${state}' but no arguments: leave the colon out`);
    else if (!Array.isArray(args)) this.report(`needs a list of arguments under '${state}'`);
    else this.verifyArguments(args);
  }

  private verifyArguments(args: readonly Value[]): void {
    const { state } = this;
    let functions = state.includes('.') ? 1 : 0;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index];
      if (typeof arg === 'string') {
        functions++;
        if (!arg.trim().includes(' ')) continue;
        this.report(
          'has a function name with a space: an argument may lack its colon',
          itemPlace(args, index),
        );
      } else if (arg instanceof Dict) {
        if (arg.size === 0) this.report('has an empty argument', itemPlace(args, index));
        else this.verifyArgument(arg);
      }
    }
    if (functions > 1) {
      const first = args.findIndex((arg) => typeof arg === 'string');
      this.report(`names ${functions} functions for '${state}'`, itemPlace(args, first));
    } else if (functions === 0 && (this.hasGraph || (state !== 'require' && state !== 'watch'))) {
      this.report(`names no function for '${state}'`);
    }
  }

  private verifyArgument(arg: Dict): void {
    const key = arg.firstKey() ?? null;
    const isRequisite = this.requisiteKeys.includes(key);
    if (!isRequisite && key !== 'names') return;
    const value = arg.get(key);
    const place = placeOf(arg, key);
    if (!Array.isArray(value)) this.report(`needs a list under '${str(key)}'`, place);
    else if (isRequisite) this.verifyRequisites(value, place);
    if (isRequisite && arg.size > 1)
      this.report(`has further keys beside '${str(key)}' in one argument`, place);
  }

  private verifyRequisites(requisites: readonly Value[], listPlace: Place | undefined): void {
    const types = Dict.single('state', this.state);
    const named: Requisites['named'] = [];
    this.required.set(this.id, types);
    this.lists.push({ state: this.state, types, named });
    for (let index = 0; index < requisites.length; index++) {
      const requisite = requisites[index];
      const report = (problem: string, finding?: string): void =>
        this.report(problem, itemPlace(requisites, index) ?? listPlace, finding);
      const [type, name] = typeof requisite === 'string' ? ['id', requisite] : (firstEntry(requisite) ?? []);
      if (typeof type !== 'string' || name === undefined) {
        report('has a requisite that is neither an ID nor `module: ID`');
        continue;
      }
      if (this.hasGraph && requisite instanceof Dict && requisite.size > 1)
        report('has a requisite with more than one key');
      if (type.includes('.')) report(`has the requisite type '${type}': write '${type.split('.')[0]}'`);
      if (!isHashable(name)) {
        report(`has a '${type}' requisite that is a list or a mapping`);
        continue;
      }
      if (this.hasGraph || isComputed(name, this.latest)) continue;
      types.set(name, type);
      named.push([name, type]);
      if (this.isRing(this.id, this.state, name, type)) {
        report(`and '${str(name)}' require one another`, 'requisite_cycle');
      }
    }
  }

  private report(problem: string, place?: Place, finding?: string): void {
    this.sound = false;
    const detail = say`ID '${str(this.id)}' in SLS '${str(this.body.get('__sls__') ?? '')}' ${problem}`;
    this.faults.report(detail, place ?? placeOf(this.body, this.state), finding);
  }
}
