import { describe, expect, test } from 'vitest';
import { ask, memorySite } from '../site.js';

const check = (files, more = {}, site = undefined) => ask('check', { sls: ['a'], files, ...more }, site);
const codes = ({ data }) => data.map(({ severity, code }) => `${severity} ${code}`);
const managed = (id, engine, more = '') =>
  `/${id}: {file.managed: [source: 'salt://${id}', template: ${engine}${more}]}\n`;

describe('the coverage', () => {
  test('has each file once, with why it was skipped, and the unanswered calls by name', () => {
    const site = memorySite({
      pillarRoots: {
        base: {
          'top.sls': "base: {'*': [ok, bad, py]}",
          'ok.sls': 'v: 1',
          'bad.sls': '{% if',
          'py.sls': '#!py\n',
        },
      },
    });
    const { coverage } = check(
      {
        'a.sls': `include: [part, py, broken]\n${managed('t', 'jinja')}${managed('m', 'mako')}${managed('u', 'jinja')}`,
        'part.sls': `{% from 'map.jinja' import v %}p: test.nop\n${managed('c', 'jinja', ', context: {{ v }}')}`,
        'map.jinja':
          "{% set v = salt['cmd.run']('x') %}{% do salt['mine.get']('*', 'f') %}{% do salt['cmd.run']('y') %}",
        'py.sls': '#!py\n',
        'broken.sls': '{{ nothing }}',
        ...{ t: 'text', m: 'text', u: '{{ nothing }}', c: 'text' },
      },
      {},
      site,
    );
    const brief = (files) => files.map((file) => Object.values(file).join(' '));
    expect(coverage.states).toBe(5);
    expect(brief(coverage.checked)).toEqual(['a.sls states', 't states', 'ok.sls pillar']);
    expect(brief(coverage.in_part)).toEqual(['part.sls states']);
    expect(brief(coverage.skipped).sort()).toEqual([
      'bad.sls pillar it does not render',
      'broken.sls states it does not render',
      'c states it is binary, or its context is known only to the minion',
      'm states only Salt can render it',
      'py.sls pillar only Salt can render it',
      'py.sls states only Salt can render it',
      'u states it does not render',
    ]);
    expect(coverage.unanswered).toEqual(['cmd.run', 'mine.get', 'pillar_sls']);
  });

  test('is the same when the request is repeated', () => {
    const site = memorySite({
      roots: {
        base: { 'a.sls': "{% from 'm' import v %}a: test.nop", m: "{% set v = salt['cmd.run']('x') %}" },
      },
      pillarRoots: { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': 'v: {{ 1 }}' } },
    });
    const [first, ...later] = [1, 2, 3, 4].map(() => ask('check', { sls: ['a'] }, site).coverage);
    expect([first.checked.length, first.in_part.length]).toEqual([1, 1]);
    expect(later).toEqual([first, first, first]);
  });
});

describe('a run with no state', () => {
  test.each([
    ['only Salt can render it', { 'a.sls': '#!py\n' }, {}],
    ['a call with no answer', { 'a.sls': "{% if salt['cmd.run']('x') %}a: test.nop{% endif %}" }, {}],
    ['it does not render', { 'a.sls': '{{ nothing }}' }, { ignore: [{ code: 'undefined' }] }],
    [
      'no target of the top file matches the minion',
      { 'top.sls': 'base: {web1: [a]}', 'a.sls': 'a: test.nop' },
      { sls: undefined },
    ],
    ['there is no top file', { 'a.sls': 'a: test.nop' }, { sls: undefined }],
  ])('is an error: %s', (why, files, more) => {
    expect(check(files, more).data.at(-1)).toMatchObject({
      code: 'nothing_checked',
      severity: 'error',
      detail: expect.stringContaining(why),
    });
  });

  test('is no error if all was seen, and no second one if another says why', () => {
    expect(codes(check({ 'a.sls': '{% if false %}a: test.nop{% endif %}' }))).toEqual([]);
    expect(codes(check({ 'top.sls': "base: {'*': []}" }, { sls: undefined }))).toEqual([]);
    expect(codes(check({ 'a.sls': '{{ nothing }}' }))).toEqual(['error undefined']);
  });
});

describe('a comment', () => {
  const needs = (first, above = '') =>
    `a:\n  test.nop:\n    - require:\n${above}      - test: x ${first}\n      - test: z\n`;
  const left = (text) => check({ 'a.sls': text }).data.map(({ detail }) => /'test: ([xz])'/.exec(detail)[1]);

  test.each([
    ['on its line', needs('# saltern: ignore missing_requisite')],
    [
      'with several codes and a reason',
      needs('# saltern: ignore retyped, missing_requisite because of the reactor'),
    ],
    ['with no code', needs('# saltern: ignore')],
    ['of Jinja', needs('{# saltern: ignore #}')],
    ['alone on the line above', needs('', '      # saltern: ignore missing_requisite\n')],
    ['in a file with CRLF and a BOM', `\ufeff${needs('# saltern: ignore').replaceAll('\n', '\r\n')}`],
  ])('%s silences that one finding', (_how, text) => expect(left(text)).toEqual(['z']));

  test('silences no other code', () => expect(left(needs('# saltern: ignore retyped'))).toEqual(['x', 'z']));

  test('works in a managed template and in the pillar', () => {
    const failing = (comment) => {
      const pillarRoots = { base: { 'top.sls': "base: {'*': [p]}", 'p.sls': `v: {{ nothing }} ${comment}` } };
      return codes(
        check(
          { 'a.sls': managed('t', 'jinja'), t: `${comment}\n{{ nothing }}` },
          {},
          memorySite({ pillarRoots }),
        ),
      );
    };
    expect(failing('')).toEqual(['error undefined', 'error undefined']);
    expect(failing('{# saltern: ignore undefined #}')).toEqual([]);
  });
});
