/** Writes the client's types and methods from the routes' descriptors. `npm run openapi` saves them. */
import type { Operation } from '../salt/operations/operation.js';
import { PROBLEM, RENDER_FIELDS } from '../salt/operations/reply-fields.js';
import { MINION_FIELDS } from '../salt/operations/request-fields.js';
import { record, type Schema } from '../salt/operations/schema.js';
import { type HttpRoute, pathOf, typeName } from './routes/route.js';

const HEADER = "// Made from the routes' descriptors by `npm run openapi`. Do not edit.";

const BASICS = `import type { FaultCode } from '../../base/fault.js';

export type Mapping = Record<string, unknown>;

/** The server's codes, or any other: a newer server may have more. */
export type ProblemCode = FaultCode | (string & {});`;

/** The text of each file in src/client/generated/, before it is formatted. */
export function clientSource(routes: readonly HttpRoute[]): Record<string, string> {
  const types = new Types();
  types.declare('MinionRequest', record(MINION_FIELDS, 'The fields of every rendering request.'));
  const data: Schema = { client: { type: 'Data' } };
  types.declare('Reply', { ...record({ data, ...RENDER_FIELDS }), client: { parameters: '<Data>' } });
  types.of(PROBLEM);
  const methods = routes.flatMap((route) =>
    route.operation ? renderingMethod(route, route.operation, types) : plainMethod(route, types),
  );
  const rendering = routes.filter((route) => route.operation).map(({ name }) => name);
  const table = (kind: 'Request' | 'Reply'): string =>
    rendering.map((name) => `${name}: ${typeName(name, kind)};`).join('\n');
  return {
    'types.ts': [
      `${HEADER}\n${BASICS}`,
      ...types.declarations.values(),
      `/** The routes that render for one minion. */\nexport interface Requests {\n${table('Request')}\n}`,
      `export interface Replies {\n${table('Reply')}\n}`,
      'export type Route = keyof Requests;',
    ].join('\n\n'),
    'methods.ts': [
      `${HEADER}\nimport { type Abortable, type CallOptions, Connection } from '../connection.js';
import type * as api from './types.js';`,
      `/** A method for each route that answers in JSON. */
export class RouteMethods extends Connection {\n${methods.join('\n\n')}\n}`,
    ].join('\n\n'),
  };
}

function renderingMethod({ name, summary }: HttpRoute, operation: Operation, types: Types): string {
  const [request, reply] = [typeName(name, 'Request'), typeName(name, 'Reply')];
  const { exactlyOne = [] } = operation;
  const own = record(operation.request);
  const branches = exactlyOne.map((given) => {
    const others = exactlyOne.filter((other) => other !== given).map((other) => `${other}?: never;`);
    return `{${types.members(record({ [given]: own.properties?.[given] ?? {} }))}${others.join('\n')}}`;
  });
  types.extend(request, 'MinionRequest', without(own, exactlyOne), branches);
  const result = record(operation.reply);
  types.extend(reply, `Reply<${types.of(result.properties?.data ?? {})}>`, without(result, ['data']));
  const fallback = own.required || exactlyOne.length > 0 ? '' : ' = {}';
  return `/** ${summary}. */
${name}(request: api.${request}${fallback}, options?: CallOptions): Promise<api.${reply}> {
return this.sendWithAnswers('${name}', request, options);\n}`;
}

/** Nothing for a route that does not answer in JSON: client.ts has its method. */
function plainMethod(route: HttpRoute, types: Types): string[] {
  const { name, body, query } = route;
  const given = body ?? query;
  const request = given && types.declare(typeName(name, 'Request'), given);
  const result = route.replies['application/json'];
  if (!result) return [];
  const reply = types.declare(result.name ?? typeName(name, 'Reply'), result);
  const parameter = given ? `request: api.${request}${given.required ? '' : ' = {}'}, ` : '';
  const [path, sent] = [pathOf(route).slice(1), given ? 'request' : 'undefined'];
  return [
    `/** ${route.summary}. */
${name}(${parameter}options?: Abortable): Promise<api.${reply}> {
return this.sendForJson('${route.method}', '${path}', ${sent}, options);\n}`,
  ];
}

function without(schema: Schema, names: readonly string[]): Schema {
  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !names.includes(name));
  return { ...schema, properties: Object.fromEntries(kept) };
}

function comment(description: string | undefined): string {
  return description ? `/** ${description.replaceAll('*/', '*\\/')} */\n` : '';
}

/** Turns schemas into TypeScript, and keeps a declaration for each that has a name. */
class Types {
  readonly declarations = new Map<string, string>();

  of(schema: Schema): string {
    return schema.name ? this.declare(schema.name, schema) : this.spelt(schema);
  }

  /** Gives `name`. */
  declare(name: string, schema: Schema): string {
    if (this.declarations.has(name)) return name;
    // The name is taken first, since a schema may refer to itself.
    this.declarations.set(name, '');
    const head = name + (schema.client?.parameters ?? '');
    const body = this.spelt(schema);
    const declaration = schema.properties ? `interface ${head} ${body}` : `type ${head} = ${body};`;
    this.declarations.set(name, `${comment(schema.description)}export ${declaration}`);
    return name;
  }

  /** Declares `name` as `base` with the fields of `own`, and those of one of `branches`. */
  extend(name: string, base: string, own: Schema, branches: readonly string[] = []): void {
    const members = this.members(own);
    const parts = [base, members && `{${members}}`, branches.length > 0 && `(${branches.join(' | ')})`];
    this.declarations.set(
      name,
      members && branches.length === 0
        ? `export interface ${name} extends ${base} {${members}}`
        : `export type ${name} = ${parts.filter(Boolean).join(' & ')};`,
    );
  }

  members({ properties = {}, required = [] }: Schema): string {
    const lines = Object.entries(properties).map(([name, field]) => {
      const mark = required.includes(name) || field.client?.required ? '' : '?';
      return `\n${comment(field.name ? undefined : field.description)}'${name}'${mark}: ${this.of(field)};`;
    });
    return lines.join('');
  }

  private spelt(schema: Schema): string {
    const { type, items, anyOf, allOf, additionalProperties: others } = schema;
    if (schema.client?.type) return schema.client.type;
    if (schema.enum) return schema.enum.map((value) => `'${value}'`).join(' | ');
    if (anyOf) return anyOf.map((part) => this.of(part)).join(' | ');
    if (allOf) return allOf.map((part) => `(${this.of(part)})`).join(' & ');
    if (items) return `(${this.of(items)})[]`;
    if (schema.properties) return `{${this.members(schema)}${others ? '\n[field: string]: unknown;' : ''}}`;
    if (type === 'object')
      return typeof others === 'object' ? `Record<string, ${this.of(others)}>` : 'Mapping';
    return type === 'integer' ? 'number' : (type ?? 'unknown');
  }
}
