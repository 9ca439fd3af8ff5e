/** What a rule gets to see: a state, and the compiled run around it. */

import type { FindingCode } from '../../../../base/codes.js';
import type { Fault, Place } from '../../../../base/fault.js';
import { type Message, say, term } from '../../../../base/message.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import type { Dict } from '../../../../semantics/values/dict.js';
import type { Value } from '../../../../semantics/values/object.js';
import { isComputed, textOf, type Unknown } from '../../../../semantics/values/types.js';
import { textWithNames } from '../../../context/placeholders.js';
import type { RenderContext } from '../../../context/render-context.js';
import type { Render } from '../../../context/renderer.js';
import { placeOf, valuePlaceOf } from '../../../files/faults.js';
import { type KnownModules, knownStates } from '../../../functions/known.js';
import { callOf, type ManagedFile } from '../../../states/managed.js';
import { isSlot } from '../../../states/slots.js';
import { labelOf } from '../../../states/sources.js';
import type { Finding } from '../findings.js';

/** A file that a state writes. A template has its `draft` if it rendered. */
export interface Deployed {
  readonly file: ManagedFile;
  /** The path of its source, if that is rendered. */
  readonly template?: string;
  readonly draft?: string;
  /** Why it did not render. */
  readonly fault?: Fault;
  /** Absent if it did not get as far as its engine. */
  readonly render?: Render;
  /** Whether the template took a branch on an unknown value, so that the minion may get another text. */
  readonly followsBranch?: boolean;
}

/** Nothing if it is binary, or a template that did not render. Ask for it only if it counts, since it may differ for each host. */
export function textOfDeployed(context: RenderContext, { file, draft }: Deployed): string | undefined {
  return file.templated ? draft && textWithNames(context, draft) : file.contents();
}

export interface Run {
  readonly context: RenderContext;
  /** The minion's state modules. */
  readonly known: KnownModules;
  readonly files: ReadonlyMap<Dict, readonly Deployed[]>;
}

export type Rule = (state: State, run: Run) => readonly Finding[];

/** A rule that compares states with one another. */
export interface RuleAcrossStates {
  /** The states that it must be given. It may read only their names and which arguments they have, since its answer is kept for a stencil. */
  concerns(states: readonly State[], context: RenderContext): readonly State[];
  judge(states: readonly State[], run: Run): Finding[];
}

export function runOf(context: RenderContext, files: Run['files']): Run {
  return { context, known: knownStates(context), files };
}

/** What a finding points at: an argument's key, or its value. */
export type Spot = string | { readonly value: string };

const GUARDS = ['onlyif', 'unless', 'creates'];
const GUARD_OPTIONS = 'cwd root env prepend_path timeout success_retcodes shell'.split(' ');

/** One low chunk. */
export class State {
  /** Such as `file.managed`. */
  readonly call: string;
  private written: readonly string[] | undefined = undefined;

  /** `isDoubtful`: its arguments may be others on the minion, since we could not see all that sets them. */
  constructor(
    readonly chunk: Dict,
    readonly isDoubtful: boolean,
    private readonly unknown: Unknown | undefined,
  ) {
    this.call = callOf(chunk);
  }

  /** An argument as the function gets it, with None for one that is not given. */
  get(key: string): Value {
    return this.chunk.get(key) ?? null;
  }

  /** Whether an argument is true, as `if argument:` asks. */
  isSet(key: string): boolean {
    return truthy(this.get(key));
  }

  /** Whether only the minion knows a value: it is computed, or a slot that Salt fills in just before the call. */
  isUnseen(value: Value | undefined): boolean {
    return this.isComputed(value) || isSlot(value);
  }

  isComputed(value: Value | undefined): boolean {
    return isComputed(value, this.unknown);
  }

  /** An argument that is a text, and that we know. */
  text(key: string): string | undefined {
    return this.isUnseen(this.get(key)) ? undefined : textOf(this.get(key));
  }

  /** The names of its arguments, without those that the compiler adds. */
  keys(): readonly string[] {
    this.written ??= this.chunk
      .keys()
      .filter((key): key is string => typeof key === 'string' && !key.startsWith('__'));
    return this.written;
  }

  /** The arguments that its function gets beside `name`, without those that the state system takes. */
  ownKeys({ release }: RenderContext): string[] {
    const { keywords } = release.tables;
    return this.keys().filter((key) => key !== 'name' && !keywords.includes(key));
  }

  /** Whether `onlyif` or `unless` runs its commands with this argument. */
  isForGuard(key: string): boolean {
    return this.guard !== undefined && GUARD_OPTIONS.includes(key);
  }

  /** The condition on the minion by which Salt may skip it. */
  get guard(): string | undefined {
    return GUARDS.find((key) => this.chunk.has(key));
  }

  /** Where an argument was written. A `name` that is not written is the ID. */
  placeOf(spot: Spot): Place | undefined {
    const { chunk } = this;
    const key = typeof spot === 'string' ? spot : spot.value;
    return (
      (typeof spot === 'string' ? placeOf(chunk, key) : valuePlaceOf(chunk, key)) ??
      placeOf(chunk, key === 'name' ? '__id__' : 'state') ??
      placeOf(chunk, 'state')
    );
  }

  warning(code: FindingCode, spot: Spot, detail: Message): Finding {
    return {
      code,
      severity: 'warning',
      detail: say`${labelOf(this.chunk)}: ${detail}`,
      place: this.placeOf(spot),
    };
  }

  error(code: FindingCode, spot: Spot, detail: Message): Finding {
    return { ...this.warning(code, spot, detail), severity: 'error' };
  }

  /** An error about what the arguments hold or lack, unless the minion may see others. */
  errorIfSeen(code: FindingCode, spot: Spot, detail: Message): Finding {
    return this.isDoubtful
      ? this.warning(code, spot, say`${detail} (what was not seen may change that)`)
      : this.error(code, spot, detail);
  }

  /** An error that the state's own function raises, and so only if Salt gets as far as calling it. */
  errorIfRun(code: FindingCode, spot: Spot, detail: Message, guard = this.guard): Finding {
    return guard
      ? this.warning(code, spot, say`${detail} (unless its ${term(guard)} skips it)`)
      : this.errorIfSeen(code, spot, detail);
  }
}
