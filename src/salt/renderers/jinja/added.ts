/** The filters, tests and globals that the tree's own Python registers with `@jinja_filter` and its kin. */
import { type Builtin, builtin } from '../../../semantics/values/builtin.js';
import type { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import type { RenderContext } from '../../context/render-context.js';
import { HOW_TO_RUN_PYTHON } from '../../context/tree-python.js';
import { type BuiltinKind, builtinsOf } from '../../files/tree-additions.js';

/** `key` is a saltenv and a builtin, on two lines. Other saltenvs are not listed, since a gitfs may have hundreds. */
function registeringFile(context: RenderContext, key: string): string | undefined {
  const [saltenv, wanted] = key.split('\n');
  const trees = [saltenv, 'base'].flatMap((name) => context.tree(name) ?? []);
  return trees.map((tree) => builtinsOf(tree).get(wanted)).find(Boolean);
}

/** Nothing if the tree has none of that name. It is the call `jinja_KIND.NAME`, which an answer or the tree's Python serves. */
export function addedBuiltin(
  context: RenderContext,
  kind: BuiltinKind,
  name: string,
): Builtin<unknown> | undefined {
  const path = context.learn(registeringFile, `${context.saltenv}\n${kind} ${name}`);
  if (path === undefined) return undefined;
  return builtin('*args, **kwargs', (_, args: Value[], kwargs: Dict) => {
    const { python } = context.site;
    const fun = `jinja_${kind}.${name}`;
    return python && !context.answers.has(fun)
      ? python.builtin(context, { kind, name, path }, args, kwargs)
      : context.ask(fun, args, kwargs, python ? undefined : HOW_TO_RUN_PYTHON);
  });
}
