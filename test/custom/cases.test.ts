import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folderOf } from '../service/serving.js';
import { CASES, FILES, IN_3008, MINION } from './cases.js';
import { pythonOf, render, siteOf } from './fixtures.js';

const { SALT_PYTHON } = process.env;
const ALL = Object.values(CASES).flat();
const site = siteOf(FILES);

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%s', (source, text) => {
    expect(render(source, site, MINION)).toMatchObject(
      text === null ? { status: 422, code: expect.stringMatching(/^(runtime|undefined)$/) } : { text },
    );
  });
});

test.each(Object.entries(IN_3008))('in Salt 3008: %s', (source, text) => {
  expect(render(source, site, { ...MINION, profile: 'salt-3008' })).toMatchObject({ text });
});

describe.skipIf(!SALT_PYTHON)('with Salt', { timeout: 600_000 }, () => {
  const paired = (texts) => ALL.map(([source], i) => [source, texts[i]]);

  test('Salt gives the same', () => {
    const script = new URL('render_in_salt.py', import.meta.url).pathname;
    const input = JSON.stringify([MINION, ALL.map(([source]) => source)]);
    const lines = execFileSync(SALT_PYTHON, [script, folderOf(FILES)], { input, encoding: 'utf8' })
      .trim()
      .split('\n');
    const version = ['-c', 'import salt.version as v; print(v.__version_info__[0])'];
    const differences = Number(execFileSync(SALT_PYTHON, version)) === 3008 ? IN_3008 : {};
    expect(paired(lines.map((line) => JSON.parse(line)))).toEqual(
      ALL.map(([source, text]) => [source, differences[source] ?? text]),
    );
  });

  test("each of Salt's exceptions has a stand-in, which derives from all that it does", () => {
    const script = `import json, salt.exceptions as e
print(json.dumps({n: [b.__name__ for b in c.__mro__[1:-2]] for n, c in vars(e).items() if isinstance(c, type)}))`;
    const salts = JSON.parse(execFileSync(SALT_PYTHON, ['-c', script], { encoding: 'utf8' }));
    const context = { names: Object.keys(salts) };
    const ours = JSON.parse(render('{{ salt.u.bases(*names) | tojson }}', site, { context }).text);
    expect(ours.length).toBeGreaterThan(60);
    expect(ours).toEqual(Object.values(salts).map((bases) => expect.arrayContaining(bases)));
  });

  test("Salt's interpreter gives the same, with the real salt.utils", () => {
    const real = siteOf(FILES, { python: pythonOf({ command: [SALT_PYTHON] }), limits: { time: 60_000 } });
    const replies = ALL.map(([source]) => render(source, real, MINION));
    expect(
      paired(
        replies.map(({ text, code, detail }) => text ?? (/^(runtime|undefined)$/.test(code) ? null : detail)),
      ),
    ).toEqual(ALL);
  });
});
