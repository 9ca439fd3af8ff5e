/** Every failure leaves as a problem reply (RFC 9457), also those of Fastify and of Node's HTTP parser. */
import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Fault } from '../base/fault.js';
import { nearMatches } from '../base/near.js';
import { Dict } from '../semantics/values/dict.js';
import { describeBug } from '../service/log.js';
import { problemReply, replyOf } from '../service/reply.js';
import { send } from './media.js';

export function answerProblems(app: FastifyInstance): void {
  const routes: string[] = [];
  app.addHook('onRoute', ({ method, url }) => {
    if (method !== 'HEAD') routes.push(`${method} ${url}`);
  });
  app.setErrorHandler(sendProblem);
  // Before the body is read, so that a wrong address is not reported as a wrong body.
  app.addHook('onRequest', (request, _reply, done) => {
    if (!request.is404) return done();
    const path = request.url.split('?')[0].slice(0, 100);
    const asked = `${request.method} ${path}`;
    const samePath = routes.filter((route) => route.endsWith(` ${path}`));
    const suggestions = samePath.length > 0 ? samePath : nearMatches(asked, routes);
    done(new Fault('not_found', `there is no route ${asked}; /docs lists them all`, { suggestions }));
  });
  app.setNotFoundHandler(() => {
    throw new Fault('not_found', 'there is no such page');
  });
}

export function sendProblem(error: FastifyError | Fault, request: FastifyRequest, reply: FastifyReply): void {
  const fault = error instanceof Fault ? error : faultOf(error, request);
  // Fastify would hang up on a body that it has not read to its end, and the caller could miss the reply.
  if (fault?.code === 'overloaded') reply.header('retry-after', '1').removeHeader('connection');
  if (fault?.code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  if (fault) return void send(reply, problemReply(fault));
  request.log.error({ reqId: request.id, ...describeBug(error) }, 'a request met a bug');
  const detail = `a bug in saltern; its log has the trace under the request id ${request.id}`;
  send(
    reply,
    replyOf(500, Dict.of({ status: 500, title: STATUS_CODES[500], code: 'internal', detail }), 'json'),
  );
}

/** Answers what is not even HTTP. */
export function sendClientProblem(error: NodeJS.ErrnoException, socket: Socket): void {
  if (error.code === 'ECONNRESET' || !socket.writable) return void socket.destroy();
  const { status, type, bytes } = problemReply(
    error.code === 'HPE_HEADER_OVERFLOW'
      ? new Fault('too_large', 'the headers are too large')
      : new Fault('bad_request', 'the request is not valid HTTP, or did not arrive in time'),
  );
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `content-type: ${type}`,
    `content-length: ${bytes.length}`,
  ];
  socket.write(`${head.join('\r\n')}\r\nconnection: close\r\n\r\n`);
  socket.end(bytes, () => socket.destroy());
}

function faultOf({ statusCode = 500 }: FastifyError, request: FastifyRequest): Fault | undefined {
  if (statusCode === 413) {
    return new Fault(
      'too_large',
      `the body is larger than the limit of ${request.routeOptions.bodyLimit} bytes`,
    );
  }
  if (statusCode === 415) {
    const detail = `send the body as application/json or application/yaml; with curl, add -H 'Content-Type: application/json'`;
    return new Fault('unsupported_media_type', detail);
  }
  return statusCode < 500
    ? new Fault('bad_request', 'the address, headers or length of the request are malformed')
    : undefined;
}
