import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_LEXER_OPTIONS as OPTIONS } from '../../src/jinja/syntax/nodes.js';
import { parse } from '../../src/jinja/syntax/parse.js';
import { recover, surroundingOf } from '../../src/jinja/syntax/recover.js';

test.each([
  ['{{ a }} {% if b %}c{% endif %}', '{{ a }} {% if b %}c{% endif %}'],
  ['a {{ b. }} {{ c }}', 'a          {{ c }}'],
  ['{{ b.\n{{ c }}', '     \n{{ c }}'],
  ["{{ 'b\n{{ c }}", '     \n{{ c }}'],
  ['{# b\n{{ c }}', '    \n{{ c }}'],
  ['{% if a %}{% for b in c %}{% endif %}', '{% if a %}                {% endif %}'],
  ['{% if %}a{% endif %}', '        a           '],
  ['{% for a in b %}{% if c %}', '{% for a in b %}{% if c %}\n{% endif %}{% endfor %}'],
])('%j is mended to %j', (source, text) => expect(recover(source, OPTIONS, {}).text).toBe(text));

test('any text is mended so that it parses, and has a surrounding', () => {
  const marks = ['{{', '}}', '{%', '%}', '{#', '#}', "'", '(', ')', '\n', ' ', '.', '-', '$', '\\', '% '];
  const tags = [
    'if a',
    'else',
    'endif',
    'for a in b',
    'endfor',
    'raw',
    'endraw',
    'set a',
    'block a required',
    'endblock',
  ];
  const pieces = fc.constantFrom(...marks, ...tags, ...tags.map((tag) => `{% ${tag} %}`));
  const syntaxes = fc.constantFrom(OPTIONS, { ...OPTIONS, line_statement_prefix: '%' });
  const property = fc.property(
    fc.array(pieces, { maxLength: 40, size: 'max' }),
    syntaxes,
    (parts, options) => {
      const source = parts.join('');
      const { text } = recover(source, options, {});
      parse(text, options, {});
      expect([...source].every((char, at) => [char, ' '].includes(text[at]))).toBe(true);
      const around = surroundingOf(source, options);
      if (around.kind === 'tag') expect(around.tokens[0].type).toMatch(/-start$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
