/** Carries the reuse of a file's result on through the compiler, and into the bytes of the reply. */
import { keepBytes } from '../../semantics/json/reply.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Faults } from '../files/faults.js';
import type { SharedStore } from '../files/reuse/store.js';
import { identityOf } from '../files/watched-tree.js';
import { normalize } from './declarations.js';
import { finish, noteIncluders, number, type Position } from './finish.js';
import { isInternal } from './high.js';

/** Bytes of memory, roughly, for each byte of a state's JSON: that JSON, and the lists and dicts that are the state's own. */
const SIZE_PER_BYTE = 8;
/** For one body of a sample, whose size allows for so many. */
const MOST_PLACES = 4;

/** One file's own states as they stand in high data, and the next free `order`. */
export interface Finished {
  readonly states: Dict;
  readonly order: number;
}

/**
 * Normalizes and finishes a file's `states`, unless that was done before at the same position and `order`.
 * `lender` is the one that they had as they were rendered.
 */
export function keptStates(
  store: SharedStore,
  states: Dict,
  lender: object | undefined,
  position: Position,
  order: number,
  faults: Faults,
): Finished {
  const { name, autoOrder, includers } = position;
  const where = JSON.stringify([name.sls, name.saltenv, autoOrder, includers]);
  if (!lender) return { states, order: finishEach(states, position, where, order, faults) };
  let next = order;
  const kept = store.derived<Finished>(`${identityOf(lender)} ${order} ${where}`, () => {
    next = finishAll(states, position, order, faults);
    if (faults.all.length > 0) return undefined;
    let size = 0;
    states.each((body) => {
      size += body instanceof Dict ? keepBytes(body) * SIZE_PER_BYTE : 0;
    });
    return { value: { states, order: next }, size };
  });
  return kept ? { states: kept.states.lazyCopy(), order: kept.order } : { states, order: next };
}

function finishAll(states: Dict, position: Position, first: number, faults: Faults): number {
  normalize(states, position.name, faults);
  return finish(states.entries(), position, first);
}

interface FinishedBody {
  readonly where: string;
  readonly first: number;
  readonly body: Dict;
  readonly next: number;
}

/** By the `lender` of a body in a sample (files/reuse/sample.ts), the latest first. */
const finishedBodies = new WeakMap<object, FinishedBody[]>();

function isLent(body: Value, id: Value): body is Dict {
  return body instanceof Dict && body.untouched && typeof id === 'string' && !isInternal(id);
}

/** `finishAll`, for a file that was not kept, although single states of it may have been. */
function finishEach(states: Dict, position: Position, where: string, first: number, faults: Faults): number {
  normalize(states, position.name, faults, isLent);
  const made: [Value, Value][] = [];
  let order = first;
  states.each((body, id) => {
    if (!isLent(body, id)) {
      order = number(body, position, order);
      made.push([id, body]);
      return;
    }
    const lender = body.lender as object;
    const known = finishedBodies.get(lender) ?? [];
    let finished = known.find((one) => one.first === order && one.where === where);
    if (!finished) {
      finished = {
        where,
        first: order,
        body,
        next: finishAll(Dict.single(id, body), position, order, faults),
      };
      if (faults.all.length === 0) {
        keepBytes(body);
        finishedBodies.set(lender, [finished, ...known.slice(0, MOST_PLACES - 1)]);
      }
    }
    states.set(id, finished.body.lazyCopy());
    order = finished.next;
  });
  noteIncluders(made, position);
  return order;
}
