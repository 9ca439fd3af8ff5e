import { say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { compileRegex } from '../../semantics/regex/index.js';
import { builtin, invoke } from '../../semantics/values/builtin.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import type { FunctionProvider, RenderContext } from '../context/render-context.js';
import { CANNOT_TELL, orAsk } from '../functions/or-ask.js';
import type { Finds, MineReader } from './mine.js';

/** So that a minion cannot guess at another's pillar, the master takes these patterns as plain text. */
const EXACT_TYPES = new Map([
  ['pillar', 'pillar_exact'],
  ['compound', 'compound_pillar_exact'],
]);

const BY_ID = ['glob', 'pcre', 'list'];

/** The functions that read other minions. `mineOf` is asked only if the caller may read an inventory. */
export function mineFunctions(mineOf: (context: RenderContext) => MineReader): FunctionProvider {
  /** The master's `_mine_get`. With no `asker` it is the master itself, which no `allow_tgt` can match. */
  function get(context: RenderContext, target: Value, fun: Value, type: Value, hasAsker = false): Value {
    const { snapshot, mayReadPillar } = context.site;
    const master = masterOptsOf(context);
    const hasCache = truthy(master.get('minion_data_cache') ?? true);
    if (!hasCache && !truthy(master.get('enforce_mine_cache') ?? false)) return new Dict();
    if (!snapshot.inventory || !mayReadPillar) return CANNOT_TELL;
    // Its rules would be held against the master's own id.
    if (!hasAsker && master.has('mine_get')) return CANNOT_TELL;
    const text = textOf(fun);
    const asked = text === undefined ? (itemsOf(fun) ?? []) : [...new Set(text.split(','))];
    const names = asked.filter((name) => mayAsk(context, name));
    const query = {
      target: deepCopy(target),
      type: EXACT_TYPES.get(str(type).toLowerCase()) ?? str(type),
      names,
    };
    const finds = names.length > 0 ? mineOf(context).read(query) : { found: [] };
    // With no cache, whom the other targets mean is an accident that differs by release.
    if (!hasCache && (!BY_ID.includes(query.type) || finds.found?.some(({ readers }) => readers)))
      return CANNOT_TELL;
    // The id is read only where it counts, so that most renders serve every minion.
    const found = finds.found?.filter(({ readers }) => !readers || (hasAsker && readers.has(context.id)));
    if (!found?.every(({ value }) => value !== undefined)) return CANNOT_TELL;
    report(context, finds, snapshot.inventory().silent.length);
    const result = new Dict();
    const byName = text === undefined || asked.length > 1;
    for (const { id, name, value } of found) {
      if (byName && !result.has(name)) result.set(name, new Dict());
      (byName ? (result.get(name) as Dict) : result).set(id, deepCopy(value as Value));
    }
    if (found.some(({ secret }) => secret))
      context.secret(found.map((one) => (one.secret && one.value) ?? null));
    return result;
  }

  const runner = builtin<RenderContext>('tgt, fun, tgt_type?', (context, target, fun, type = 'glob') =>
    get(context, target, fun, type),
  );

  const functions = orAsk({
    // mine.get('web*', 'network.ip_addrs') -> {'web1': ['10.0.0.5']}
    'mine.get': builtin(
      'tgt, fun, tgt_type?, exclude_minion?',
      (context: RenderContext, target, fun, type = 'glob', exclude = false) => {
        // With no master, and in the pillar, it reads a file on that machine.
        if (context.opts.get('file_client') === 'local') return CANNOT_TELL;
        const result = get(context, target, fun, type, true);
        if (truthy(exclude) && result instanceof Dict) result.delete(context.id);
        return result;
      },
    ),
    // saltutil.runner('mine.get', tgt='web*', fun='network.ip_addrs') -> the same, in the pillar
    'saltutil.runner': builtin(
      'name, arg?, kwarg?, full_return?, saltenv?, jid?, **kwargs',
      (
        context: RenderContext,
        name,
        args = null,
        more = null,
        whole = false,
        _saltenv,
        _jid,
        kwargs: Dict,
      ) => {
        // On a minion, the runner would read that machine's own cache.
        if (name !== 'mine.get' || truthy(whole) || !context.secretFiles) return CANNOT_TELL;
        const positional = args === null ? [] : itemsOf(args);
        // Salt reads such arguments as its command line would.
        const isParsed = (arg: Value): boolean => arg instanceof Dict || /^\w+=/.test(textOf(arg) ?? '');
        if (!positional || positional.some(isParsed) || !(more === null || more instanceof Dict))
          return CANNOT_TELL;
        return invoke('mine.get', runner, context, positional, (more?.copy() ?? new Dict()).update(kwargs));
      },
    ),
  });
  return { pure: true, find: (name) => (Object.hasOwn(functions, name) ? functions[name] : undefined) };
}

function masterOptsOf({ site }: RenderContext): Dict {
  return site.masterOpts ?? site.opts;
}

/** The master's `mine_get` maps patterns of ids to patterns of the names that they may ask for. */
function mayAsk(context: RenderContext, name: Value): boolean {
  const rules = masterOptsOf(context).get('mine_get');
  const fits = (pattern: Value, text: string): boolean => compileRegex(str(pattern)).match(text) !== null;
  return (
    !(rules instanceof Dict) ||
    rules
      .entries()
      .some(([ids, names]) => fits(ids, context.id) && itemsOf(names)?.some((one) => fits(one, str(name))))
  );
}

function report(context: RenderContext, { madeUp, impure, mayBeInConfig }: Finds, silent: number): void {
  if (impure) context.effect();
  if (madeUp) context.warn('stand_in', say`this part of the mine rests on grains that are made up`);
  if (silent > 0)
    context.warn(
      'inventory_gap',
      say`the mine lacks the minions that did not return when the inventory was made`,
    );
  if (mayBeInConfig) {
    const detail = say`no pillar of these minions has a working entry for this in mine_functions; if their config has one, use saltern.describe`;
    context.warn('inventory_gap', detail);
  }
}
