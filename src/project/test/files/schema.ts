/** The shape of a test file. One schema checks a file and serves editors. */
import { check } from '../../../salt/operations/check.js';
import { MINION_FIELDS, SLS_LIST } from '../../../salt/operations/request-fields.js';
import {
  anything,
  choice,
  either,
  integer,
  listOf,
  name,
  only,
  type Schema,
} from '../../../salt/operations/schema.js';
import { PLATFORM_NAMES } from '../../../salt/releases/platforms.js';
import { FIXED_PROFILES } from '../../../salt/releases/profiles.js';
import { EXACT_RELEASES } from '../../../salt/releases/release.js';
import { KINDS } from '../kinds/registry.js';

/** A test runs on the files as they are. */
const { 'revision?': _revision, ...FROM_REQUEST } = MINION_FIELDS;

const RELEASES = Object.keys(EXACT_RELEASES);
const RELEASE = either([
  { ...integer(), minimum: Number(RELEASES[0]), maximum: Number(RELEASES.at(-1)) },
  choice([...RELEASES, ...FIXED_PROFILES]),
]);
const PILLAR_FILE = name(
  'A pillar SLS, a YAML or JSON file, or a folder with a `top.sls`, from the folder of the test file.',
);

/** What a file gives all its tests, and each test may give itself. */
const SHARED = {
  'sls?': either([SLS_LIST.items as Schema, SLS_LIST], 'SLS names or globs. Absent: the highstate.'),
  'platforms?': listOf(choice(PLATFORM_NAMES), 'It runs on each of these.'),
  'releases?': listOf(RELEASE, 'It runs as each of these releases of Salt, such as 3008.'),
  'target?': name('It runs for each minion of the inventory that this compound target means.'),
  'pillar_from?': either(
    [PILLAR_FILE, listOf(PILLAR_FILE)],
    'The whole pillar, from files. `pillar` is merged over it.',
  ),
  'ignore?': { ...check.request['ignore?'], description: 'Errors of the check that do not fail the test.' },
  'skip?': name('Why it is not run.'),
  ...FROM_REQUEST,
  'platform?': choice(PLATFORM_NAMES, 'One platform. `grains` is merged over it.'),
  'on_unanswered?': choice(
    ['fail', 'unknown'],
    '`fail`: any call with no answer fails the test. `unknown`: a branch on such a call is simply not taken.',
  ),
};

/** The kinds that a test file may name. */
export const PUBLIC_KINDS = [...KINDS.values()].filter(({ isInternal }) => !isInternal);

function fileWith(expectation: Schema): Schema {
  const test = only({ name: name('It is unique in its file.'), expect: listOf(expectation), ...SHARED });
  return only({ tests: listOf(test), ...SHARED });
}

/** Each expectation is then checked against its own kind, which gives a better message than a choice among all. */
export const TEST_FILE = fileWith(anything());

/** As JSON Schema, for editors. */
export function testFileSchema(): string {
  const bare = choice(['snapshot'], KINDS.get('snapshot')?.description);
  const whole = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A test file of saltern',
    ...fileWith(either([bare, ...PUBLIC_KINDS.map(({ schema }) => schema)])),
  };
  // A schema's own `name` is a text, and a field of that name has a schema.
  const standard = (key: string, value: unknown): unknown =>
    key === 'name' && typeof value === 'string' ? undefined : value;
  return `${JSON.stringify(whole, standard, 2)}\n`;
}
