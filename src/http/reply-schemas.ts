/** What the routes give, for the OpenAPI document. */
import { type TProperties, type TSchema, Type } from 'typebox';
import { choice, mapping } from '../service/schemas.js';

const text = (description: string): TSchema => Type.String({ description });

export function record(properties: TProperties, description?: string): TSchema {
  const optional = Object.entries(properties).map(([name, schema]) => [name, Type.Optional(schema)]);
  return Type.Object(Object.fromEntries(optional), description ? { description } : {});
}

export function listOf(items: TSchema, description: string): TSchema {
  return Type.Array(items, { description });
}

const PLACE = {
  file: text('Relative to the roots.'),
  line: Type.Integer({ description: "The template's own line." }),
};
const FINDING = { code: text('A stable name.'), detail: text('What is wrong, and what to do.'), ...PLACE };

export const REVISION = text('Names the content of the roots. Send it back to render from the same files.');

const FAILURE = {
  status: 422,
  title: 'Unprocessable Entity',
  code: 'undefined',
  detail: "'chrony' is undefined",
  file: 'chrony/install.sls',
  line: 3,
};

/** Schemas that many routes refer to. */
export const COMPONENTS: Record<string, TSchema> = {
  Warning: record({ ...FINDING, severity: choice(['error', 'warning'], 'In the findings of `/check`.') }),
  Log: record({ level: text('Such as `warning`.'), message: text('As the template gave it.'), ...PLACE }),
  Problem: {
    ...record({
      status: Type.Integer(),
      title: text('The kind of failure, in words.'),
      ...FINDING,
      column: Type.Integer(),
      excerpt: text('The template around that line.'),
      chain: listOf(record(PLACE), 'The imports that led there.'),
      suggestions: listOf(Type.String(), 'Names close to the missing one.'),
      errors: listOf(mapping('A problem.'), 'Every failure, where there are several.'),
      needs: listOf(
        record({
          fun: Type.String(),
          args: Type.Array(Type.Unknown()),
          kwargs: mapping('Keyword arguments.'),
        }),
        'With `needs_answer`: the calls to run and send back in `answers`.',
      ),
    }),
    examples: [FAILURE],
  },
};

export function component(name: string): TSchema {
  return Type.Ref(`${name}#`);
}

/** A rendering reply, with a route's own fields. */
export function rendering(own: TProperties): TSchema {
  return record({
    ...own,
    warnings: listOf(component('Warning'), 'What deserves a look.'),
    logs: listOf(component('Log'), "The templates' `salt.log.*` calls."),
    revision: REVISION,
  });
}

export const ROOTS_REPLY = record({
  data: listOf(
    record({
      name: Type.String(),
      kind: choice(['file_roots', 'pillar_roots', 'gitfs', 'git_pillar'], 'The setting that it comes from.'),
      url: text('Without its credentials.'),
      saltenvs: Type.Array(Type.String()),
      revision: text("Of this root's content."),
      commits: mapping('For git: the commit of each environment.'),
      age: Type.Number({ description: 'Seconds since it was last read with success.' }),
      error: text('What is wrong, if anything.'),
    }),
    'The mounts.',
  ),
  revision: REVISION,
});
