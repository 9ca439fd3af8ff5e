import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Scope } from '../../config/settings.js';
import type { Project } from '../../project/project.js';
import type { About, Operation } from '../../salt/operations/operation.js';
import type { Schema } from '../../salt/operations/schema.js';
import type { Service } from '../../service/service.js';
import { mayReadPillar } from '../access.js';
import { departure } from '../media.js';
import type { Metrics } from '../metrics.js';

/** What a handler works with. */
export interface Backend {
  readonly service: Service;
  readonly metrics: Metrics;
}

/** The descriptor of a route. It gives the handler, the entry in the OpenAPI document and the client's types. */
export interface HttpRoute extends About {
  /** Its `operationId`, and the client's method. */
  readonly name: string;
  readonly method: 'GET' | 'POST';
  /** Default: `/NAME`. */
  readonly path?: string;
  /** What a token needs. Absent: the route is open. */
  readonly scope?: Scope;
  /** Whether `webhook_secret` opens it too. */
  readonly webhook?: boolean;
  /** A body is checked where it is parsed, in a render process. A POST without this takes any body, and drops it. */
  readonly body?: Schema;
  /** The setting that bounds the body. Default: `limits.body`. */
  readonly bodyLimit?: 'limits.fleet_body';
  /** A query is checked before `handle` is called. */
  readonly query?: Schema;
  /** The successful reply, by media type. The usual one comes first. */
  readonly replies: Readonly<Record<string, Schema>>;
  /** For a route that renders for one minion. */
  readonly operation?: Operation;
  handle(backend: Backend, request: FastifyRequest, reply: FastifyReply): unknown;
}

/** The mounted roots, as the caller of `reply` may see them. */
export function projectOf({ service: { config, roots, runner } }: Backend, reply: FastifyReply): Project {
  return { config, roots, runner, mayReadPillar: mayReadPillar(reply.request), signal: departure(reply) };
}

export function pathOf({ path, name }: HttpRoute): string {
  return path ?? `/${name}`;
}

/** Such as `MapReply`, for `map` and `Reply`. */
export function typeName(route: string, kind: 'Request' | 'Reply'): string {
  return route.replace(/(?:^|[^a-z0-9])(.)/gi, (_, letter: string) => letter.toUpperCase()) + kind;
}
