/** Where a Jinja variable or a macro gets its value, through imports. */
import type { ReadFile } from '../../salt/analysis/reading/index.js';
import type { Binding } from '../../salt/analysis/reading/scopes.js';
import type { Span } from '../editor/question.js';
import type { Cursor } from './cursor.js';
import { holds, spanOf, startOfFile } from './model.js';

export interface Bound {
  readonly span: Span;
  /** Its name there, if it is a macro. */
  readonly macro?: string;
}

/** For a name, a name in `from ... import`, and an attribute of an imported file. */
export function boundAt({ read, node, question }: Cursor): Bound[] {
  const { scopes } = read.outline;
  if (node?.kind === 'Name') {
    const bindings = scopes.reads.get(node)?.bindings ?? [];
    // `import_yaml` binds its name twice.
    const loaded = bindings.filter(({ by }) => by.kind === 'Import' && by.via);
    return (loaded.length > 0 ? loaded : bindings).flatMap((binding) => follow(read, binding));
  }
  const module = node?.kind === 'Getattr' ? scopes.soleBinding(node.node)?.by : undefined;
  if (node?.kind === 'Getattr' && module?.kind === 'Import' && !module.via)
    return exported(read.targetOf(module), node.attr);
  for (const load of scopes.loads.keys()) {
    if (load.kind !== 'FromImport') continue;
    const named = load.names.find(({ at, alias, aliasAt }) =>
      holds(spanOf(read.place({ start: at, end: aliasAt + alias.length })), question.position),
    );
    if (named) return exported(read.targetOf(load), named.name);
  }
  return [];
}

function follow(read: ReadFile, { name, at, by, imported = name }: Binding): Bound[] {
  const target = by.kind === 'FromImport' || by.kind === 'Import' ? read.targetOf(by) : undefined;
  if (target && by.kind === 'Import')
    return [{ span: startOfFile({ root: target.root, file: target.file.path }) }];
  const there = exported(target, imported);
  const span = spanOf(read.place({ start: at, end: at + name.length }));
  return there.length > 0 ? there : [{ span, macro: by.kind === 'Macro' ? name : undefined }];
}

/** What a file has imported itself is not exported, so this ends. */
function exported(read: ReadFile | undefined, name: string): Bound[] {
  const bindings = read?.outline.scopes.exports().get(name) ?? [];
  const own = bindings.filter(({ by }) => by.kind !== 'FromImport' && by.kind !== 'Import');
  return own.flatMap((binding) => (read ? follow(read, binding) : []));
}
