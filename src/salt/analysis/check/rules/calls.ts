/** The functions and SLS files that an orchestration names. */

import { fnmatch } from '../../../../semantics/library/fnmatch.js';
import { str } from '../../../../semantics/operations/print.js';
import { Dict } from '../../../../semantics/values/dict.js';
import type { Value } from '../../../../semantics/values/object.js';
import { itemsOf, textOf } from '../../../../semantics/values/types.js';
import { isSlsElsewhere } from '../../../context/elsewhere.js';
import type { RenderContext } from '../../../context/render-context.js';
import { findSls, missingSls, slsNames } from '../../../files/sls.js';
import { type Arguments, bind, checkCall } from '../../../functions/call-check.js';
import type { Signature } from '../../../releases/signature.js';
import type { CallableKind } from '../../../releases/tables.js';
import { type Finding, findingFrom } from '../findings.js';
import type { Rule, State } from './run.js';

const APPLYING = new Set(['state.sls', 'state.apply', 'state.orch', 'state.orchestrate']);

/** `parse_kwarg`: a text among positional arguments that Salt takes for a keyword. */
const KEYWORD = /^([^\d\W][\w.-]*)=(?!=)/;

/** What `saltutil.runner` takes for itself. It hands every other argument on. */
const OF_SALTUTIL = ['arg', 'kwarg', 'jid'];

interface Call {
  readonly kind: CallableKind;
  readonly name: Value;
  readonly given?: Arguments;
  /** The argument that names the function. */
  readonly key?: string;
}

/** The functions that the states of `salt` and `loop` call. */
export const calledFunctions: Rule = (state, { context, known }) =>
  callsOf(context, state).flatMap(({ kind, name, given, key = 'name' }) => {
    if (state.isUnseen(name) || known.isReplaced(state.call)) return [];
    const binding = given && ((signature: Signature) => bind(withoutSaltenv(kind, signature), given));
    const misfit = checkCall(context, kind, str(name), binding);
    if (!misfit) return [];
    const spot = [misfit.keyword ?? '', 'kwarg'].find((one) => misfit.keyword && state.chunk.has(one));
    return state.errorIfRun(misfit.code, spot ?? key, misfit.detail);
  });

/** Salt itself gives `saltenv` to a runner or wheel function that takes it. */
function withoutSaltenv(kind: CallableKind, signature: Signature): Signature {
  if (kind === 'modules') return signature;
  return { ...signature, required: signature.required.filter((name) => name !== 'saltenv') };
}

function callsOf(context: RenderContext, state: State): Call[] {
  if (!/^(salt|loop)\./.test(state.call)) return [];
  const name = state.get('name');
  const [arg, kwarg] = [state.get('arg'), state.get('kwarg')];
  switch (state.call) {
    case 'salt.function': {
      const listed = state.text('arg')?.match(/\S+/g) ?? arg;
      // salt-ssh has functions of its own for some modules, with other arguments.
      return [
        { kind: 'modules', name, given: state.isSet('ssh') ? undefined : published(state, listed, kwarg) },
      ];
    }
    case 'salt.runner': {
      const own = state.ownKeys(context).filter((key) => !OF_SALTUTIL.includes(key));
      return [{ kind: 'runners', name, given: published(state, arg, kwarg, own) }];
    }
    case 'salt.wheel':
      return [{ kind: 'wheel', name, given: published(state, null, null, state.ownKeys(context)) }];
    case 'salt.parallel_runners':
      return parallelRunners(state);
    case 'loop.until':
    case 'loop.until_no_eval':
      return [{ kind: 'modules', name }];
    default:
      return [];
  }
}

function parallelRunners(state: State): Call[] {
  const runners = state.get('runners');
  return (runners instanceof Dict ? runners.entries() : []).flatMap(([id, written]): Call[] => {
    const parts = itemsOf(written) ?? [written ?? new Dict()];
    if (!parts.every((part) => part instanceof Dict)) return [];
    const config = parts.reduce((all, part) => all.update(part), new Dict());
    const given = published(state, null, config.get('kwarg') ?? null);
    return [{ kind: 'runners', name: config.get('name') ?? id, given, key: 'runners' }];
  });
}

/** As `load_args_and_kwargs` sorts the arguments of a job. `more` are further keywords. */
function published(
  state: State,
  arg: Value,
  kwarg: Value,
  more: readonly string[] = [],
): Arguments | undefined {
  const items = arg === null ? [] : itemsOf(arg);
  if (!items || !(kwarg === null || kwarg instanceof Dict)) return undefined;
  const keywords = [...more, ...(kwarg?.keys().map(str) ?? [])];
  let [positional, isOpen] = [0, false];
  for (const item of items) {
    const keyword = KEYWORD.exec(textOf(item) ?? '')?.[1];
    if (keyword !== undefined) keywords.push(keyword);
    else if (state.isUnseen(item) || (item instanceof Dict && item.has('__kwarg__'))) isOpen = true;
    else positional++;
  }
  const seen = keywords.filter((keyword) => !state.isUnseen(keyword));
  return { positional, keywords: seen, isOpen: isOpen || seen.length < keywords.length };
}

/** The SLS files that an orchestration applies. */
export const orchestrated: Rule = (state, { context }) => {
  const [key, given] = appliedBy(state) ?? [];
  if (key === undefined || state.isUnseen(state.get('saltenv'))) return [];
  return (itemsOf(given) ?? [given])
    .flatMap((item) => (typeof item === 'string' && !state.isUnseen(item) ? item.split(',') : []))
    .flatMap((sls) => missingFrom(context, state, key, sls.trim()));
};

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
