/** From a test file's YAML to its tests. Every failure is a `bad_request` Fault at its line. */
import { nearMatches } from '../../../base/near.js';
import { update } from '../../../salt/data/merge.js';
import { str } from '../../../semantics/operations/print.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { pack } from '../../../service/pack.js';
import type { Expectation } from '../case.js';
import type { ListedTest, TestSpan } from '../report.js';
import { TestDocument } from './document.js';
import { PUBLIC_KINDS, TEST_FILE } from './schema.js';

export interface Test extends ListedTest {
  /** Its own, over those of its file. */
  readonly fields: Dict;
  readonly expect: readonly Expectation[];
  /** Where a field stands. */
  spanOf(field: string): TestSpan;
}

const MERGED: readonly Value[] = ['grains', 'pillar', 'pillar_override', 'opts', 'files', 'pillar_files'];
const JOINED: readonly Value[] = ['answers', 'ignore', 'pillar_from'];
/** Each group says one thing in several ways. A test that uses any of them replaces its file's. */
const RIVALS: readonly (readonly string[])[] = [
  ['platform', 'platforms', 'target'],
  ['profile', 'releases'],
  ['id', 'target'],
];
const NEVER_EMPTY = ['tests', 'expect', 'sls', 'platforms', 'releases'];

/** The tests of a file with their lines, for an editor. Fails as a run of that file would. */
export function listTests(text: string, path: string): ListedTest[] {
  return testsIn(new TestDocument(path, text)).map(({ name, at }) => ({ name, at }));
}

export function testsIn(document: TestDocument): Test[] {
  document.check(TEST_FILE, document.value ?? new Dict(), document.at());
  const file = document.value as Dict;
  checkFields(document, file);
  const tests = file.get('tests') as Dict[];
  const names = new Set<string>();
  return tests.map((test, index) => {
    const name = test.get('name') as string;
    if (names.has(name))
      throw document.fault('another test of this file has this name', document.at(test, 'name'));
    names.add(name);
    checkFields(document, test);
    const expect = test.get('expect') as Value[];
    return {
      name,
      at: document.at(tests, index),
      fields: inherited(file, test),
      expect: expect.map((item, at) => expectationOf(document, item, document.at(expect, at))),
      spanOf: (field) => document.at(test.has(field) ? test : file, field),
    };
  });
}

function checkFields(document: TestDocument, fields: Dict): void {
  for (const key of NEVER_EMPTY) {
    const value = fields.get(key);
    if (Array.isArray(value) && value.length === 0)
      throw document.fault(`"${key}" must not be empty`, document.at(fields, key));
  }
  for (const group of RIVALS) {
    const [first, second] = group.filter((key) => fields.has(key));
    if (second) throw document.fault(`"${second}" does not go with "${first}"`, document.at(fields, second));
  }
}

function inherited(file: Dict, test: Dict): Dict {
  const fields = file.copy();
  for (const group of RIVALS)
    if (group.some((key) => test.has(key))) for (const key of group) fields.delete(key);
  test.each((own, key) => {
    const shared = fields.get(key);
    if (shared !== undefined && MERGED.includes(key))
      fields.set(key, update(deepCopy(shared), deepCopy(own)));
    // The first answer that fits counts, and the last pillar file.
    else if (shared !== undefined && JOINED.includes(key))
      fields.set(key, (key === 'answers' ? [own, shared] : [shared, own]).flat());
    else fields.set(key, own);
  });
  for (const key of ['tests', 'name', 'expect']) fields.delete(key);
  return fields;
}

function expectationOf(document: TestDocument, item: Value, at: TestSpan): Expectation {
  if (item === 'snapshot') return { kind: 'snapshot', at, fields: pack(new Dict()) };
  const keys = item instanceof Dict ? item.keys() : [];
  const kind = keys.map((key) => PUBLIC_KINDS.find(({ name }) => name === key)).find(Boolean);
  if (!kind || !(item instanceof Dict)) {
    const names = PUBLIC_KINDS.map(({ name }) => name);
    const near = (item instanceof Dict ? keys : [item]).flatMap((word) =>
      nearMatches(str(word), [...names, 'snapshot']),
    );
    throw document.fault(
      `an expectation is the word snapshot, or a mapping with one of ${names.join(', ')}`,
      at,
      near,
    );
  }
  document.check(kind.schema, item, at);
  const flaw = kind.flaw?.(item);
  if (flaw) throw document.fault(flaw.detail, flaw.key === undefined ? at : document.at(item, flaw.key));
  return {
    kind: kind.name,
    at,
    fields: pack(item),
    keys: Object.fromEntries(keys.map((key) => [key, document.at(item, key)])),
  };
}
