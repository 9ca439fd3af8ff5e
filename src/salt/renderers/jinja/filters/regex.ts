import { unsupported } from '../../../../base/fault.js';
import { say } from '../../../../base/message.js';
import { requireText } from '../../../../jinja/arguments.js';
import { fnmatch } from '../../../../semantics/library/fnmatch.js';
import { toList } from '../../../../semantics/operations/iterate.js';
import { truthy } from '../../../../semantics/operations/truth.js';
import {
  compileRegex,
  escapeRegex,
  IGNORECASE,
  MULTILINE,
  type Pattern,
} from '../../../../semantics/regex/index.js';
import { latin1Bytes } from '../../../../semantics/text/codec.js';
import { type Builtin, type Builtins, builtin } from '../../../../semantics/values/builtin.js';
import { attempt } from '../../../../semantics/values/exceptions.js';
import type { Value } from '../../../../semantics/values/object.js';
import { Bytes, Markup, Tuple, textOf } from '../../../../semantics/values/types.js';
import type { SaltContext } from '../../../context/minion.js';

const FLAGS = 'ignorecase?, multiline?';

function compiled(pattern: Value, ignoreCase: Value = false, multiline: Value = false): Pattern {
  if (pattern instanceof Bytes) throw unsupported(say`a regular expression of bytes is not supported`);
  const flags = (truthy(ignoreCase) ? IGNORECASE : 0) | (truthy(multiline) ? MULTILINE : 0);
  return compileRegex(requireText(pattern, say`the pattern`), flags);
}

function groupsFilter(method: 'search' | 'match'): Builtin<SaltContext> {
  return builtin(`txt, rgx, ${FLAGS}`, ({ minion }, text, pattern, ignoreCase, multiline) => {
    const match = compiled(pattern, ignoreCase, multiline)[method](requireText(text, say`the text to match`));
    if (!match) return null;
    const groups = match.groups();
    return new Tuple(groups.length === 0 && minion.release.jinja.givesWholeMatch ? [match.group(0)] : groups);
  });
}

function escaped(value: Value): Value {
  if (value instanceof Bytes) return latin1Bytes(escapeRegex(value.data.toString('latin1')));
  const text = escapeRegex(requireText(value, say`the text to escape`));
  return value instanceof Markup ? new Markup(text) : text;
}

/** Whether one of the expressions matches as a glob or as a regex. Without expressions, `undefined`. */
function isListed(value: Value, expressions: Value): boolean | undefined {
  if (!truthy(expressions)) return undefined;
  const text = textOf(value);
  return (textOf(expressions) === undefined ? toList(expressions) : [expressions]).some((expression) => {
    const pattern = textOf(expression);
    if (text === undefined || pattern === undefined) return false;
    return fnmatch(text, pattern) || Boolean(attempt(() => compileRegex(`\\A${pattern}\\Z`).match(text)));
  });
}

// 'web1' is match('web\\d') -> True
export const matchTest = builtin<SaltContext>(
  `txt, rgx, ${FLAGS}`,
  (context, ...args) => REGEX_FILTERS.regex_match.run(context, ...args) !== null,
);

export const REGEX_FILTERS: Builtins<SaltContext> = {
  // 'a-12' | regex_search('(\\d+)') -> ('12',)
  regex_search: groupsFilter('search'),
  // 'a-12' | regex_match('(\\d+)') -> None
  regex_match: groupsFilter('match'),
  // 'a b' | regex_replace('\\s', '_') -> 'a_b'
  regex_replace: builtin(`txt, rgx, val, ${FLAGS}`, (_, text, pattern, replacement, ignoreCase, multiline) =>
    compiled(pattern, ignoreCase, multiline).sub(
      requireText(replacement, say`the replacement`),
      requireText(text, say`the text to match`),
    ),
  ),
  // 'a.b' | regex_escape -> 'a\\.b'
  regex_escape: builtin('value', (_, value) => escaped(value)),
  // 'web1' | check_whitelist_blacklist(['web*'], ['web2']) -> True
  check_whitelist_blacklist: builtin(
    'value, whitelist?, blacklist?',
    (_, value, allowed = null, barred = null) => {
      const isBarred = isListed(value, barred) ?? false;
      return (isListed(value, allowed) ?? true) && !isBarred;
    },
  ),
};
