import { Fault } from '../base/fault.js';
import { withLimits } from '../base/limits.js';
import { say } from '../base/message.js';
import { nearMatches } from '../base/near.js';
import { loadDocument } from '../config/document.js';
import { checkShape } from '../config/shape.js';
import type { Rules } from '../salt/operations/operation.js';
import { OPERATIONS, type Route } from '../salt/operations/registry.js';
import { loadJson, withoutTags } from '../semantics/json/index.js';
import type { Outline } from '../semantics/json/load.js';
import type { Dict } from '../semantics/values/dict.js';
import type { Value } from '../semantics/values/object.js';
import { loadYaml } from '../yaml/load.js';
import type { Host } from './host.js';

/** A request as it arrived. Only a render process parses it. */
export interface Body {
  readonly bytes: Uint8Array;
  readonly syntax: 'json' | 'yaml' | 'typed';
}

/** What a request asks of the roots. */
export interface Want {
  readonly revision?: string;
  readonly saltenvs: readonly string[];
}

/** Fails with `bad_request`. Only plain JSON heeds `outline`. */
export function parseBody({ bytes, syntax }: Body, host: Host, outline?: Outline): Value {
  const what = `the ${syntax === 'yaml' ? 'YAML' : 'JSON'} body`;
  const loaders = {
    json: (text: string): Value => loadJsonBody(text, outline),
    yaml: loadYamlBody,
    typed: (text: string): Value => withoutTags(loadJsonBody(text)),
  };
  return withLimits(host.limits, () => loadDocument(bytes, what, loaders[syntax]));
}

/** A template that is pasted into a JSON string is the usual cause of a raw line break. */
function loadJsonBody(text: string, outline?: Outline): Value {
  try {
    return loadJson(text, outline);
  } catch (error) {
    if (error instanceof Fault && /[\r\n]/.test(text[error.offset ?? -1] ?? ''))
      error.reword(
        say`${error.detail}. Write a line break as \\n, or send application/yaml with the text under "source: |"`,
      );
    throw error;
  }
}

/** The text under `source: |`, and the start of the first line that is not part of it. */
const PASTED = /^(source: *\|[-+]? *\r?\n(?:(?:[ #].*)?\r?\n)*)(?!---|\.\.\.)([^\s#][^\s:]*)/m;

/** A template that is pasted without indentation would be read as further fields, and fail in their terms. */
function loadYamlBody(text: string): Value {
  const found = PASTED.exec(text);
  if (!found) return loadYaml(text);
  const [, block, word] = found;
  const fields = Object.keys(OPERATIONS.render.schema.properties ?? {});
  const key = word.replace(/^['"]|['"]$/g, '');
  if (fields.includes(key) || nearMatches(key, fields).length > 0) return loadYaml(text);
  const detail =
    'this line is not indented, so it ends the text under "source: |": indent each line of the template';
  throw Object.assign(new Fault('bad_request', detail), { offset: found.index + block.length });
}

/** Fails with `bad_request` unless `request` is a whole request for `route`. */
export function checkRequest(route: Route, request: Value): asserts request is Dict {
  checkShape(OPERATIONS[route].schema, request);
  checkRules(OPERATIONS[route], request as Dict);
  checkNow(request as Dict, 'now');
}

/** As `checkRequest`, for some of a request's fields, found at `where`. */
export function checkPart(route: Route, part: Value, where: string): asserts part is Dict {
  checkShape({ ...OPERATIONS[route].schema, required: [] }, part, where);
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

function checkRules({ exactlyOne, goesWith = {} }: Rules, fields: Dict): void {
  if (exactlyOne && exactlyOne.filter((name) => fields.has(name)).length !== 1) {
    throw new Fault('bad_request', `give exactly one of ${exactlyOne.map((name) => `"${name}"`).join(', ')}`);
  }
  for (const [name, needed] of Object.entries(goesWith)) {
    if (needed && fields.has(name) && !fields.has(needed))
      throw new Fault('bad_request', `"${name}" goes with "${needed}"`);
  }
}

function checkNow(fields: Dict, where: string): void {
  const now = fields.get('now');
  if (typeof now !== 'string') return;
  const day = now.slice(0, 10);
  // Date rolls 30 February over into March.
  if (Number.isNaN(Date.parse(now)) || !new Date(day).toJSON()?.startsWith(day))
    throw new Fault('bad_request', `"${where}" is not a real time`);
}
