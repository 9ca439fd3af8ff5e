/** What templates can use, for the GET routes. */

import { DEFAULT_LIMITS } from '../../base/limits.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Site } from '../files/site.js';
import { BUILT_IN_FUNCTIONS } from '../functions/index.js';
import { PLATFORM_NAMES, platformGrains } from '../releases/platforms.js';
import { FIXED_PROFILES } from '../releases/profiles.js';
import { SALT_3007 } from '../releases/release.js';
import { OTHER_VARIABLES, PATH_VARIABLES } from '../releases/variables.js';
import { dialectOf, GLOBALS } from '../renderers/jinja/dialect.js';
import { HOST_FILTERS } from '../renderers/jinja/filters/index.js';
import { context } from './context.js';
import { perform } from './perform.js';
import { listOf, mapping, mappingOf, named, record, text } from './schema.js';

const SIGNATURES = mappingOf(text());

/** Each is served as `GET /NAME`, with what `list` gives as its `data`. */
export const CATALOGS = {
  variables: {
    summary: 'List the variables that templates get',
    data: listOf(
      named('Variable', { ...record({ name: text(), meaning: text() }), additionalProperties: true }),
    ),
    list: listVariables,
  },
  functions: {
    summary: 'List the built-in functions, filters and tests',
    data: named(
      'Functions',
      record(
        {
          functions: SIGNATURES,
          filters: SIGNATURES,
          tests: SIGNATURES,
          globals: SIGNATURES,
          host_filters: listOf(text()),
        },
        'Signatures by name.',
      ),
    ),
    list: listFunctions,
  },
  platforms: {
    summary: 'List the built-in platforms',
    data: mappingOf(mapping(), "Each platform's grains, by its name."),
    list: listPlatforms,
  },
};

export type CatalogName = keyof typeof CATALOGS;

/** The signatures of the built-in functions, filters, tests and globals, by name. */
export function listFunctions(): Value {
  const signatures = (table: ReadonlyMap<string, { signature: string }>): Dict =>
    Dict.from([...table].map(([name, { signature }]) => [name, signature] as const).sort());
  const dialect = dialectOf(SALT_3007.jinja);
  return Dict.of({
    functions: signatures(BUILT_IN_FUNCTIONS),
    filters: signatures(dialect.filters),
    tests: signatures(dialect.tests),
    globals: signatures(GLOBALS),
    host_filters: [...HOST_FILTERS],
  });
}

/** Each platform's grains, by its name. */
export function listPlatforms(): Value {
  return Dict.from(PLATFORM_NAMES.map((name) => [name, platformGrains(name) ?? null]));
}

const SAMPLE_FILES = {
  'motd.sls': '',
  'web/init.sls': '',
  'web/tls/cert.sls': '',
  'web/tls/with.sls': '{% import "web/map.jinja" as map with context %}',
  'web/tls/without.sls': '{% import "web/map.jinja" as map %}',
  'web/map.jinja': '',
  'web/files/site.conf': '',
};

/** The kinds of file that the examples are given for. A map's are read from its importer's report. */
export const SAMPLES = [
  { kind: 'root_sls', title: 'A root SLS, `motd.sls`', request: { sls: 'motd' } },
  { kind: 'init_sls', title: 'An `init.sls`, `web/init.sls`', request: { sls: 'web' } },
  { kind: 'leaf', title: 'A leaf, `web/tls/cert.sls`', request: { sls: 'web.tls.cert' } },
  {
    kind: 'map_with_context',
    title: 'A map, `web/map.jinja`, that `web/tls/with.sls` imports with context',
    request: { sls: 'web.tls.with' },
  },
  {
    kind: 'map_without_context',
    title: 'The same map, that `web/tls/without.sls` imports without context',
    request: { sls: 'web.tls.without' },
  },
  {
    kind: 'file_template',
    title: 'A file template, `web/files/site.conf`',
    request: { path: 'web/files/site.conf' },
  },
] as const;

/** The examples come from real renders, so they cannot drift from what templates see. */
function sampleVariables(profile: string, request: Record<string, string>): Dict {
  const none = { names: () => [], tree: () => undefined };
  const snapshot = { revision: '', fileRoots: none, pillarRoots: none, extPillar: [] };
  const site: Site = { snapshot, opts: new Dict(), limits: DEFAULT_LIMITS, mayReadPillar: false };
  const outcome = perform(
    context,
    () => Dict.of({ ...request, profile, files: Dict.of(SAMPLE_FILES) }),
    site,
  );
  if (outcome.fault) throw outcome.fault;
  const [imported] = outcome.value.get('imports') as Dict[];
  return (imported ? imported.get('variables') : outcome.value.get('data')) as Dict;
}

/** A path variable's `values` are by kind of file and then by profile, with null where it is not set. */
export function listVariables(): Value {
  const samples = SAMPLES.map(({ kind, request }) => ({
    kind,
    profiles: FIXED_PROFILES.map((profile) => [profile, sampleVariables(profile, request)] as const),
  }));
  const valuesOf = (name: string): Dict =>
    Dict.from(
      samples.map(({ kind, profiles }) => [
        kind,
        Dict.from(profiles.map(([profile, variables]) => [profile, variables.get(name) ?? null])),
      ]),
    );
  return [
    ...PATH_VARIABLES.map((entry) => Dict.of({ ...entry, values: valuesOf(entry.name) })),
    ...OTHER_VARIABLES.map((entry) => Dict.of({ ...entry })),
  ];
}
