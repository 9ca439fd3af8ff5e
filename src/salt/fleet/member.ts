import { Fault } from '../../base/fault.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Bytes, Float, isComputed, itemsOf, textOf, type Unknown } from '../../semantics/values/types.js';
import type { Mode, RenderContext } from '../context/render-context.js';
import { Faults } from '../files/faults.js';
import type { ListedMinion } from '../files/inventory.js';
import { type Allowed, allowedBy, clashOf, type Definition, definitionOf } from '../pillar/mine-functions.js';

/** Runs `work` in a fresh session of one minion. */
export type Visit = <T>(mode: Mode, work: (context: RenderContext) => T) => T;

/** One entry of a minion's mine. */
export interface Entry {
  /** Absent: it may exist, and we cannot tell what it holds. */
  readonly value?: Value;
  /** Whether it may hold values of the pillar. */
  readonly secret?: boolean;
  /** Who may read it. */
  readonly allowed?: Allowed;
}

const UNKNOWN: Entry = {};

/** What one minion would send to the mine, as `mine.update` works it out, or else what the inventory recorded. */
export class MinionMine {
  /** Whether it rests on made-up grains. */
  madeUp = false;
  /** Whether it would be the same if it were worked out again. */
  repeatable = true;
  private readonly worked = new Map<Value, Entry | undefined>();
  /** Whether `worked` has every name of its `mine_functions`. */
  private complete = false;

  constructor(
    private readonly minion: ListedMinion,
    visit: Visit,
  ) {
    try {
      visit('plain', (context) => this.update(context, context.pillar));
    } catch (error) {
      if (!isFailure(error)) throw error;
      // A traced session goes on past what it cannot see.
      visit('traced', (context) => {
        context.compilePillar(new Faults());
        this.update(context, context.pillar);
      });
    }
  }

  /** Whether the inventory says what the real minion's mine holds. */
  get isRecorded(): boolean {
    return this.minion.entry.has('mine');
  }

  /** Nothing if the mine has no such entry. */
  entry(name: Value): Entry | undefined {
    const { entry } = this.minion;
    const recorded = inside(entry, 'mine', name);
    const configured = inside(entry, 'mine_config', name);
    // The minion's config file wins over its pillar, and only the inventory knows what that file said.
    if (configured instanceof Dict) return { value: recorded, allowed: allowedBy(configured) };
    if (this.worked.has(name)) {
      const worked = this.worked.get(name);
      return worked && worked.value === undefined ? { ...worked, value: recorded } : worked;
    }
    if (itemsOf(inside(entry, 'withheld', 'mine'))?.includes(name)) return UNKNOWN;
    if (recorded !== undefined) return { value: recorded };
    return this.complete || this.isRecorded ? undefined : UNKNOWN;
  }

  private update(context: RenderContext, pillar: Dict): void {
    const { journal } = context;
    const given = context.call('config.merge', ['mine_functions', new Dict()]);
    const definitions = given instanceof Dict ? given : new Dict();
    this.complete = !pillar.unseen && !definitions.unseen && (given instanceof Dict || given === null);
    for (const [name, written] of definitions.entries()) {
      const definition = definitionOf(name, written);
      const sent = asSent([written], journal.unknown, true);
      if (sent !== undefined) this.worked.set(name, run(context, definition));
      else if (isComputed(name, journal.unknown)) this.complete = false;
      else if (definition.allowed) this.worked.set(name, { allowed: definition.allowed });
      else if (written instanceof Dict || Array.isArray(written)) this.worked.set(name, UNKNOWN);
      else this.complete = false;
    }
    this.madeUp = journal.warnings.some(({ code }) => code === 'stand_in');
    this.repeatable = journal.repeatable;
  }
}

/** Whether `error` is the tree's or the minion's fault, and so would come again. */
export function isFailure(error: unknown): error is Fault {
  return error instanceof Fault && error.code !== 'limit' && error.code !== 'overloaded';
}

function inside(entry: Dict, field: string, key: Value): Value | undefined {
  const dict = entry.get(field);
  return dict instanceof Dict ? dict.get(key) : undefined;
}

/** Nothing if the function fails, since the minion then leaves the entry out. */
function run(context: RenderContext, definition: Definition): Entry | undefined {
  const { fun, args, kwargs, allowed } = definition;
  const { journal, release } = context;
  if (clashOf(context, definition)) return undefined;
  const secret = !/^(grains|network)\./.test(fun);
  // The minion would see the mine as it was before, which depends on when it last ran.
  if (fun.startsWith('mine.')) return { allowed };
  try {
    // No template is running, so Salt has not lifted its mask.
    const value = journal.masking(release.masksPillar, () => context.call(fun, args, kwargs));
    return { value: asSent(value, journal.unknown), allowed, secret };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return error.exception && error.code === 'runtime' ? undefined : { allowed };
  }
}

/** A copy as msgpack would carry it. Nothing if a part is unknown or no data. */
function asSent(value: Value, unknown: Unknown | undefined, mayLackKeys = false): Value | undefined {
  if (isComputed(value, unknown)) return undefined;
  if (typeof value !== 'object' || value === null || value instanceof Float || value instanceof Bytes)
    return value;
  const all = (items: readonly Value[] | undefined): Value[] | undefined => {
    const sent = items?.map((item) => asSent(item, unknown, mayLackKeys));
    return sent?.every((item) => item !== undefined) ? sent : undefined;
  };
  if (!(value instanceof Dict)) return textOf(value) ?? all(itemsOf(value));
  const [keys, values] = [all(value.keys()), all(value.values())];
  if (!keys || !values || (value.unseen && !mayLackKeys)) return undefined;
  return Dict.from(value.keys().map((key, index) => [key, values[index]]));
}
