/** JSON both ways, and the serializers that are neither JSON nor YAML. */
import { dumpJson, loadJson } from '../../../dist/semantics/json/index.js';
import { ascii } from '../../../dist/semantics/operations/print.js';
import type { Chance } from '../chance.js';
import type { Kind } from '../kind.js';
import { type Call, type Calls, randomCall, randomData, runCall } from '../serializable.js';
import { build } from '../terms.js';

const LAYOUT = { indent: [null, 0, 2, '\t', -1, true], sort_keys: [true, false] };
const DUMPS = {
  ...LAYOUT,
  ensure_ascii: [true, false],
  separators: [[',', ':']],
  allow_nan: [false],
  skipkeys: [true],
};

const CALLS: Calls = {
  json: LAYOUT,
  tojson: DUMPS,
  python: {},
  xml: {},
  'slsutil.json': DUMPS,
  'slsutil.python': { indent: [0, 2, 4], width: [20, 120], sort_dicts: [false] },
  'slsutil.configparser': { allow_no_value: [true] },
  'slsutil.keyvalue': { separator: [': '], line_ending: ['\r\n'], quoting: [true] },
};

function randomJson(chance: Chance): string {
  const options = { indent: chance.choice([null, 1]), ensureAscii: chance.maybe() };
  const characters = [...dumpJson(build(randomData(chance, 0)), options)];
  const typo = chance.choice(['', ...'"\\,:[]{}0-+.eE u\n\t']);
  if (chance.maybe(0.6)) characters.splice(chance.randint(0, characters.length), chance.randint(0, 1), typo);
  return characters.join('');
}

export const kind: Kind<Call | string> = {
  generate: (chance) => (chance.maybe(0.25) ? randomJson(chance) : randomCall(chance, CALLS)),
  ours: (sample) => (typeof sample === 'string' ? ascii(loadJson(sample)) : runCall(sample)),
};
