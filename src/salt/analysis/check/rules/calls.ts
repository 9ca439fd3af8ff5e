/** Execution functions and SLS files that templates and states name. */

import { didYouMean, fact, say } from '../../../../base/message.js';
import { fnmatch } from '../../../../semantics/library/fnmatch.js';
import type { Value } from '../../../../semantics/values/object.js';
import { itemsOf } from '../../../../semantics/values/types.js';
import { isSlsElsewhere } from '../../../context/elsewhere.js';
import type { RenderContext } from '../../../context/render-context.js';
import { findSls, missingSls, slsNames } from '../../../files/sls.js';
import { knownFunctions } from '../../../functions/known.js';
import { type Finding, findingFrom } from '../findings.js';
import type { Rule, State } from './run.js';

const APPLYING = new Set(['state.sls', 'state.apply', 'state.orch', 'state.orchestrate']);

/** The functions that `module.run` and `salt.function` call. */
export const calledFunctions: Rule = ({ context, states }) =>
  states.flatMap((state) =>
    calleesOf(state, context.release.tables.keywords).flatMap(([key, name]) => {
      const known = knownFunctions(context);
      if (
        context.answers.has(name) ||
        context.functions.some((provider) => provider.find(name)) ||
        known.has(name)
      )
        return [];
      const { reason, suggestions } = known.absence(name);
      return state.errorIfRun(
        'unknown_function',
        key,
        say`the function ${fact('callee', name)} ${reason}${didYouMean(suggestions)}`,
      );
    }),
  );

/** Each with the argument that names it. */
function calleesOf(state: State, keywords: readonly string[]): [key: string, name: string][] {
  const isModule = ['module.run', 'module.wait', 'module.watch'].includes(state.call);
  const keys = isModule ? state.keys().filter((key) => key !== 'name' && !keywords.includes(key)) : [];
  // One argument without a dot makes it the old style, in which `name` is the function.
  if (keys.length > 0 && keys.every((key) => key.includes('.') || state.isUnseen(key)))
    return keys.filter((key) => !state.isUnseen(key)).map((key) => [key, key.split(':')[0]]);
  const name = isModule || state.call === 'salt.function' ? state.text('name') : undefined;
  return name !== undefined && /^\w+\.\w+$/.test(name) ? [['name', name]] : [];
}

/** The SLS files that an orchestration applies. */
export const orchestrated: Rule = ({ context, states }) =>
  states.flatMap((state) => {
    const [key, given] = appliedBy(state) ?? [];
    if (key === undefined || state.isUnseen(state.get('saltenv'))) return [];
    return (itemsOf(given) ?? [given])
      .flatMap((item) => (typeof item === 'string' && !state.isUnseen(item) ? item.split(',') : []))
      .flatMap((sls) => missingFrom(context, state, key, sls.trim()));
  });

function appliedBy(state: State): [key: string, given: Value] | undefined {
  if (state.call === 'salt.state') {
    return state.isSet('highstate') || state.isSet('top') ? undefined : ['sls', state.get('sls')];
  }
  if (!APPLYING.has(state.text('name') ?? '')) return undefined;
  if (state.call === 'salt.runner' || state.call === 'module.run') return ['mods', state.get('mods')];
  const [first = null] = itemsOf(state.get('arg')) ?? [];
  return state.call === 'salt.function' && !String(first).includes('=') ? ['arg', first] : undefined;
}

/** Without a `saltenv`, each target takes its own, so any will do. */
function missingFrom(context: RenderContext, state: State, key: string, sls: string): Finding[] {
  const named = state.call === 'salt.state' ? state.text('saltenv') : undefined;
  const trees = (named ? [named] : context.saltenvs()).flatMap((saltenv) => context.tree(saltenv) ?? []);
  // A saltenv that we don't serve may be one that the master has.
  if (sls === '' || trees.length === 0) return [];
  if (trees.some((tree) => findSls(tree, sls) || slsNames(tree).some((name) => fnmatch(name, sls))))
    return [];
  if (trees.some((tree) => isSlsElsewhere(context, tree, sls))) return [];
  const saltenv = named ?? context.saltenvs()[0];
  return [
    state.errorIfRun(
      'missing_sls',
      { value: key },
      findingFrom(missingSls(trees[0], { sls, saltenv })).detail,
    ),
  ];
}
