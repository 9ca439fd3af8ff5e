/** The keys, methods and exports of real values. */
import { Namespace } from '../../../jinja/globals.js';
import { Macro } from '../../../jinja/runtime/macro.js';
import { TemplateModule } from '../../../jinja/runtime/module.js';
import { leafText } from '../../../salt/data/masking/leaves.js';
import { MASKED } from '../../../salt/data/masking/marks.js';
import { traverse } from '../../../salt/data/traverse.js';
import { Faults } from '../../../salt/files/faults.js';
import { methodsOf } from '../../../semantics/operations/attributes.js';
import { repr } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { itemsOf, textOf } from '../../../semantics/values/types.js';
import type { Draft } from './draft.js';
import type { Candidate, Offer } from './item.js';
import { Secrecy } from './secrecy.js';
import { writtenPillar } from './written-pillar.js';

export type Store = 'pillar' | 'grains' | 'opts';

/** The values that something may have. */
export interface Found {
  /** For the chosen minion. */
  readonly own: readonly Value[];
  /** With the keys that any pillar file writes in place of its pillar. */
  readonly written?: readonly Value[];
}

const LONGEST_VALUE = 60;

/** Those that are text, less those that may give a secret away. */
export function keysOf(draft: Draft, { own, written = [] }: Found): Candidate[] {
  const secrecy = new Secrecy(draft);
  // A template spells these names out, so nothing can have computed them.
  const areNames = own.length > 0 && own.every((value) => value instanceof TemplateModule);
  const isShown = (label: string): boolean => areNames || (!/[\n\\]/.test(label) && secrecy.showsKey(label));
  const entries = entriesOf(own);
  const others = [...entriesOf(written).keys()].filter(
    (label) => !entries.has(label) && secrecy.isWritten(label),
  );
  return [...[...entries.keys()].filter(isShown), ...others].map((label) => {
    const value = entries.get(label);
    if (value === undefined) return { label, kind: 'key', detail: `not set for ${draft.session.id}` };
    return {
      label,
      kind: value instanceof Macro ? 'function' : 'key',
      detail: () => summaryOf(value, secrecy),
    };
  });
}

/** The first value of each key counts. */
function entriesOf(values: readonly Value[]): Map<string, Value> {
  const entries = new Map<string, Value>();
  for (const [key, value] of values.flatMap((one) => dictOf(one)?.entries() ?? [])) {
    const label = textOf(key);
    if (label !== undefined && !entries.has(label)) entries.set(label, value);
  }
  return entries;
}

function dictOf(value: Value): Dict | undefined {
  if (value instanceof TemplateModule) return value.exports();
  if (value instanceof Namespace) return value.attributes;
  return value instanceof Dict ? value : undefined;
}

/** What may follow a dot besides a key. */
export function attributesOf({ own, written = [] }: Found): Candidate[] {
  const first = own[0] ?? written.find((value) => value instanceof Dict && value.size > 0) ?? null;
  const methods = first === null ? undefined : methodsOf(first);
  return [...(methods ?? [])].map(([label, { signature }]) => ({
    label,
    kind: 'method',
    detail: `(${signature})`,
  }));
}

/** The minion's own data. A pillar file sees no pillar. */
export function storesOf({ session, root }: Draft, names: readonly Store[]): Found {
  session.compilePillar(new Faults());
  const seen = names.filter((name) => name !== 'pillar' || root === 'states');
  return {
    own: seen.map((name) => session[name]),
    written: seen.includes('pillar') ? [writtenPillar(session)] : [],
  };
}

/** The next step of a path such as `app:por`, which was typed from `start` on. */
export function stepsOf(draft: Draft, found: Found, typed: string, start: number): Offer {
  const cut = typed.lastIndexOf(':');
  const inner = (values: readonly Value[] = []): readonly Value[] =>
    cut < 0 ? values : values.map((value) => traverse(value, typed.slice(0, cut)) ?? null);
  const candidates = keysOf(draft, { own: inner(found.own), written: inner(found.written) }).filter(
    ({ label }) => !label.includes(':'),
  );
  return { start: start + cut + 1, candidates };
}

function summaryOf(value: Value, secrecy: Secrecy): string | undefined {
  if (value instanceof Macro) return `(${value.signature.arguments.join(', ')})`;
  if (value instanceof Dict) return counted(value.size, 'key');
  if (value === null || typeof value === 'boolean') return repr(value);
  const [items, text] = [itemsOf(value), leafText(value)];
  if (items) return counted(items.length, 'item');
  if (text === undefined || value instanceof TemplateModule) return undefined;
  if (!secrecy.showsValue(text)) return MASKED;
  const shown = repr(value);
  return shown.length > LONGEST_VALUE ? `${shown.slice(0, LONGEST_VALUE)}…` : shown;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
