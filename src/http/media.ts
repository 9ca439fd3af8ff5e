import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import Negotiator from 'negotiator';
import { Fault } from '../base/fault.js';
import { type Form, type Reply, TYPED_JSON } from '../service/reply.js';
import type { Body } from '../service/request.js';
import { PROBLEM_TYPES, problemAs } from './problem-forms.js';

const YAML_TYPES = ['application/yaml', 'application/x-yaml', 'text/yaml', 'text/x-yaml'];
const FORMS = new Map<string, Form>([
  ['application/json', 'json'],
  ...YAML_TYPES.map((type): [string, Form] => [type, 'yaml']),
  ['text/plain', 'text'],
  [TYPED_JSON, 'typed'],
]);
const OFFERED = [...FORMS.keys()];

/** Bodies stay bytes: JSON.parse would reorder numeric keys, and lose `1.0` and large integers. */
export function acceptBodies(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  for (const [types, syntax] of [
    [['application/json'], 'json'],
    [YAML_TYPES, 'yaml'],
    [[TYPED_JSON], 'typed'],
  ] as const) {
    app.addContentTypeParser([...types], { parseAs: 'buffer' }, (_request, bytes, done) =>
      done(null, { bytes, syntax }),
    );
  }
}

export function bodyOf(request: FastifyRequest): Body {
  const body = request.body as Body | undefined;
  const encoding = request.headers['content-encoding'];
  if (encoding !== undefined && encoding !== 'identity') {
    throw new Fault('unsupported_media_type', 'send the body uncompressed');
  }
  if (body?.bytes.length) return body;
  throw new Fault('bad_request', 'the request has no body: send a JSON or YAML mapping, at least {}');
}

/** The first of `offered` that the caller likes best, or the very first if it likes none. */
export function preferredType(request: FastifyRequest, offered: string[]): string {
  const { accept = '*/*' } = request.headers;
  if (accept === '*/*' || accept === offered[0]) return offered[0];
  // Parameters such as a charset would keep a type from matching.
  const plain = accept.replace(/;\s*(?!q=|\s)[^;,]*/g, '');
  return new Negotiator({ headers: { accept: plain } }).mediaType(offered) ?? offered[0];
}

export function formOf(request: FastifyRequest): Form {
  const form = FORMS.get(preferredType(request, OFFERED)) as Form;
  // Only a caller that asks for aliases can be expected to read them.
  return form === 'typed' && /;\s*aliases=true\b/.test(request.headers.accept ?? '') ? 'aliased' : form;
}

/** Sets the status and type, and gives the body. A handler that returns it spares Fastify some listeners. */
export function prepare(reply: FastifyReply, content: Reply): Uint8Array {
  // `/metrics` is asked for as text by callers that read its failures as JSON.
  const isNegotiated = content.code !== undefined && reply.request.method === 'POST';
  const { status, type, bytes, code } = isNegotiated
    ? problemAs(preferredType(reply.request, PROBLEM_TYPES), content)
    : content;
  reply.problemCode = code;
  reply.code(status).header('content-type', type);
  return bytes;
}

export function send(reply: FastifyReply, content: Reply): FastifyReply {
  return reply.send(prepare(reply, content));
}

/** Aborts when the caller leaves. */
export function departure(reply: FastifyReply): AbortSignal {
  const controller = new AbortController();
  if (reply.raw.destroyed) controller.abort();
  reply.raw.once('close', () => controller.abort());
  return controller.signal;
}
