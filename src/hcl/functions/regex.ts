/** Regexes by RE2's rules. re2js is a port of Go's engine, and so takes linear time too. */

import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type { RE2JS } from 're2js';
import { checkSize, spend } from '../../base/limits.js';
import { say } from '../../base/message.js';
import { invalid } from '../values/faults.js';
import { DYNAMIC, STRING } from '../values/types.js';
import { type HclValue, Mapping, Null, Sequence, stringOf, typeOf } from '../values/value.js';
import { type Functions, fixed, TEXT } from './define.js';

interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, then each group. One that took no part is null. */
  readonly groups: readonly (string | null)[];
}

const compiled = new LRUCache<string, RE2JS>({ max: 64 });

export function compile(pattern: string): RE2JS {
  spend(100 + pattern.length);
  let regex = compiled.get(pattern);
  if (regex) return regex;
  // Loaded on first use, since it is large and most templates have no regex.
  const library: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  try {
    regex = library.RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof library.RE2JSSyntaxException)) throw error;
    throw invalid(say`the pattern is not valid for RE2: ${error.getDescription()}`);
  }
  compiled.set(pattern, regex);
  return regex;
}

function* matches(regex: RE2JS, text: string): Generator<Match> {
  spend((text.length * regex.programSize()) >> 6);
  const matcher = regex.matcher(text);
  for (let from = 0, lastEnd = -1; from <= text.length && matcher.find(from); ) {
    spend(10);
    const [start, end] = [matcher.start(), matcher.end()];
    // Go skips an empty match right after another match.
    if (end > lastEnd)
      yield {
        start,
        end,
        groups: Array.from({ length: regex.groupCount() + 1 }, (_, at) => matcher.group(at)),
      };
    lastEnd = end;
    from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

/** In `replacement`, `$1`, `$name` and `${name}` stand for groups, and `$$` for a dollar sign. */
export function replaceMatches(pattern: string, text: string, replacement: string): string {
  const regex = compile(pattern);
  const names = new Map(Object.entries(regex.namedGroups()));
  let result = '';
  let from = 0;
  for (const { start, end, groups } of matches(regex, text)) {
    result += text.slice(from, start);
    let size = result.length;
    spend(replacement.length >> 2);
    result += replacement.replace(/\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu, (_, bare, braced) => {
      const name: string | undefined = bare ?? braced;
      if (name === undefined) return '$';
      const group = groups[/^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? '';
      size += group.length;
      checkSize(size);
      return group;
    });
    checkSize(result.length);
    from = end;
  }
  return result + text.slice(from);
}

/** A match is a string, a tuple of its groups, or an object of its named groups. */
function shaper(regex: RE2JS): (groups: Match['groups']) => HclValue {
  const named = Object.entries(regex.namedGroups());
  if (named.length > 0 && named.length < regex.groupCount())
    throw invalid(say`a pattern cannot have both named and unnamed groups`);
  return (groups) => {
    const values = groups.map((group) => (group === null ? new Null(STRING) : stringOf(group)));
    if (named.length > 0)
      return new Mapping(
        'object',
        named.map(([name, at]) => [name, values[at]]),
      );
    return values.length > 1 ? new Sequence('tuple', values.slice(1)) : values[0];
  };
}

export const regexFunctions: Functions = {
  /** regex("(\\d+)-(\\d+)", "1-2") is ["1", "2"] */
  regex: fixed([TEXT, TEXT], DYNAMIC, (pattern, text) => {
    const regex = compile(pattern);
    const [first] = matches(regex, text);
    if (!first) throw invalid(say`the pattern matches nothing in the string`);
    return shaper(regex)(first.groups);
  }),
  /** regexall("\\d", "a1b2") is ["1", "2"] */
  regexall: fixed([TEXT, TEXT], DYNAMIC, (pattern, text) => {
    const regex = compile(pattern);
    const shape = shaper(regex);
    const element = typeOf(shape(new Array(regex.groupCount() + 1).fill('')));
    return new Sequence(
      'list',
      Array.from(matches(regex, text), ({ groups }) => shape(groups)),
      element,
    );
  }),
};
