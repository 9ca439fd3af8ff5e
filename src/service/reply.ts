import { Fault } from '../base/fault.js';
import { problemOf } from '../salt/operations/problem.js';
import { replyBytes, withTags } from '../semantics/json/index.js';
import type { Dict } from '../semantics/values/dict.js';
import { dumpReply } from '../yaml/dump.js';

/** See semantics/json/typed.ts. */
export const TYPED_JSON = 'application/vnd.saltern.typed+json';

export const MEDIA_TYPES = {
  json: 'application/json; charset=utf-8',
  yaml: 'application/yaml; charset=utf-8',
  typed: TYPED_JSON,
  aliased: `${TYPED_JSON}; aliases=true`,
  text: 'text/plain; charset=utf-8',
  problem: 'application/problem+json; charset=utf-8',
};

/** How the caller wants a success. A failure is a problem in JSON until http/ sends it. */
export type Form = 'json' | 'yaml' | 'typed' | 'aliased' | 'text';

export interface Reply {
  readonly status: number;
  readonly type: string;
  readonly bytes: Uint8Array;
  /** A failure's code, for the log and the metrics. */
  readonly code?: string;
}

/** Fails with `bad_request` if text is wanted and `body` has none. */
export function replyOf(status: number, body: Dict, form: Form): Reply {
  if (status === 200) return { status, type: MEDIA_TYPES[form], bytes: encode(body, form) };
  const code = body.get('code') as string;
  return { status, type: MEDIA_TYPES.problem, bytes: replyBytes(body), code };
}

export function statusOf(problem: Dict): number {
  return problem.get('status') as number;
}

export function problemReply(fault: Fault): Reply {
  const problem = problemOf(fault);
  return replyOf(statusOf(problem), problem, 'json');
}

function encode(body: Dict, form: Form): Buffer {
  if (form === 'json') return replyBytes(body);
  if (form === 'typed') return replyBytes(withTags(body));
  if (form === 'aliased') return replyBytes(withTags(body, { aliases: true }));
  if (form === 'yaml') return Buffer.from(dumpReply(body));
  const text = body.get('text');
  if (typeof text === 'string') return Buffer.from(text);
  throw new Fault('bad_request', 'this reply has no text: accept application/json or application/yaml');
}
