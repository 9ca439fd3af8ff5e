import { expect, test } from 'vitest';
import { Edit, Problems } from '../../src/project/editor/problems.js';

const TEXT = 'one\ntwo\nthree\n';
const at = (line, code, detail = code) => ({ code, detail, line, column: 1, end_column: 4, minions: [] });
const shown = ({ list }) => list.map(({ finding, range }) => `${range.start.line} ${finding.detail}`);

function settled(quick, whole) {
  const problems = new Problems();
  problems.checkedQuickly(quick, TEXT, false);
  problems.checkedWhole(whole, TEXT);
  return problems;
}

function typed(problems, text, quick) {
  problems.edited(new Edit(TEXT, text));
  problems.checkedQuickly(quick, text, false);
  return shown(problems);
}

test('a quick check removes only what it had found itself', () => {
  const problems = settled([at(1, 'undefined')], [at(1, 'undefined'), at(2, 'missing_requisite')]);
  expect(typed(problems, `#\n${TEXT}`, [])).toEqual(['3 missing_requisite']);
});

test('a finding whose own text is edited goes at once', () => {
  const problems = settled([], [at(2, 'missing_requisite'), at(3, 'state')]);
  expect(typed(problems, TEXT.replace('two', 'too'), [])).toEqual(['3 state']);
});

test('what the whole check has refuted does not come back at the next key', () => {
  const problems = settled([at(1, 'undefined')], []);
  expect(typed(problems, `#\n${TEXT}`, [at(2, 'undefined'), at(3, 'retyped')])).toEqual(['3 retyped']);
});

test('a quick check that ends after the whole one changes nothing', () => {
  const problems = new Problems();
  problems.checkedWhole([at(1, 'state')], TEXT);
  problems.checkedQuickly([at(2, 'undefined')], TEXT, true);
  expect(shown(problems)).toEqual(['1 state']);
});

test("the whole check's wording stays, and a quick one's follows the text", () => {
  const problems = settled([at(1, 'state', 'brief')], [at(1, 'state', 'full')]);
  problems.checkedQuickly([at(1, 'state', 'brief'), at(2, 'undefined', 'old')], TEXT, false);
  problems.checkedQuickly([at(1, 'state', 'brief'), at(2, 'undefined', 'new')], TEXT, false);
  expect(shown(problems)).toEqual(['1 full', '2 new']);
});

test('while the file does not parse, its other findings stay', () => {
  const problems = settled([at(1, 'undefined')], [at(1, 'undefined')]);
  expect(typed(problems, `${TEXT}{{`, [at(4, 'syntax')])).toEqual(['1 undefined', '4 syntax']);
  problems.checkedWhole([at(4, 'syntax')], `${TEXT}{{`);
  expect(shown(problems).sort()).toEqual(['1 undefined', '4 syntax']);
  problems.checkedWhole([], TEXT);
  expect(shown(problems)).toEqual([]);
});
