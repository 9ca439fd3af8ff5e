/** The descriptor of a route that renders for one minion. registry.ts lists them. */
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { Work } from './perform.js';
import { MINION_FIELDS } from './request-fields.js';
import { type Fields, type Input, only, readerOf, type Schema } from './schema.js';

/** The sections of the OpenAPI document. */
export const TAGS = {
  Templates: 'One file, its values and its variables.',
  Trees: 'What one minion would run.',
  Fleets: 'Many minions in one request.',
  Editors: "The language server's help, for one minion and your unsaved texts.",
  Reference: 'What templates can use.',
  Operations: 'Roots, probes and metrics.',
};

/** What the OpenAPI document says of any route. */
export interface About {
  readonly tag: keyof typeof TAGS;
  readonly summary: string;
  readonly description?: string;
  /** Bodies by title. Each must work as it stands against examples/. */
  readonly examples?: Readonly<Record<string, object>>;
}

/** Rules between a request's fields. */
export interface Rules<Name extends string = string> {
  /** A request gives one of these, and no more. */
  readonly exactlyOne?: readonly Name[];
  /** Each key may be given only together with the field that it names. */
  readonly goesWith?: { readonly [K in Name]?: Name };
}

/** `run` gives the route's own fields of the reply. */
export interface Operation<I = unknown> extends About, Rules, Work<I, Dict> {
  /** The route's own fields of the request, and of the reply. */
  readonly request: Fields;
  readonly reply: Fields;
  /** The whole request. */
  readonly schema: Schema;
}

type Output<R> = { readonly [K in keyof Input<R>]: Value | undefined };

interface Definition<F, R>
  extends About,
    Rules<NoInfer<keyof Input<F> & string>>,
    Omit<Work<NoInfer<Input<F>>, NoInfer<Output<R>>>, 'read'> {
  readonly request: F;
  readonly reply: R;
}

/** `request` types the input of `run`, and `reply` its result. A field that is undefined is left out of the reply. */
export function operation<F extends Fields, R extends Fields>(
  definition: Definition<F, R>,
): Operation<Input<F>> {
  return {
    ...definition,
    schema: only({ ...definition.request, ...MINION_FIELDS }),
    read: readerOf(definition.request),
    run: (session, input) => Dict.of(definition.run(session, input)),
  };
}
