import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { listVariables } from '../../src/salt/operations/catalog.js';
import { toPlain } from '../../src/semantics/values/plain.js';

test('the catalog gives each value by kind of file and profile', () => {
  const { values } = toPlain(listVariables()).find(({ name }) => name === 'slspath');
  expect(values.leaf).toMatchObject({ 'salt-3007': 'web/tls', 'salt-3000': 'web/tls/cert' });
  expect(values.file_template).toMatchObject({ default: 'web/files', 'salt-3007': null });
});

test('docs/variables.md is made from it, and is current', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/variables-doc.js', '--check'], {
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
