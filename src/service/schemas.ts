/** What each route takes. These schemas check the requests, and make the OpenAPI document. */
import { type TProperties, type TSchema, Type } from 'typebox';
import type { Shape } from '../config/shape.js';
import type { Route } from '../salt/operations/perform.js';
import { PROFILES } from '../salt/releases/profiles.js';

const ROUTES: readonly Route[] = ['render', 'map', 'context', 'states', 'top', 'pillar', 'check'];
const MOST_MINIONS = 10_000;
const END_OF_YEAR_9999 = 253_402_300_799;
const ISO_8601 = String.raw`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$`;

const name = (description: string): TSchema => Type.String({ minLength: 1, maxLength: 4096, description });
const flag = (description: string): TSchema => Type.Boolean({ description });

export function mapping(description: string): TSchema {
  return Type.Object({}, { additionalProperties: true, description });
}

export function choice(values: readonly string[], description: string): TSchema {
  return Type.String({ enum: values, description });
}

/** A mapping with these fields and no others. */
export function fields(optional: TProperties, required: TProperties = {}, description?: string): TSchema {
  const rest = Object.entries(optional).map(([key, schema]) => [key, Type.Optional(schema)]);
  const options = { additionalProperties: false, ...(description && { description }) };
  return Type.Object({ ...required, ...Object.fromEntries(rest) }, options);
}

const ANSWER = fields(
  {
    args: Type.Array(Type.Unknown(), {
      description: 'Absent: the answer serves every call of the function.',
    }),
    kwargs: mapping("The call's keyword arguments."),
  },
  {
    fun: name('`module.function`, or `filter.NAME` for a filter that needs the host.'),
    result: Type.Unknown({ description: 'What the call returns.' }),
  },
);

/** The fields of every rendering request. */
const COMMON: TProperties = {
  saltenv: name(
    'Absent: every saltenv for `/top` and the highstate, otherwise `base`. A commit id works too.',
  ),
  pillarenv: name('Absent: every environment of the pillar roots.'),
  revision: name("Render from an earlier reply's revision."),
  id: name("The minion's id, also `grains.id` and `opts.id`. Default: `grains.id`, else `minion`."),
  platform: name('A built-in set of grains from `GET /platforms`. `grains` is merged over it.'),
  grains: mapping("The minion's grains."),
  pillar: mapping('The whole pillar. Absent: compiled from the pillar roots.'),
  pillar_override: mapping("Merged over the pillar, like `pillar=` on Salt's command line."),
  opts: mapping("Merged over the minion's default options."),
  answers: Type.Array(ANSWER, { description: 'Results for the functions that need the minion.' }),
  on_unanswered: choice(
    ['fail', 'unknown'],
    'What a call with no answer does. Default: `unknown` for `/check` and `/diff`, otherwise `fail`.',
  ),
  files: Type.Object(
    {},
    { additionalProperties: Type.String(), description: "Texts by path, laid over the saltenv's files." },
  ),
  profile: choice(PROFILES, 'The Salt release whose path variables are used.'),
  now: Type.Union(
    [
      Type.String({ pattern: ISO_8601, title: 'an ISO 8601 time, such as 2025-01-31T12:00:00Z' }),
      Type.Number({ minimum: 0, maximum: END_OF_YEAR_9999 }),
    ],
    { description: 'Fixes the clock: an ISO 8601 time, or seconds since 1970.' },
  ),
  seed: Type.Union([Type.Integer(), Type.String()], { description: 'Fixes the random filters.' }),
  cache: flag('`false` neither reads nor writes the result cache.'),
};

const TARGET: TProperties = {
  sls: name('An SLS name, such as `chrony.config`.'),
  path: name('The path of a file template in the roots.'),
  from_sls: name('With `path`: the SLS whose path variables the file gets.'),
  context: mapping('More variables.'),
  renderer: name('A pipe such as `jinja` or `jinja|yaml`.'),
};

const SLS_LIST: TSchema = Type.Array(name('An SLS name, or a glob.'), {
  description: 'Absent: the highstate.',
});

const MINIONS: TSchema = Type.Array(mapping('Fields laid over `request`, such as `id` and `grains`.'), {
  maxItems: MOST_MINIONS,
});

export const SCHEMAS = {
  render: fields({ ...TARGET, source: Type.String({ description: 'Inline template text.' }), ...COMMON }),
  map: fields(
    {
      value: name('The exported value to give. Absent: all of them.'),
      from_sls: name('Give what an import from this SLS would.'),
      with_context: flag('Whether the import is `with context`. Default: true.'),
      explain: flag('Adds `origins`: what set each key, and what that overrode.'),
      ...COMMON,
    },
    { path: name('A map file, or a `.yaml` or `.json` file.') },
  ),
  context: fields({
    ...TARGET,
    compare: Type.Array(choice(PROFILES, 'A profile.'), {
      maxItems: 8,
      description: 'Adds `differences` between these profiles.',
    }),
    ...COMMON,
  }),
  states: fields({
    sls: SLS_LIST,
    format: choice(['high', 'low'], 'As `state.show_sls` (the default), or as `state.show_lowstate`.'),
    ...COMMON,
  }),
  top: fields(COMMON),
  pillar: fields(COMMON),
  check: fields({
    sls: SLS_LIST,
    ignore: Type.Array(fields({ code: name("A finding's code."), path: name('A glob of files.') }), {
      description: 'Findings to leave out.',
    }),
    ...COMMON,
  }),
  batch: fields(
    { request: mapping("The route's fields that the minions share.") },
    {
      route: choice([...ROUTES.map((route) => `/${route}`), ...ROUTES], 'The route to ask.'),
      minions: MINIONS,
    },
  ),
  diff: fields(
    {
      request: mapping('The fields of `/states` that the sides and the minions share.'),
      minions: MINIONS,
      show_pillar: flag("Shows the pillar's values, which are otherwise masked."),
    },
    {
      from: mapping('The old side: fields laid over `request`, such as `saltenv`, `revision` or `pillar`.'),
      to: mapping('The new side, in the same way.'),
    },
  ),
  sls: fields({ saltenv: name('Default: `base`.'), revision: COMMON.revision }),
};

/** The schemas as plain data, which spares the render processes from loading TypeBox. */
export type Shapes = Record<keyof typeof SCHEMAS, Shape>;
