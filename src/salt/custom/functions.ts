/** The execution functions of the tree's `_modules`, and which of Salt's own they replace. */
import { type Message, say } from '../../base/message.js';
import { pairsOf } from '../../bridge/foreign.js';
import { type Builtin, builtin } from '../../semantics/values/builtin.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { Tuple } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { loadsAs, outlineOf } from '../files/custom-modules.js';
import { splitName } from '../releases/tables.js';
import type { Side } from './side.js';

/** See `TreePython.function`. Python is not asked about a function of Salt's that no file of the tree may define. */
export function functionOf(
  side: Side,
  context: RenderContext,
  name: string,
): Builtin<RenderContext> | Message | undefined {
  const modules = side.folders.modulesOf('modules');
  if (modules.length === 0) return undefined;
  const [module] = splitName(name);
  const { tables } = context.release;
  const named = modules.filter((file) => file.stem === module || loadsAs(file, module));
  if (named.length === 0 && tables.has('modules', name)) return undefined;
  const shipped = tables.modules.get(module);
  // Of two files with one name the loader sees only the tree's.
  const hiding = shipped && !shipped.virtual && named.find(({ stem }) => stem === module);
  const isSalts = !hiding && tables.has('modules', name);
  const found = side.find(
    context,
    'modules',
    name,
    !isSalts ? 'all' : shipped?.virtual ? 'similar name' : 'same name',
  );
  if (found === true) {
    return builtin('*args, **kwargs', (caller, args: Value[], kwargs: Dict) =>
      side.call(caller, { fun: name, args, kwargs }, 'call', [
        'modules',
        name,
        new Tuple(args),
        pairsOf(kwargs),
      ]),
    );
  }
  if (isSalts) return undefined;
  if (found !== false) return found;
  if (hiding && tables.has('modules', name))
    return say`is not in ${hiding.label}, which replaces Salt's whole module`;
  const seeming = named.find((file) => {
    const { open, functions } = outlineOf(file);
    return open || functions.has(splitName(name)[1]);
  });
  const lacking = seeming ?? (shipped ? undefined : named[0]);
  return lacking && say`is not among what ${lacking.label} gives this minion`;
}
