import type { FindingCode } from '../../base/codes.js';
import { Fault, type Place } from '../../base/fault.js';
import type { Message } from '../../base/message.js';
import { itemOrigins } from '../../base/origin.js';
import { repr } from '../../semantics/operations/print.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { SourceFile } from './site.js';

/** A fault in the structure of rendered data. `finding` is its code in `/check`. */
export class StateFault extends Fault {
  constructor(
    detail: Message,
    place?: Place,
    readonly finding: FindingCode = 'state',
  ) {
    super('state', detail, { place });
  }
}

/** Where a mapping's key was written. Only a traced render knows. */
export function placeOf(mapping: Value | undefined, key: Value): Place | undefined {
  return mapping instanceof Dict ? mapping.originOf(key)?.place : undefined;
}

/** Where a list's item was written. Only a traced render knows. */
export function itemPlace(list: readonly Value[], index: number): Place | undefined {
  const item = list[index];
  const [firstKey = null] = item instanceof Dict ? item.keys() : [];
  return placeOf(item, firstKey) ?? itemOrigins.get(list)?.[index]?.place;
}

/** Where the value of a mapping's key was written, or else the key. */
export function valuePlaceOf(mapping: Value | undefined, key: Value): Place | undefined {
  const origin = mapping instanceof Dict ? mapping.originOf(key) : undefined;
  return origin?.valuePlace?.() ?? origin?.place;
}

/** Where a requisite names its target: the value of `module: target`, or a bare item. */
export function targetPlace(requisites: readonly Value[], index: number): Place | undefined {
  const item = requisites[index];
  return (
    (item instanceof Dict ? valuePlaceOf(item, item.firstKey() ?? null) : undefined) ??
    itemPlace(requisites, index)
  );
}

export function startOf(file: SourceFile): Place {
  return { file: file.path, line: 1 };
}

/** Empty if there is no file, or if it cannot be read as text. */
export function textOrNothing(file: SourceFile | undefined): string {
  try {
    return file?.text() ?? '';
  } catch (error) {
    if (error instanceof Fault && error.code !== 'overloaded') return '';
    throw error;
  }
}

/** A copy that may be placed and reworded anew. */
export function copyOfFault(fault: Fault): Fault {
  const needs = needsOf(fault).map(deepCopy);
  const members = needs.length > 0 ? { ...fault.members, needs } : fault.members;
  const copy: Fault = Object.create(Object.getPrototypeOf(fault));
  return Object.assign(copy, fault, { message: fault.message, chain: [...fault.chain], members });
}

const ENDING = ['limit', 'forbidden', 'bad_request'];

/** The faults of a compilation that goes on after the first. */
export class Faults {
  readonly all: Fault[] = [];
  /** How many were added, with the repeats. */
  added = 0;
  private readonly seen = new Set<string>();

  /** With `endsAtFirst`, each fault is thrown. That spares a plain run the rest, where a traced one will follow. */
  constructor(private readonly endsAtFirst = false) {}

  /** Rethrows what must end the request: a limit, a fault of the request itself, or a bug of ours. */
  add(error: unknown): void {
    if (!(error instanceof Fault) || this.endsAtFirst || ENDING.includes(error.code)) throw error;
    this.added++;
    for (const fault of error.errors.length > 0 ? error.errors : [error]) {
      const key = `${fault.place?.file}:${fault.place?.line}:${fault.message}`;
      // Equal messages can ask for different calls.
      if (this.seen.has(key) && fault.code !== 'needs_answer') continue;
      this.seen.add(key);
      this.all.push(fault);
    }
  }

  report(detail: Message, place: Place | undefined, finding?: FindingCode): void {
    this.add(new StateFault(detail, place, finding));
  }

  throwIfAny(): void {
    const fault = this.joined();
    if (fault) throw fault;
  }

  /** A fault like the first, with all of them in `errors` and every call that they need. */
  joined(): Fault | undefined {
    const [first] = this.all;
    if (!first) return undefined;
    const { place, suggestions, chain } = first;
    const needs = new Map(this.all.flatMap(needsOf).map((need) => [repr(need), need]));
    const members = needs.size > 0 ? { ...first.members, needs: [...needs.values()] } : first.members;
    const fault = new Fault(first.code, first.detail, { place, suggestions, members, errors: this.all });
    return Object.assign(fault, { chain });
  }
}

export function needsOf({ members }: Fault): Dict[] {
  return Array.isArray(members.needs) ? members.needs : [];
}
