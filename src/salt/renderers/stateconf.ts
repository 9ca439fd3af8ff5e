/** The `stateconf` renderer in its usual form, `#!stateconf [-G] [yaml . jinja]`. */

import { Fault, unsupported } from '../../base/fault.js';
import { type Message, say, term } from '../../base/message.js';
import { dirname } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job } from '../context/renderer.js';
import { Data, type Renderer } from '../context/renderer.js';
import { inlineFile } from '../files/overlay.js';
import { headOf, requireStream, textInput } from './stage.js';

const END_OF_CONFIG = /#\s*-+\s*end of state config\s*-+/;
const GOAL = '.goal';
const OPTIONS = ['end_marker', 'start_state', 'goal_state', 'state_func'].map((name) => `stateconf_${name}`);
const REQUISITE = /^(require|watch|use|listen|onchanges|onfail)(_in)?$/;
const JOINED_REQUISITES = ['require', 'watch', 'listen', 'onchanges', 'onfail'];

/** The arguments of each `stateconf.set`, by state ID. As in Salt, they carry over from one SLS to the next. */
interface Configs {
  readonly declared: Dict;
  readonly extended: Dict;
}

const newConfigs = (): Configs => ({ declared: new Dict(), extended: new Dict() });

export const stateconf: Renderer = {
  name: 'stateconf',
  takes: ['input'],
  run(input, job, context, argline) {
    requireStream(textInput(input, job, 'stateconf'), job, 'stateconf');
    try {
      return new Data(renderStateconf(context, job, argline));
    } catch (error) {
      if (error instanceof Fault) error.place ??= headOf(job);
      throw error;
    }
  },
};

function renderStateconf(context: RenderContext, job: Job, argline: string): Dict {
  const form = /^(-G\s*)?(yaml\s+\.\s+jinja)?$/.exec(argline);
  if (!form)
    throw unsupported(say`the renderer 'stateconf' is supported only as 'stateconf [-G] [yaml . jinja]'`);
  const option = OPTIONS.find((name) => context.opts.has(name));
  if (option)
    throw unsupported(say`the renderer 'stateconf' is not supported with the option ${term(option)}`);
  const sls = str(job.variables.get('sls') ?? '');
  const configs = context.once(newConfigs);
  const process = (text: string, more: Dict, withGoal: boolean): Dict => {
    const variables = job.variables.copy();
    variables.set('sls_dir', (sls.includes('.') ? dirname(sls.replaceAll('.', '/')) : sls) || '.');
    more.each((value, name) => variables.set(str(name), value));
    const high = mapping(
      context.render({ ...job, variables, file: inlineFile(job.file.path, text) }, 'jinja|yaml').data,
    );
    normalize(high, sls, job.saltenv);
    if (withGoal) addGoal(high);
    rename(high, sls);
    collectConfigs(high, configs, false);
    return high;
  };

  const text = job.file.text();
  const end = text.search(END_OF_CONFIG);
  if (end >= 0) process(text.slice(0, end), new Dict(), false);
  const local = (id: string): string => (id.startsWith(`${sls}::`) ? id.slice(sls.length + 2) : id);
  const declared = Dict.from(configs.declared.entries().map(([id, config]) => [local(str(id)), config]));
  return process(text, declared, form[1] === undefined);
}

function malformed(what: Message): Fault {
  return new Fault('state', say`the stateconf renderer ${what}`);
}

function mapping(value: Value | undefined): Dict {
  if (value instanceof Dict) return value;
  throw malformed(say`needs each state ID to hold a mapping`);
}

function list(value: Value | undefined): Value[] {
  if (Array.isArray(value)) return value;
  throw malformed(say`needs arguments, requisites and includes to be lists`);
}

/** The `name: value` items of a list. */
function pairs(items: Value | undefined): { item: Dict; name: string; value: Value }[] {
  return list(items).flatMap((item) => {
    const [first] = item instanceof Dict ? item.entries() : [];
    return first ? [{ item: item as Dict, name: str(first[0]), value: first[1] }] : [];
  });
}

function declarations(high: Dict): { id: string; state: string; args: Value }[] {
  return high.entries().flatMap(([id, body]) =>
    /^(__|(include|exclude|extend)$)/.test(str(id))
      ? []
      : mapping(body)
          .entries()
          .map(([state, args]) => ({ id: str(id), state: str(state), args }))
          .filter(({ state }) => !state.startsWith('__')),
  );
}

function absoluteSls(relative: string, sls: string): string {
  const name = relative.replace(/^\.+/, '');
  const levels = relative.length - name.length;
  const parts = sls.split('.');
  if (levels > parts.length) throw malformed(say`cannot resolve '${relative}', which leads above the top`);
  return [...parts.slice(0, -levels), name].join('.');
}

function absoluteId(id: string, sls: string): string {
  return id.includes('::') ? absoluteSls(id, sls) : absoluteSls(id, `${sls}.`).replace(/\.(?!.*\.)/s, '::');
}

function normalize(high: Dict, sls: string, saltenv: string): void {
  for (const [id, body] of high.entries()) {
    if (typeof body === 'string') high.adopt(high, id, Dict.from([[body, []]]));
  }
  const includes = list(high.get('include') ?? []);
  for (const [i, include] of includes.entries()) {
    // Salt takes the entry out of an `env: name` include, and puts it back only for a relative name.
    const [env, name] = include instanceof Dict ? (include.entries().at(-1) ?? []) : [saltenv, include];
    if (include instanceof Dict) include.delete(env ?? null);
    if (str(name ?? '').startsWith('.'))
      includes[i] = Dict.from([[env ?? null, absoluteSls(str(name ?? ''), sls)]]);
  }
  for (const { item, name, value } of pairs(high.get('exclude') ?? [])) {
    if (name === 'sls' && str(value).startsWith('.')) item.set(name, absoluteSls(str(value), sls));
  }
}

function addGoal(high: Dict): void {
  if (high.has(GOAL)) throw malformed(say`makes the state '${GOAL}' itself`);
  const all = declarations(high).filter(({ id }) => !mapping(high.get(id)).has('__sls__'));
  const require = all.map(({ id, state }) => Dict.from([[state.split('.')[0], id]]));
  high.set(GOAL, Dict.of({ 'stateconf.set': [Dict.of({ require })] }));
}

/** An ID that starts with a dot gets the SLS's name in front, and keeps the rest as its `name`. */
function rename(high: Dict, sls: string): void {
  if (high.has('extend')) rename(mapping(high.get('extend')), sls);
  const requisites = declarations(high).flatMap(({ args }) =>
    pairs(args).filter(({ name }) => REQUISITE.test(name)),
  );
  for (const { item, name, value } of requisites.flatMap((requisite) => pairs(requisite.value))) {
    if (str(value).startsWith('.')) item.adopt(item, name, absoluteId(str(value), sls));
  }
  for (const id of high.keys().map(str)) {
    if (!id.startsWith('.')) continue;
    const renamed = absoluteId(id, sls);
    if (high.has(renamed)) throw malformed(say`cannot rename '${id}', since '${renamed}' exists`);
    const body = mapping(high.get(id));
    for (const [state, args] of body.entries()) {
      const named =
        str(state).split('.')[0] === 'stateconf' || pairs(args).some(({ name }) => name === 'name');
      if (!named) list(args).unshift(Dict.of({ name: id.slice(1) }));
    }
    high.adopt(high, renamed, body, id);
    high.delete(id);
  }
}

function collectConfigs(high: Dict, configs: Configs, extending: boolean): void {
  for (const [id, body] of high.entries()) {
    if (id === 'extend' && !extending) collectConfigs(mapping(body), configs, true);
    const args = body instanceof Dict ? (body.get('stateconf') ?? body.get('stateconf.set')) : undefined;
    if (args === undefined) continue;
    const table = extending ? configs.extended : configs.declared;
    const config = mapping(table.get(id) ?? new Dict());
    table.set(id, config);
    for (const { name, value } of pairs(args)) config.set(name, value);
    const extension = extending ? undefined : configs.extended.get(id);
    if (!(extension instanceof Dict)) continue;
    for (const name of JOINED_REQUISITES.filter((key) => extension.has(key))) {
      list(extension.get(name)).push(...list(config.get(name) ?? []));
    }
    config.update(extension);
  }
}
