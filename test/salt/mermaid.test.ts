import purify from 'dompurify';
import mermaid from 'mermaid';
import { expect, test } from 'vitest';
import { ask } from '../site.js';

// Without a browser, Mermaid's sanitizer has no methods. It plays no part in parsing.
Object.assign(purify, { addHook() {}, sanitize: (text) => text });
mermaid.initialize({});
const { maxEdges, maxTextSize } = mermaid.mermaidAPI.getConfig();

/** What Mermaid's own parser reads, with its stand-ins for entities turned into characters. */
async function drawn(text) {
  expect(text.length).toBeLessThanOrEqual(maxTextSize);
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  const shown = (label) => label.replace(/\ufb02°°(\d+)¶ß/g, (_, code) => String.fromCharCode(code));
  return {
    labels: [...db.getVertices().values()].map((vertex) => shown(vertex.text)),
    edges: db.getEdges().map((edge) => edge.text),
  };
}

const graphOf = (files) => ask('graph', { sls: ['a'], files, format: 'mermaid', mask: 'none' });
const state = (id, required = []) =>
  `${JSON.stringify(id)}:\n  test.nop:\n    - require: ${JSON.stringify(required)}\n`;
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

test.each([
  'set direction LR now',
  'direction  TB',
  'classDef x fill:#fff;',
  'style a:"b"',
  '/etc/lifestyle:<x>',
  '%%{init: {"theme": "dark"}}%%',
  'click n0 call x()',
  'end',
  '`a` *b* __c__ [d](http://e) fa:fa-car $$x$$',
  'a@{ shape: rect } --> b;',
  '\ufb02°°60¶ß é 😀',
])('Mermaid reads the ID %j as text', async (id) => {
  const { text } = graphOf({ 'a.sls': state(id) + state('z', [id.replace(/[*[]/g, '?')]) });
  expect(await drawn(text)).toEqual({
    labels: ['a', `${id}<br>test.nop`, 'z<br>test.nop'],
    edges: ['require'],
  });
});

test('a graph with more edges than Mermaid takes shows its files', async () => {
  const withEdges = (count) =>
    graphOf({
      'a.sls': `include: [b]\n${numbered(count - 1, (i) => state(`s${i}`, ['base'])).join('')}`,
      'b.sls': state('base'),
    });
  const full = withEdges(maxEdges);
  expect(full.warnings).toEqual([]);
  expect((await drawn(full.text)).edges).toHaveLength(maxEdges);

  const over = withEdges(maxEdges + 1);
  expect(over.warnings).toMatchObject([{ code: 'graph_folded' }]);
  expect(over.data.edges).toHaveLength(maxEdges + 1);
  expect(await drawn(over.text)).toEqual({ labels: ['a', 'b'], edges: ['include, require'] });
});

test('so does one with more text than Mermaid takes', async () => {
  const { text, warnings } = graphOf({
    'a.sls': numbered(100, (i) => state(`${i}`.padEnd(500, 'x'))).join(''),
  });
  expect(warnings).toMatchObject([{ code: 'graph_folded' }]);
  expect((await drawn(text)).labels).toEqual(['a']);
});

test('a graph whose files alone are too many is refused', () => {
  const names = numbered(maxEdges + 1, (i) => `f${i}`);
  const files = Object.fromEntries(names.map((name) => [`${name}.sls`, '']));
  expect(graphOf({ ...files, 'a.sls': `include: [${names}]` })).toMatchObject({
    code: 'limit',
    detail: expect.stringContaining('use the format dot'),
  });
});
