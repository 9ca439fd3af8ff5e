/** Work that cores.ts can hand to helper.ts, and how it crosses between them. */

import type { Recipe, Workspace } from '../project/workspace.js';
import { withoutTags, withTags } from '../semantics/json/index.js';
import { Dict } from '../semantics/values/dict.js';
import { type Packed, pack, unpack } from '../service/pack.js';

/** helper.ts lists each. An item or a result is a Dict, or else survives a structured clone, as `Shared` does. */
export interface Job<Shared, Item, Result> {
  /** Names it, also in the progress bar. */
  readonly label: string;
  /** It must depend on nothing but its arguments. */
  run(workspaces: readonly Workspace[], shared: Shared, item: Item): Result;
}

export type Wire = { readonly dict: Packed } | { readonly plain: unknown };

/** A helper's first message, and each later one. It answers each with a list of results. */
export type Order =
  | { readonly job: string; readonly recipes: readonly Recipe[]; readonly shared: unknown }
  | { readonly items: readonly Wire[] };

export function toWire(value: unknown): Wire {
  return value instanceof Dict ? { dict: pack(withTags(value)) } : { plain: value };
}

export function fromWire(wire: Wire): unknown {
  return 'dict' in wire ? withoutTags(unpack(wire.dict)) : wire.plain;
}
