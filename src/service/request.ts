import { Fault } from '../base/fault.js';
import { withLimits } from '../base/limits.js';
import { loadDocument } from '../config/document.js';
import { checkShape } from '../config/shape.js';
import { loadJson } from '../python/json/index.js';
import type { Dict } from '../python/values/dict.js';
import type { Value } from '../python/values/object.js';
import type { Host } from './host.js';
import type { Shapes } from './schemas.js';

/** A request as it arrived. Only a render process parses it. */
export interface Body {
  readonly bytes: Uint8Array;
  readonly syntax: 'json' | 'yaml';
}

/** What a request asks of the roots. */
export interface Want {
  readonly revision?: string;
  readonly saltenvs: readonly string[];
}

const TARGETS: Partial<Record<keyof Shapes, readonly string[]>> = {
  render: ['sls', 'path', 'source'],
  context: ['sls', 'path'],
};

/** Fails with `bad_request`. */
export function parseBody({ bytes, syntax }: Body, host: Host): Value {
  const what = `the ${syntax.toUpperCase()} body`;
  return withLimits(host.limits, () => loadDocument(bytes, what, syntax === 'json' ? loadJson : undefined));
}

/** Fails with `bad_request` unless `request` is a whole request for `route`. */
export function checkRequest(route: keyof Shapes, request: Value, host: Host): asserts request is Dict {
  checkShape(host.shapes[route], request);
  const fields = request as Dict;
  const targets = TARGETS[route];
  if (targets && targets.filter((name) => fields.has(name)).length !== 1) {
    throw new Fault('bad_request', `give exactly one of ${targets.map((name) => `"${name}"`).join(', ')}`);
  }
  if (fields.has('from_sls') && !fields.has('path'))
    throw new Fault('bad_request', '"from_sls" goes with "path"');
  checkNow(fields, 'now');
}

/** As `checkRequest`, for some of a request's fields, found at `where`. */
export function checkPart(route: keyof Shapes, part: Value, where: string, host: Host): asserts part is Dict {
  checkShape({ ...host.shapes[route], required: [] }, part, where);
  checkNow(part as Dict, `${where}.now`);
}

/** The revision of the first request, and the saltenvs of them all. */
export function wantOf(...requests: Dict[]): Want {
  const saltenvs = new Set(requests.map((request) => request.get('saltenv')));
  return {
    revision: requests[0].get('revision') as string | undefined,
    saltenvs: [...saltenvs].filter((name) => typeof name === 'string'),
  };
}

function checkNow(fields: Dict, where: string): void {
  const now = fields.get('now');
  if (typeof now !== 'string') return;
  const day = now.slice(0, 10);
  // Date rolls 30 February over into March.
  if (Number.isNaN(Date.parse(now)) || !new Date(day).toJSON()?.startsWith(day))
    throw new Fault('bad_request', `"${where}" is not a real time`);
}
