// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are HCL's interpolations
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../roots/fixtures.js';
import { saltern } from './running.js';

function renderWith(tfvars) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'minion.tftpl'), '${name} ${jsonencode(disks)} ${ratio}');
  writeFileSync(join(folder, 'prod.tfvars'), tfvars);
  return saltern(folder, 'render minion.tftpl --context prod.tfvars');
}

const TFVARS = '# production\nname = "café"\ndisks = [\n  { size = 2 * 10 }, // root\n]\nratio = 0.1\n';

test.each([TFVARS, `\ufeff${TFVARS.trim().replaceAll('\n', '\r\n')}`])(
  '--context reads %j',
  async (tfvars) => {
    const { code, out } = await renderWith(tfvars);
    expect([code, out.trim()]).toEqual([0, 'café [{"size":20}] 0.1']);
  },
);

test.each([
  ['a = 1\nname = web', 'line 2, column 8: a .tfvars file cannot refer to a variable'],
  ['a = upper("x")', 'cannot call a function'],
  ['a = 1\na = 2', "'a' is set twice"],
  ['variable "a" {}', "expected '='"],
])('%j is refused', async (tfvars, message) => {
  expect(await renderWith(tfvars)).toMatchObject({ code: 2, err: expect.stringContaining(message) });
});
