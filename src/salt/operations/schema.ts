/**
 * Builders of plain JSON Schema. One schema checks a request, types an operation's input, and is written into
 * the OpenAPI document and the client's types.
 */
import type { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';

/** `T` is what a value that fits is in the engine, such as a Dict for any mapping. */
export interface Schema<T = unknown> {
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'null';
  readonly description?: string;
  /** Words what a `pattern` wants. */
  readonly title?: string;
  readonly pattern?: string;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly maxItems?: number;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: boolean | Schema;
  readonly anyOf?: readonly Schema[];
  /** For replies only: the check of a request does not read it. */
  readonly allOf?: readonly Schema[];
  readonly examples?: readonly unknown[];
  /** The rest is not JSON Schema. With a name, it is a component in OpenAPI and an exported type of the client. */
  readonly name?: string;
  /** Where the client's type says more than the schema can: its TypeScript, or its type parameters. */
  readonly client?: { readonly type?: string; readonly parameters?: string; readonly required?: boolean };
  /** Never set. It only carries `T`. */
  readonly fits?: T;
}

/** Schemas by the name of a field. As in TypeScript, a name that ends in `?` is optional. */
export type Fields = Readonly<Record<string, Schema>>;

type Fitting<S> = S extends Schema<infer T> ? T : never;

/** The values of `F`, by their names without the `?`. */
export type Input<F> = {
  readonly [K in keyof F as K extends `${string}?` ? never : K]: Fitting<F[K]>;
} & {
  readonly [K in keyof F as K extends `${infer Name}?` ? Name : never]?: Fitting<F[K]>;
};

export const text = (description?: string): Schema<string> => ({ type: 'string', description });
export const flag = (description?: string): Schema<boolean> => ({ type: 'boolean', description });
export const number = (description?: string): Schema<Value> => ({ type: 'number', description });
export const anything = (description?: string): Schema<Value> => ({ description });

/** Give it a `maximum` in a request, since a huge integer is a bigint. */
export const integer = (description?: string): Schema<number> => ({ type: 'integer', description });

/** A short text that is not empty, such as a path or an SLS name. */
export function name(description: string): Schema<string> {
  return { type: 'string', minLength: 1, maxLength: 4096, description };
}

export function choice<const T extends string>(values: readonly T[], description?: string): Schema<T> {
  return { type: 'string', enum: values, description };
}

export function either<S extends Schema[]>(
  choices: [...S],
  description?: string,
): Schema<Fitting<S[number]>> {
  return { anyOf: choices, description };
}

export function listOf<T>(items: Schema<T>, description?: string): Schema<T[]> {
  return { type: 'array', items, description };
}

/** Any keys, with any values. */
export function mapping(description?: string): Schema<Dict> {
  return { type: 'object', additionalProperties: true, description };
}

/** Any texts as keys. */
export function mappingOf(values: Schema, description?: string): Schema<Dict> {
  return { type: 'object', additionalProperties: values, description };
}

/** A mapping in a reply, to which a later release may add fields. */
export function record(fields: Fields, description?: string): Schema<Dict> {
  const required = Object.keys(fields).filter((key) => !key.endsWith('?'));
  return {
    type: 'object',
    ...(required.length > 0 && { required }),
    properties: Object.fromEntries(Object.entries(fields).map(([key, schema]) => [bare(key), schema])),
    description,
  };
}

/** A mapping in a request, with these fields and no others. */
export function only(fields: Fields, description?: string): Schema<Dict> {
  return { ...record(fields, description), additionalProperties: false };
}

/** Inside its own definition, `named('Origin')` alone refers to that schema. */
export function named<T>(name: string, schema: Schema<T> = {}): Schema<T> {
  return { ...schema, name };
}

/** Gives the function that takes `fields` out of a request. The request must have been checked against them. */
export function readerOf<F extends Fields>(fields: F): (request: Dict) => Input<F> {
  const names = Object.keys(fields).map(bare);
  return (request) => {
    const input: Record<string, Value | undefined> = {};
    for (const key of names) input[key] = request.get(key);
    return input as Input<F>;
  };
}

function bare(key: string): string {
  return key.replace(/\?$/, '');
}
