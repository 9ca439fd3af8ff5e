import { hash } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Fault } from '../base/fault.js';
import { SCOPES, type Scope, type Settings, type Token } from '../config/settings.js';
import { claimsWebhook, verifyWebhook } from './webhook.js';

type Caller = Omit<Token, 'token'>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** What a token needs for this route. Absent: the route is open. */
    scope?: Scope;
    /** Whether `webhook_secret` opens the route too. */
    webhook?: boolean;
  }
  interface FastifyRequest {
    caller: Caller | null;
  }
}

const ANYONE: Caller = { scopes: SCOPES };
const WEBHOOK: Caller = { name: 'webhook', scopes: [] };
const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

function isLoopback(name: string): boolean {
  if (name === '127.0.0.1' || name === 'localhost') return true;
  const address = name.replace(/^\[(.*)\]$/, '$1');
  const version = isIP(address);
  return version !== 0 && LOOPBACK.check(address, version === 6 ? 'ipv6' : 'ipv4');
}

/** Fails with `bad_request` if the settings would serve other machines with no token, and do not say so. */
export function checkExposure({ host, tokens, allow_unauthenticated }: Settings): void {
  if (tokens.length > 0 || allow_unauthenticated || isLoopback(host)) return;
  throw new Fault(
    'bad_request',
    `refusing to listen on ${host} with no tokens: set "tokens" or "tokens_file", or pass --allow-unauthenticated`,
  );
}

export function mayReadPillar(request: FastifyRequest): boolean {
  return request.caller?.scopes.includes('pillar') ?? false;
}

/** Decides on each request before its body is read, but for a webhook's, whose body is signed. */
export function guard(app: FastifyInstance, settings: Settings): void {
  const identify = settings.tokens.length > 0 ? byToken(settings.tokens) : byHost(settings);
  app.decorateRequest('caller', null);
  app.addHook('onRequest', (request, _reply, done) => {
    const { scope, webhook } = request.routeOptions.config;
    request.caller = identify(request);
    const isAllowed = scope === undefined || request.caller?.scopes.includes(scope);
    const hasToken = isAllowed && request.caller !== ANYONE;
    if (webhook && !hasToken && settings.webhook_secret !== undefined && claimsWebhook(request)) {
      return void verifyWebhook(request, settings.webhook_secret).then(() => {
        request.caller = WEBHOOK;
        done();
      }, done);
    }
    if (isAllowed) return done();
    if (request.caller) return done(new Fault('forbidden', `the token lacks the scope "${scope}"`));
    done(new Fault('unauthorized', 'send a valid token as "Authorization: Bearer TOKEN"'));
  });
}

function byToken(tokens: readonly Token[]): (request: FastifyRequest) => Caller | null {
  // Looked up by digest, so that the time taken says nothing of a token's characters.
  const digest = (token: string): string => hash('sha256', token, 'base64');
  const callers = new Map(tokens.map(({ token, ...caller }) => [digest(token), caller]));
  return ({ headers }) =>
    callers.get(digest(/^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '')) ?? null;
}

/** With no tokens, a web page could reach the server through a name of its own that it points at 127.0.0.1. */
function byHost({ allow_unauthenticated, allowed_hosts }: Settings): (request: FastifyRequest) => Caller {
  const allowed = new Set(allowed_hosts.map((name) => name.toLowerCase()));
  if (allow_unauthenticated && allowed.size === 0) return () => ANYONE;
  return (request) => {
    const name = request.hostname.toLowerCase();
    if (isLoopback(name) || allowed.has(name)) return ANYONE;
    throw new Fault(
      'forbidden',
      'with no tokens, the server answers only to loopback names and "allowed_hosts"',
    );
  };
}
