import type { Place } from '../../base/fault.js';
import type { Finding } from '../../salt/analysis/check/findings.js';
import { runningOrder } from '../../salt/analysis/running-order.js';
import { unansweredCalls } from '../../salt/context/journal.js';
import { placeOf } from '../../salt/files/faults.js';
import { callsWithNoAnswer, type Inspected } from '../../salt/operations/check.js';
import type { Session } from '../../salt/session/session.js';
import { isInternal } from '../../salt/states/high.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import { someOf } from '../../service/wording.js';
import type { Parts } from './case.js';
import type { Mismatch } from './kinds/kind.js';
import { Shown } from './shown.js';
import { StateFile } from './state-files.js';

const NO_ARGUMENTS: readonly Value[] = ['state', 'fun', 'order', 'name_order'];
const MOST_NAMED_CALLS = 5;
const MOST_NAMED_GRAINS = 2;

/** What an expectation is judged on. */
export class Subject {
  /** Hides what a failure may not show. */
  readonly shown: Shown;
  /** The errors that some expectation has asked for, and which so fail no test. */
  readonly expected = new Set<Finding>();
  snapshot: Parts | undefined;
  /** An expectation on the states sets it to say why it cannot be judged. */
  skip: string | undefined;
  private positions: Map<Dict, number> | undefined;
  private advised: string | undefined;
  private written: StateFile[] | undefined;

  constructor(
    readonly session: Session,
    private readonly inspected?: Inspected,
  ) {
    this.shown = new Shown(session, session.maskLevel, inspected?.visits);
  }

  /** The check of the states: its findings, chunks and files. A kind that `isAlone` has none. */
  get run(): Inspected {
    if (!this.inspected) throw new Error('no state was rendered');
    return this.inspected;
  }

  get files(): readonly StateFile[] {
    this.written ??= [...this.run.files].flatMap(([chunk, all]) =>
      all.map((one) => new StateFile(this.session, chunk, one)),
    );
    return this.written;
  }

  /** The chunks in the order in which they run, each with its position. */
  get order(): ReadonlyMap<Dict, number> {
    this.positions ??= new Map(runningOrder(this.session, this.run.chunks).map((chunk, at) => [chunk, at]));
    return this.positions;
  }

  positionOf(chunk: Dict): number {
    return this.order.get(chunk) ?? Infinity;
  }

  /** With `name`, and without Salt's own bookkeeping. */
  argumentsOf(chunk: Dict): Dict {
    const args = new Dict();
    chunk.each((value, key) => {
      if (!isInternal(key) && !NO_ARGUMENTS.includes(key)) args.adopt(chunk, key, value);
    });
    // Of an `order`, the chunk has only the number that Salt makes of it. One with no place is Salt's own.
    const body = this.run.high.get(chunk.get('__id__') ?? null);
    const declared = body instanceof Dict ? (itemsOf(body.get(chunk.get('state') ?? null)) ?? []) : [];
    for (const arg of declared)
      if (arg instanceof Dict && placeOf(arg, 'order')) args.adopt(arg, 'order', arg.get('order') ?? null);
    return args;
  }

  /** The chunks that a requisite of `chunk` names. Salt has turned each `_in` form around, but for `listen_in`. */
  namedBy(chunk: Dict, keyword: string): Set<Dict> {
    return new Set(
      this.run.requisites.flatMap((requisite) => {
        if (requisite.chunk === chunk && requisite.keyword === keyword) return requisite.found;
        return requisite.keyword === `${keyword}_in` && requisite.found.includes(chunk)
          ? [requisite.chunk]
          : [];
      }),
    );
  }

  /** Whether the test accepts that a branch on an unknown value is not taken, and that an SLS is not seen. */
  get takesUnseen(): boolean {
    return this.session.request.onUnanswered === 'unknown';
  }

  /** Whether a branch on an unknown value may make the state another on the minion. */
  doubts(chunk: Dict): boolean {
    return !this.takesUnseen && this.run.isDoubtful(chunk);
  }

  doubtsFile({ chunk, deployed }: StateFile): boolean {
    return this.doubts(chunk) || (!this.takesUnseen && (deployed.followsBranch ?? false));
  }

  /** A branch on an unknown value, if possible one in `template` or in the file of `chunk`. */
  branch(chunk?: Dict, template?: string): Place | undefined {
    const places = this.session.journal.warnings.flatMap(
      ({ code, place }) => (code === 'unknown_branch' && place) || [],
    );
    const files = [template, placeOf(chunk, 'state')?.file];
    return places.find(({ file }) => files.includes(file)) ?? places.at(0);
  }

  /** Says that `what` may be otherwise on the minion. */
  doubt(what: string, place: Place | undefined): Mismatch {
    const detail = `${what} may depend on a branch that was not seen: ${this.advice}; or accept that with on_unanswered: unknown`;
    return { detail, place, isDoubt: true };
  }

  /** What to do about a value that is not known. */
  get advice(): string {
    if (this.advised !== undefined) return this.advised;
    const messages = callsWithNoAnswer(this.session);
    const calls = unansweredCalls(messages);
    // The others are about a grain or an option.
    const others = [...new Set(messages.filter(({ facts }) => !facts.function).map(String))];
    const parts = [
      ...(calls.length > 0 ? [`give answers for ${someOf(calls, MOST_NAMED_CALLS)}`] : []),
      ...others.slice(0, MOST_NAMED_GRAINS),
    ];
    this.advised = parts.join('; ') || 'an SLS has an error';
    return this.advised;
  }
}
