import { Fault } from '../../base/fault.js';
import { say, term } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { isComputed, itemsOf, Unknown } from '../../semantics/values/types.js';
import { refuseTaken } from '../context/keywords.js';
import { placeOf, StateFault } from '../files/faults.js';
import { isInternal, listAt, REQUISITE_KEYWORDS } from './high.js';
import { labelOf } from './sources.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** What the state system takes for itself. */
const RUNTIME_ARGUMENTS = [
  ...REQUISITE_KEYWORDS,
  ...words(`
    listen_in onchanges_in onfail_in prereq_in require_in use use_in watch_in check_cmd cmd_opts_exclude
    creates env failhard fire_event fun onlyif order parallel reload_grains reload_modules reload_pillar
    retry runas runas_password saltenv state umask unless`),
];

/** Those, and what `file.managed` takes. The template gets every other argument. */
const MANAGED_ARGUMENTS: ReadonlySet<Value> = new Set([
  ...RUNTIME_ARGUMENTS,
  ...words(`
    allow_empty attrs backup contents contents_delimiter contents_grains contents_newline contents_pillar
    context create defaults dir_mode encoding encoding_errors follow_symlinks gnupghome group keep_source
    keyring makedirs mode name replace selinux show_changes signature signed_by_all signed_by_any
    skip_verify source source_hash source_hash_name source_hash_sig template tmp_dir tmp_ext use_etag user
    verify_ssl win_deny_perms win_inheritance win_owner win_perms win_perms_reset`),
]);

/** The same for `cmd.script`, with what its execution function and `cp.get_template` take. */
const SCRIPT_ARGUMENTS: ReadonlySet<Value> = new Set([
  ...RUNTIME_ARGUMENTS,
  ...words(`
    args bg cachedir context cwd defaults group hide_output log_callback makedirs name output_encoding
    output_loglevel password reset_system_locale shell source stateful stdin success_retcodes success_stderr
    success_stdout template timeout use_vt`),
]);

const RECURSE_ARGUMENTS: ReadonlySet<Value> = new Set(
  words(
    'clean exclude_pat file_mode force_symlinks include_empty include_pat keep_symlinks maxdepth sym_mode',
  ),
);

/** A state's `defaults` with its `context` over them. Nothing if either is computed, so that any name may be set. */
export function contextOf(chunk: Dict, latest: Unknown | undefined): Dict | undefined {
  const variables = new Dict();
  for (const key of ['defaults', 'context']) {
    const given = chunk.get(key) ?? null;
    if (given instanceof Dict) variables.update(given);
    else if (given instanceof Unknown || isComputed(given, latest)) return undefined;
    else if (truthy(given))
      throw new StateFault(say`${labelOf(chunk)}: ${term(key)} must be a mapping`, placeOf(chunk, key));
  }
  return variables;
}

/** What `file.get_managed` passes to the template of the file `name`, below the state's context. */
export function managedVariables(chunk: Dict, chunks: readonly Dict[], name: string, source: string): Dict {
  const recursing = chunk.get('fun') === 'recurse';
  refuseTaken(chunk, ['sfn', 'source_sum']);
  const given = (key: string): Value => chunk.get(key) ?? null;
  const variables = Dict.of({
    name,
    source,
    user: truthy(given('user')) ? given('user') : (chunk.get('owner') ?? given('user')),
    group: given('group'),
    mode: normalizeMode(given(recursing ? 'file_mode' : 'mode')),
    attrs: recursing ? null : given('attrs'),
    accumulator: accumulators(chunks).get(name),
  });
  chunk.each((value, key) => {
    if (MANAGED_ARGUMENTS.has(key) || isInternal(key) || (recursing && RECURSE_ARGUMENTS.has(key))) return;
    variables.adopt(chunk, key, value);
  });
  return variables;
}

/** What `cmd.script` passes to its template, below the state's context: not even `name` or `source`. */
export function scriptVariables(chunk: Dict): Dict {
  const own = ['pillar', 'pillarenv'].find((key) => chunk.has(key));
  if (own) {
    const detail = say`${labelOf(chunk)}: a script with a ${term(own)} of its own is not rendered`;
    throw new Fault('unsupported', detail, { place: placeOf(chunk, own) });
  }
  const variables = new Dict();
  chunk.each((value, key) => {
    if (!SCRIPT_ARGUMENTS.has(key) && !isInternal(key)) variables.adopt(chunk, key, value);
  });
  return variables;
}

function normalizeMode(mode: Value): Value {
  if (mode === null || str(mode).toLowerCase() === 'keep') return null;
  return str(mode)
    .replaceAll('0o', '0')
    .replace(/^["']*0*|["']$/g, '')
    .padStart(4, '0');
}

const accumulated = new WeakMap<readonly Dict[], Dict>();

export function isAccumulated(chunk: Dict): boolean {
  return chunk.get('state') === 'file' && chunk.get('fun') === 'accumulated';
}

/** The texts of the `file.accumulated` states, by file and accumulator. `some` of the chunks may be known to have them all. */
export function accumulators(chunks: readonly Dict[], some = chunks): Dict {
  const known = accumulated.get(chunks);
  if (known) return known;
  const byFile = new Dict();
  for (const chunk of some.filter(isAccumulated)) {
    const filename = str(chunk.get('filename') ?? null);
    const byName = byFile.get(filename) ?? new Dict();
    byFile.set(filename, byName);
    const texts = listAt(byName as Dict, str(chunk.get('name') ?? null));
    const text = chunk.get('text') ?? [];
    for (const item of itemsOf(text) ?? [text]) if (!texts.includes(item)) texts.push(item);
  }
  accumulated.set(chunks, byFile);
  return byFile;
}

/** A copy that a template may change, in which each `<computed>` is an unknown value again. */
export function forTemplate(variables: Dict, latest: Unknown | undefined): Dict {
  const seen = new Set<Value>();
  const revive = (value: Value): Value => {
    if (value === Unknown.text) return new Unknown('a call in the SLS');
    if (seen.has(value)) return value;
    seen.add(value);
    if (value instanceof Dict) value.each((item, key) => value.adopt(value, key, revive(item)));
    else if (Array.isArray(value)) for (const [index, item] of value.entries()) value[index] = revive(item);
    return value;
  };
  const copy = deepCopy(variables);
  if (latest) revive(copy);
  return copy;
}
