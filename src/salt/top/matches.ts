import type { Place } from '../../base/fault.js';
import { say } from '../../base/message.js';
import { isIterable, toList } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf } from '../../semantics/values/types.js';
import type { RenderContext } from '../context/render-context.js';
import { isKnownSaltenv, leftOutHint, stateEnvironments } from '../context/saltenvs.js';
import { itemPlace, placeOf, StateFault } from '../files/faults.js';
import { matchingSls } from '../files/globs.js';
import { findSls } from '../files/sls.js';
import { externalTops } from './external.js';
import { confirmTop, findTopFile, type Matches, renderTopFile } from './file.js';
import { mergeTops, type Top, type Tops } from './merge.js';

/** The states' top files, rendered and merged. Fails where Salt would log the error and go on with no top. */
export function loadTop(context: RenderContext): Top {
  const strategy = context.opts.get('top_file_merging_strategy') ?? 'merge';
  const defaultTop = context.opts.get('default_top');
  if (strategy === 'same' && !context.requestedSaltenv && defaultTop !== undefined && !truthy(defaultTop)) {
    throw new StateFault(say`the top_file_merging_strategy 'same' needs a default_top`);
  }
  const tops: Tops = new Map();
  for (const saltenv of topEnvironments(context)) {
    const file = findTopFile(context, context.tree(saltenv));
    tops.set(saltenv, [file ? renderTopFile(context, saltenv, file) : new Dict()]);
  }
  for (const [saltenv, files] of tops) files.push(...includedTops(context, saltenv, files[0]));
  return mergeTops(tops, strategy, str(defaultTop ?? 'base'));
}

function topEnvironments(context: RenderContext): string[] {
  if (context.requestedSaltenv) {
    context.requireTree(context.requestedSaltenv);
    return [context.requestedSaltenv];
  }
  const only = context.opts.get('state_top_saltenv') ?? null;
  return truthy(only) ? [str(only)] : stateEnvironments(context);
}

/** Salt follows one level of includes, and passes over those that name no file. */
function includedTops(context: RenderContext, saltenv: string, top: Dict): Dict[] {
  const patterns = top.get('include');
  const tree = context.tree(saltenv);
  if (patterns === undefined || !tree) return [];
  if (!isIterable(patterns)) throw new StateFault(say`include must be a list`, placeOf(top, 'include'));
  top.delete('include');
  const names = new Set(toList(patterns).flatMap((pattern) => matchingSls(tree, str(pattern))));
  return [...names].flatMap((name) => {
    const file = findSls(tree, name);
    return file ? [renderTopFile(context, saltenv, file)] : [];
  });
}

/** What `top` gives this minion, as `top_matches` does. It uses up the entries that are mappings. */
export function topMatches(context: RenderContext, top: Top): Matches {
  const matches: Matches = new Map();
  for (const [saltenv, targets] of top) {
    if (!context.requestedSaltenv || saltenv === context.requestedSaltenv) {
      addMatches(context, matches, saltenv, targets);
    }
  }
  externalTops(context).each((names, saltenv) => addExternal(context, matches, str(saltenv), names));
  return matches;
}

/** What the `master_tops` give follows the top file's names, or leads under `master_tops_first`. */
function addExternal(context: RenderContext, matches: Matches, saltenv: string, names: Value): void {
  const own = matches.get(saltenv) ?? [];
  const external = toList(names).map((name) => ({ sls: str(name) }));
  const [first, second] = truthy(context.opts.get('master_tops_first') ?? false)
    ? [external, own]
    : [own, external];
  matches.set(saltenv, [...first, ...second.filter(({ sls }) => !first.some((known) => known.sls === sls))]);
}

function addMatches(context: RenderContext, matches: Matches, saltenv: string, targets: Dict): void {
  const want = (env: string, sls: Value, place: Place | undefined): void => {
    if (typeof sls !== 'string') throw new StateFault(say`an SLS name in a top file must be a string`, place);
    if (!matches.get(env)?.push({ sls, place })) matches.set(env, [{ sls, place }]);
  };
  targets.each((given, target) => {
    const targetPlace = placeOf(targets, target);
    const entries =
      typeof given === 'string' ? [given] : given instanceof Dict ? given.keys() : itemsOf(given);
    if (!entries)
      throw new StateFault(say`the target '${str(target)}' needs a list of SLS names`, targetPlace);
    if (!confirmTop(context, target, entries, targetPlace)) return;
    if (!matches.has(saltenv)) matches.set(saltenv, []);
    for (const [index, entry] of entries.entries()) {
      const place = itemPlace(entries, index) ?? targetPlace;
      if (!(entry instanceof Dict)) {
        want(saltenv, entry, place);
        continue;
      }
      const subfilter = entry.get('subfilter');
      entry.delete('subfilter');
      if (subfilter instanceof Dict) addMatches(context, matches, saltenv, subfilter);
      const [env, sls] = entry.entries().at(-1) ?? [];
      if (env === undefined || sls === undefined) {
        throw new StateFault(
          say`Salt fails on an entry that is empty, or that holds only a subfilter`,
          place,
        );
      }
      entry.delete(env);
      if (typeof env !== 'string') continue;
      const hint = leftOutHint(context, env);
      if (hint) context.warn('env_order', say`Salt passes over this entry${hint}`, place);
      else if (isKnownSaltenv(context, env)) want(env, sls, place);
    }
  });
}
