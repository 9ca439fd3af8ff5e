import { describe, expect, test } from 'vitest';
import { replyOf } from './states-fixture.js';

describe('a failure', () => {
  test("lists every SLS's fault with its place, the first on top", () => {
    const files = {
      'a.sls': 'include: [b, nope]\nx: test.nop\n',
      'b.sls': 'y:\n  test.nop:\n    - name: {{ missing }}\n',
      'c.sls': 'z: test.nop\nx:\n  test.nop:\n    - require: z\n',
      'd.sls': 'w:\n  test.nop:\n',
    };
    expect(replyOf('states', files, { sls: ['a', 'c', 'd'] })).toMatchObject({
      status: 422,
      code: 'undefined',
      file: 'b.sls',
      line: 3,
      errors: [
        { code: 'undefined', file: 'b.sls', line: 3 },
        { code: 'state', file: 'a.sls', line: 1 },
        { code: 'state', file: 'c.sls', line: 2 },
        { code: 'state', file: 'd.sls', line: 2 },
      ],
    });
  });

  test('asks for the calls of all files at once, each once', () => {
    const call = (command) => `{{ sls }}: {test.nop: [{name: '{{ salt.cmd.run("${command}") }}'}]}\n`;
    const reply = replyOf(
      'states',
      { 'a.sls': call('id'), 'b.sls': call('ls'), 'c.sls': call('id') },
      { sls: ['*'] },
    );
    expect(reply.code).toBe('needs_answer');
    expect(reply.needs.map(({ args }) => args)).toEqual([['id'], ['ls']]);
  });

  test('is not_found, with near names, for an SLS that the request names', () => {
    const reply = replyOf('states', { 'nginx/init.sls': '' }, { sls: ['ngnix'] });
    expect(reply).toMatchObject({ status: 404, code: 'not_found' });
    expect(JSON.stringify(reply)).toContain('nginx');
  });

  test.each(['states', 'top'])('is not_found for a saltenv that /%s names', (route) => {
    expect(replyOf(route, {}, { saltenv: 'qa' }).status).toBe(404);
  });

  test('points into a top file that does not render', () => {
    const reply = replyOf('top', { 'top.sls': "base:\n  '*':\n    - {{ grains.role }}\n" });
    expect(reply).toMatchObject({ code: 'undefined', file: 'top.sls', line: 3 });
  });

  test('ends at once at a limit', () => {
    const files = { 'a.sls': '{{ nope }}', 'b.sls': "{{ 'x' * 10 ** 10 }}" };
    expect(replyOf('states', files, { sls: ['a', 'b'] }).code).toBe('limit');
  });
});

describe('includes inside one another', () => {
  const chain = (prefix, length) =>
    Object.fromEntries(
      Array.from({ length }, (_, i) => [
        `${prefix}s${i}.sls`,
        i + 1 < length ? `include: [s${i + 1}]` : 'x: test.nop',
      ]),
    );
  const pillarTop = { 'pillar:top.sls': "base: {'*': [s0]}" };

  test.each([
    [201, 200],
    [202, 422],
  ])('%i files give %i', (length, status) => {
    expect(replyOf('states', chain('', length), { sls: ['s0'] }).status).toBe(status);
    expect(replyOf('pillar', { ...pillarTop, ...chain('pillar:', length) }).status).toBe(status);
  });
});

test('a tree that needs the minion can be previewed', () => {
  const files = { 'a.sls': "x:\n  test.nop:\n    - name: {{ salt['cmd.run']('id') }}\n" };
  const reply = replyOf('states', files, { sls: ['a'], format: 'low', on_unanswered: 'unknown' });
  expect(reply).toMatchObject({ data: [{ name: '<computed>' }], warnings: [{ code: 'unanswered' }] });
});
