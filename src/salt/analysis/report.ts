/** What `/context` says of a traced render. */

import { Variables } from '../../jinja/runtime/context.js';
import { equals } from '../../semantics/operations/compare.js';
import { repr } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { additionOf } from '../context/additions.js';
import { placeFields } from '../context/places.js';
import type { RenderContext } from '../context/render-context.js';
import type { Job } from '../context/renderer.js';
import type { Mask } from '../data/mask.js';
import { PATH_VARIABLE_NAMES } from '../releases/variables.js';

export interface Report {
  readonly file: string;
  readonly variables: Dict;
  /** The variables that only the `default` profile gives. */
  readonly additions?: Value;
  readonly imports: Dict[];
  readonly reads: Dict;
}

/** Every template has these, and `reads` says what it took from them. */
const SHARED = new Set(['salt', 'grains', 'pillar', 'opts']);

/** Call after `job` has run, whether or not it failed. `given` is the request's `context`, as no template changed it. */
export function reportOf(context: RenderContext, job: Job, given: Dict | undefined, mask: Mask): Report {
  const { imports = [], reads = {} } = context.trace ?? {};
  const own = job.variables.copy().update(given ?? new Dict());
  const additions = additionsIn(context, job, job.file.path, new Variables(own));
  return {
    file: job.file.path,
    variables: own.update(pathVariables(context, mask, job, job.file.path, new Variables(job.variables))),
    additions,
    imports: imports.map(({ template, via, withContext, variables, from, job: importer }) =>
      Dict.of({
        file: template.file,
        via,
        with_context: withContext,
        from: from && Dict.of(placeFields(from)),
        variables: pathVariables(context, mask, importer, template.file, variables),
        not_in_salt: additionsIn(context, importer, template.file, variables),
        // Their values may come from the pillar, so only their names are given.
        inherited: variables.names().filter((name) => isInherited(name)),
      }),
    ),
    reads: Dict.from(Object.entries<Set<string>>(reads).map(([source, keys]) => [source, [...keys]])),
  };
}

/** The part of an SLS's report that is about its first import of `file`. `reads` stay those of the whole SLS. */
export function reportOfImport({ imports, reads }: Report, file: string): Report | undefined {
  const at = imports.findIndex((entry) => entry.get('file') === file);
  if (at < 0) return undefined;
  const inside = new Set<Value | undefined>([file]);
  const below: Dict[] = [];
  for (const entry of imports.slice(at + 1)) {
    if (!inside.has((entry.get('from') as Dict | undefined)?.get('file'))) break;
    inside.add(entry.get('file'));
    below.push(entry);
  }
  const [variables, additions] = [imports[at].get('variables') as Dict, imports[at].get('not_in_salt')];
  return { file, variables, additions, imports: below, reads };
}

function isInherited(name: string): boolean {
  return !SHARED.has(name) && !PATH_VARIABLE_NAMES.includes(name) && !name.includes('#');
}

function additionsIn(
  context: RenderContext,
  job: Job,
  file: string,
  visible: Variables,
): string[] | undefined {
  const names = PATH_VARIABLE_NAMES.filter(
    (name) => visible.get(name) === undefined && additionOf(context, job, file, name) !== undefined,
  );
  return names.length > 0 ? names : undefined;
}

function pathVariables(context: RenderContext, mask: Mask, job: Job, file: string, visible: Variables): Dict {
  const variables = new Dict();
  for (const name of PATH_VARIABLE_NAMES) {
    const value = visible.get(name);
    if (value === undefined || value === job.variables.get(name)) {
      const known = value ?? additionOf(context, job, file, name);
      if (known !== undefined) variables.set(name, known);
      continue;
    }
    // A template has set this one itself, perhaps from the pillar.
    const text = textOf(value) ?? repr(value);
    variables.set(name, mask.text(text, { file, line: 1, source: job.file.path }));
  }
  return variables;
}

/** The variables whose value depends on the profile. One that a profile lacks is null there. */
export function differencesOf(reports: ReadonlyMap<Value, Report>): Dict[] {
  const files = new Map<string, { file: Value; from?: Value; seen: Map<Value, Dict> }>();
  for (const [profile, { file, variables, imports }] of reports) {
    const counts = new Map<string, number>();
    for (const entry of [Dict.of({ file, variables }), ...imports]) {
      // The same import under two profiles is the one made from the same line, for the same time.
      const site = repr(entry.get('from') ?? null);
      counts.set(site, (counts.get(site) ?? 0) + 1);
      const key = `${site}#${counts.get(site)}`;
      const loaded = entry.get('file') ?? null;
      const row = files.get(key) ?? { file: loaded, from: entry.get('from'), seen: new Map() };
      row.seen.set(profile, Dict.of({ file: loaded }).update(entry.get('variables') as Dict));
      files.set(key, row);
    }
  }
  return [...files.values()].flatMap(({ file, from, seen }) =>
    ['file', ...PATH_VARIABLE_NAMES].flatMap((variable) => {
      const values = Dict.from([...seen].map(([profile, found]) => [profile, found.get(variable) ?? null]));
      const [first, ...others] = values.values();
      return others.every((value) => equals(value, first)) ? [] : [Dict.of({ file, from, variable, values })];
    }),
  );
}
