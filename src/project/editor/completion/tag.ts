/** The tag that the cursor is in. A whole tag is put in its place, and so the file's scopes can be asked about it. */
import type { Extent } from '../../../base/lines.js';
import { findAll } from '../../../jinja/compiler/walk.js';
import type { Expr } from '../../../jinja/syntax/nodes.js';
import { endOfTag } from '../../../jinja/syntax/recover.js';
import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import type { Draft } from './draft.js';

const HERE = '_here';

/** An expression, as it reads where the cursor's tag stands. */
export interface Placed {
  readonly read: ReadFile;
  readonly node: Expr;
  /** The offset of the tag. */
  readonly at: number;
}

export class Tag {
  constructor(
    readonly draft: Draft,
    readonly start: number,
    readonly cursor: number,
  ) {}

  /** Nothing if `code` is no expression. */
  place(code: string | Extent | undefined): Placed | undefined {
    if (code === undefined) return undefined;
    const { draft, start } = this;
    const { variable_start_string: opening, variable_end_string: closing } = draft.options;
    const written = typeof code === 'string' ? code : draft.text.slice(code.start, code.end);
    const end = Math.max(endOfTag(draft.text, start, draft.options), this.cursor);
    const read = draft.readWith(start, end, `${opening} [${written}] ${closing}`);
    const expressions = [...read.outline.scopes.expressions.keys()];
    const list = expressions.find((node) => node.start === start + opening.length + 1);
    return list?.kind === 'List' && list.items[0] ? { read, node: list.items[0], at: start } : undefined;
  }

  /** The file, and the names that it has bound by here, innermost first. */
  scope(): { read: ReadFile; names: string[] } | undefined {
    const here = this.place(HERE);
    if (here?.node.kind !== 'Name') return undefined;
    // These include the names that the same scopes bind further down, so each is then looked up.
    const all = here.read.outline.scopes.reads.get(here.node)?.visible() ?? [];
    const placed = this.place(`[${all.filter((name) => !name.includes('#')).join(', ')}]`);
    if (placed?.node.kind !== 'List') return undefined;
    const { scopes } = placed.read.outline;
    const names = findAll(placed.node.items, 'Name').filter((node) => !scopes.isGiven(node, node.name));
    return { read: placed.read, names: names.map(({ name }) => name) };
  }
}
