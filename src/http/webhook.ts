/** How a git host proves that a call of its webhook is its own. None of them can send a bearer token. */
import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { FastifyRequest } from 'fastify';
import { Fault } from '../base/fault.js';

/** GitHub and Gitea sign the body. */
const SIGNATURE = 'x-hub-signature-256';
/** GitLab sends the secret itself. */
const TOKEN = 'x-gitlab-token';
/** GitHub's own limit on a payload. */
const LARGEST_BODY = 25 * 1024 * 1024;

export function claimsWebhook({ headers }: FastifyRequest): boolean {
  return SIGNATURE in headers || TOKEN in headers;
}

/** Reads the body, and fails with `unauthorized` unless the caller knows `secret`. */
export async function verifyWebhook(request: FastifyRequest, secret: string): Promise<void> {
  const { [SIGNATURE]: signature, [TOKEN]: token } = request.headers;
  if (token !== undefined && same(token, secret)) return;
  if (signature !== undefined) {
    const hmac = createHmac('sha256', secret);
    await readBody(request, (chunk) => hmac.update(chunk));
    if (same(signature, `sha256=${hmac.digest('hex')}`)) return;
  }
  throw new Fault('unauthorized', 'the signature or token does not fit "webhook_secret"');
}

/** Passes the body through `use` and keeps none of it, since the caller may be anyone. Fails with `too_large`. */
export async function readBody({ raw }: { raw: Readable }, use?: (chunk: Buffer) => void): Promise<void> {
  if (raw.readableEnded) return;
  let size = 0;
  await new Promise((resolve, reject) => {
    const take = (chunk: Buffer): void => {
      size += chunk.length;
      if (size <= LARGEST_BODY) return void use?.(chunk);
      raw.off('data', take);
      reject(new Fault('too_large', `the body is larger than the limit of ${LARGEST_BODY} bytes`));
    };
    finished(raw.on('data', take)).then(resolve, () =>
      reject(new Fault('bad_request', 'the body did not arrive whole')),
    );
  });
}

/** By digest, so that the time taken says nothing of the secret. */
function same(given: string | string[], wanted: string): boolean {
  // Node reads a header's bytes as Latin-1.
  const bytes = Buffer.from(String(given), 'latin1');
  return timingSafeEqual(hash('sha256', bytes, 'buffer'), hash('sha256', wanted, 'buffer'));
}
