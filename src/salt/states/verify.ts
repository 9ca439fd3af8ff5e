import type { FindingCode } from '../../base/codes.js';
import type { Place } from '../../base/fault.js';
import { type Message, say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, type Unknown } from '../../semantics/values/types.js';
import { firstEntry } from '../data/traverse.js';
import { Faults, itemPlace, placeOf } from '../files/faults.js';
import type { Release } from '../releases/release.js';
import { isHashable, isInternal, REQUISITE_KEYWORDS } from './high.js';

export const VERIFIED_REQUISITES: ReadonlySet<Value> = new Set(['require', 'watch', 'prereq', 'onchanges']);

/** Salt's structural checks, as `State.verify_high` makes them. */
export function verifyHigh(high: Dict, faults: Faults, latest: Unknown | undefined, release: Release): void {
  new Verifier(faults, latest, release).verify(high);
}

/** `verifyHigh`, for high data in pieces. Only a ring of two spans pieces, and both of its states then point outward. */
export function verifyPieces(
  pieces: readonly { entries: Dict; outward?: readonly Requirer[] }[],
  faults: Faults,
  latest: Unknown | undefined,
  release: Release,
): void {
  const verifier = new Verifier(faults, latest, release);
  // Salt takes a state with this ID to be required by every state that has a requisite.
  const needsAll = pieces.some(({ entries }) => entries.has('state'));
  for (const { entries, outward } of pieces) {
    if (needsAll || !outward?.every((state) => verifier.admits(state))) verifier.verify(entries);
  }
}

/** The states of `high` that name one outside it. Nothing if `high` has a fault. */
export function outwardStates(high: Dict, release: Release): Requirer[] | undefined {
  const faults = new Faults();
  const requirers = new Verifier(faults, undefined, release).verify(high);
  if (faults.all.length > 0) return undefined;
  return requirers.filter(({ lists }) => lists.some(({ named }) => named.some(([name]) => !high.has(name))));
}

/** An ID that has requisites. */
export interface Requirer {
  readonly id: Value;
  readonly lists: readonly Requisites[];
}

/** One state's list of requisites: the type of each name in it, and the state's own module under `state`. */
interface Requisites {
  readonly state: string;
  readonly types: Dict;
  readonly named: [name: Value, type: string][];
}

class Verifier {
  /** For each ID, the type of each name in its last requisite list, and its own module under `state`. */
  private readonly required = new Map<Value, Dict>();
  private id: Value = null;
  private body = new Dict();
  private state = '';
  private lists: Requisites[] = [];
  /** A release with a graph of requisites checks the form of them all, and leaves rings to the graph. */
  private readonly hasGraph: boolean;
  /** A list, since a Set would have to hash the key of every argument. */
  private readonly requisiteKeys: readonly Value[];

  constructor(
    private readonly faults: Faults,
    private readonly latest: Unknown | undefined,
    release: Release,
  ) {
    this.hasGraph = release.ordersByRequisites;
    this.requisiteKeys = [...(this.hasGraph ? REQUISITE_KEYWORDS : VERIFIED_REQUISITES)];
  }

  /** Reports the faults of `high`, and gives its IDs that have requisites. */
  verify(high: Dict): Requirer[] {
    const requirers: Requirer[] = [];
    high.each((body, id) => {
      if (!(body instanceof Dict) || isInternal(id)) return;
      const read = body.forReading();
      read.each((args, state) => {
        if (!isInternal(state)) this.verifyState(id, read, str(state), args);
      });
      if (this.lists.length === 0) return;
      requirers.push({ id, lists: this.lists });
      this.lists = [];
    });
    return requirers;
  }

  /** Takes in a state that was verified before, unless it closes a ring with one of those so far. */
  admits({ id, lists }: Requirer): boolean {
    for (const { state, types, named } of lists) {
      if (named.some(([name, type]) => this.isRing(id, state, name, type))) return false;
      this.required.set(id, types);
    }
    return true;
  }

  private isRing(id: Value, state: string, name: Value, type: string): boolean {
    const theirs = this.required.get(name);
    return theirs?.get(id) === state && theirs.get('state') === type;
  }

  private verifyState(id: Value, body: Dict, state: string, args: Value): void {
    this.id = id;
    this.body = body;
    this.state = state;
    if (args === null) this.report(say`has a colon after '${state}' but no arguments: leave the colon out`);
    else if (!Array.isArray(args)) this.report(say`needs a list of arguments under '${state}'`);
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
          say`has a function name with a space: an argument may lack its colon`,
          itemPlace(args, index),
        );
      } else if (arg instanceof Dict) {
        if (arg.size === 0) this.report(say`has an empty argument`, itemPlace(args, index));
        else this.verifyArgument(arg);
      }
    }
    if (functions > 1) {
      const first = args.findIndex((arg) => typeof arg === 'string');
      this.report(say`names ${functions} functions for '${state}'`, itemPlace(args, first));
    } else if (functions === 0 && (this.hasGraph || (state !== 'require' && state !== 'watch'))) {
      this.report(say`names no function for '${state}'`);
    }
  }

  private verifyArgument(arg: Dict): void {
    const key = arg.firstKey() ?? null;
    const isRequisite = this.requisiteKeys.includes(key);
    if (!isRequisite && key !== 'names') return;
    const value = arg.get(key);
    const place = placeOf(arg, key);
    if (!Array.isArray(value)) this.report(say`needs a list under '${str(key)}'`, place);
    else if (isRequisite) this.verifyRequisites(value, place);
    if (isRequisite && arg.size > 1)
      this.report(say`has further keys beside '${str(key)}' in one argument`, place);
  }

  private verifyRequisites(requisites: readonly Value[], listPlace: Place | undefined): void {
    const types = Dict.single('state', this.state);
    const named: Requisites['named'] = [];
    this.required.set(this.id, types);
    this.lists.push({ state: this.state, types, named });
    for (let index = 0; index < requisites.length; index++) {
      const requisite = requisites[index];
      const report = (problem: Message, finding?: FindingCode): void =>
        this.report(problem, itemPlace(requisites, index) ?? listPlace, finding);
      const [type, name] = typeof requisite === 'string' ? ['id', requisite] : (firstEntry(requisite) ?? []);
      if (typeof type !== 'string' || name === undefined) {
        report(say`has a requisite that is neither an ID nor \`module: ID\``);
        continue;
      }
      if (this.hasGraph && requisite instanceof Dict && requisite.size > 1)
        report(say`has a requisite with more than one key`);
      if (type.includes('.')) report(say`has the requisite type '${type}': write '${type.split('.')[0]}'`);
      if (!isHashable(name)) {
        report(say`has a '${type}' requisite that is a list or a mapping`);
        continue;
      }
      if (this.hasGraph || isComputed(name, this.latest)) continue;
      types.set(name, type);
      named.push([name, type]);
      if (this.isRing(this.id, this.state, name, type)) {
        report(say`and '${str(name)}' require one another`, 'requisite_cycle');
      }
    }
  }

  private report(problem: Message, place?: Place, finding?: FindingCode): void {
    const detail = say`ID '${str(this.id)}' in SLS '${str(this.body.get('__sls__') ?? '')}' ${problem}`;
    this.faults.report(detail, place ?? placeOf(this.body, this.state), finding);
  }
}
