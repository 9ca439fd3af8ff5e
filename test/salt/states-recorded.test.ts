import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dumpJson, loadJson } from '../../src/semantics/json/index.js';
import { askTree, parseFiles } from './states-fixture.js';

// Salt's side is recorded by scripts/record-trees.py, which also describes the format.
const FOLDER = new URL('states-trees/', import.meta.url);

for (const topic of readdirSync(FOLDER)) {
  describe(topic, () => {
    for (const text of readFileSync(new URL(topic, FOLDER), 'utf8').split(/(?<=\n\n)(?=# )/)) {
      const name = text.slice(2, text.indexOf('\n'));
      const { config, ...fields } = JSON.parse(/^@ (.*)/m.exec(text)?.[1] ?? '{}');
      const files = parseFiles(text);
      for (const [, kind, wanted] of text.matchAll(/^=> (\w+) (.*)/gm)) {
        test(`${name}: ${kind}`, () => {
          const isStates = kind === 'high' || kind === 'low';
          const own = isStates ? { format: kind, ...('main.sls' in files && { sls: ['main'] }) } : {};
          const { status, body } = askTree(isStates ? 'states' : kind, files, { ...own, ...fields }, config);
          if (wanted.startsWith('error: ')) {
            expect(status).toBe(422);
            expect(body.get('file')).toMatch(/\.sls$/);
          } else expect(dumpJson(status === 200 ? body.get('data') : body)).toBe(dumpJson(loadJson(wanted)));
        });
      }
    }
  });
}
