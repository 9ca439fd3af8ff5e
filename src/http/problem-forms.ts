import { loadJson, replyBytes } from '../semantics/json/index.js';
import type { Dict } from '../semantics/values/dict.js';
import { MEDIA_TYPES, type Reply } from '../service/reply.js';
import { listed, placeIn, visible } from '../service/wording.js';
import { dumpReply } from '../yaml/dump.js';

/**
 * `application/yaml` is not among them. Callers such as our Salt module ask for their results in YAML and read
 * their failures as JSON, which is YAML too.
 */
export const PROBLEM_TYPES = [
  'application/problem+json',
  'application/json',
  'application/problem+yaml',
  'text/plain',
];

/** The server's own process does the work, so a larger problem stays as it is. */
const MOST_BYTES = 256 * 1024;

export function problemAs(type: string, reply: Reply): Reply {
  if (type.endsWith('json') || reply.bytes.length > MOST_BYTES) return reply;
  const problem = loadJson(new TextDecoder().decode(reply.bytes)) as Dict;
  return type === 'text/plain'
    ? { ...reply, type: MEDIA_TYPES.text, bytes: Buffer.from(inWords(problem)) }
    : { ...reply, type: `${type}; charset=utf-8`, bytes: Buffer.from(dumpReply(problem)) };
}

function inWords(problem: Dict): string {
  const errors = listed(problem, 'errors');
  const failures = (errors.length > 0 ? errors : [problem]).flatMap((failure) => [
    [placeIn(failure), failure.get('code'), failure.get('detail')].filter(Boolean).join(': '),
    ...((failure.get('excerpt') as string | undefined)?.split('\n') ?? []),
    ...listed(failure, 'chain').map((step) => `  from ${placeIn(step)}`),
  ]);
  const needs = listed(problem, 'needs').map((call) => `needs: ${replyBytes(call)}`);
  return `${[...failures, ...needs].map(visible).join('\n')}\n`;
}
