import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS, withLimits } from '../../src/base/limits.js';
import { fnmatch } from '../../src/semantics/library/fnmatch.js';
import { repr } from '../../src/semantics/operations/print.js';
import { compileRegex, escapeRegex, IGNORECASE } from '../../src/semantics/regex/index.js';

const failsWith = (code) => expect.objectContaining({ code });

describe('regular expressions', () => {
  it('counts positions in code points', () => {
    const { start, end } = compileRegex('b+').search('😀abb');
    expect([start, end]).toEqual([2, 4]);
  });

  it('tries every alternative for a full match', () => {
    expect(compileRegex('a|ab').fullmatch('ab').group()).toBe('ab');
    expect(compileRegex('a').fullmatch('a\n')).toBeNull();
  });

  it('splits and finds at empty matches too', () => {
    expect(compileRegex('(,)|\\b').split('a,b')).toEqual(['', null, 'a', ',', '', null, 'b', null, '']);
    expect(repr(compileRegex('(a)|(b*)').findall('ab'))).toBe("[('a', ''), ('', 'b'), ('', '')]");
  });

  it('matches any escaped text, even in verbose mode', () => {
    const holds = (text) => compileRegex(`(?x)${escapeRegex(text)}`).fullmatch(text) !== null;
    fc.assert(fc.property(fc.string({ unit: 'binary-ascii' }), holds), { seed: 1, numRuns: 300 });
  });

  it('keeps one compiled pattern for each text and flags', () => {
    expect(compileRegex('a')).toBe(compileRegex('a'));
    expect(compileRegex('a', IGNORECASE).match('A')).not.toBeNull();
    expect(compileRegex('a').match('A')).toBeNull();
  });

  it.each(['\\N{EM DASH}', '(?a:\\W)'])('refuses %s', (pattern) => {
    expect(() => compileRegex(pattern)).toThrow(failsWith('unsupported'));
  });

  it('stops at the nesting limit', () => {
    const nested = (depth) => () => compileRegex(`${'('.repeat(depth)}a${')'.repeat(depth)}`);
    expect(nested(DEFAULT_LIMITS.nesting)).not.toThrow();
    expect(nested(DEFAULT_LIMITS.nesting + 1)).toThrow(failsWith('limit'));
  });

  it('counts the steps of its own backtracking', () => {
    const work = () => compileRegex('(a*)*b').match('a'.repeat(40));
    expect(() => withLimits({ ...DEFAULT_LIMITS, steps: 10_000 }, work)).toThrow(failsWith('limit'));
  });

  it('limits how many ways back it keeps', () => {
    const match = (length) => () =>
      withLimits({ ...DEFAULT_LIMITS, output: 100_000 }, () =>
        compileRegex('(a?)*').match('a'.repeat(length)),
      );
    expect(match(300)).not.toThrow();
    expect(match(3000)).toThrow(failsWith('limit'));
  });
});

describe('fnmatch', () => {
  it.each([
    ['web1', 'web*', true],
    ['Web1', 'web*', false],
    ['a/.b\n', '*b?', true],
    ['web3', 'web[1-3]', true],
    ['web3', 'web[!1-3]', false],
    ['^', '[^a]', true],
    [']', '[]]', true],
    ['[!]', '[!]', true],
    ['b', '[c-a]', false],
    ['\\x', '\\*', true],
    ['a', '{a,b}', false],
    ['😀', '?', true],
    ['a'.repeat(200), `${'*a'.repeat(50)}b`, false],
  ])('%j against %j is %s', (name, pattern, expected) => {
    expect(fnmatch(name, pattern)).toBe(expected);
  });
});
