import { cpSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../cli/running.js';
import { tempFolder } from '../roots/fixtures.js';

/** Paths of programs, as in PATH. `.ci/run` gives two minor releases of one Node, and a later major one. */
const NODES = process.env.OTHER_NODES?.split(delimiter) ?? [];

/** Says on standard error whether V8 took bytecode for the commands. */
const WATCH = `
const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    console.error(this.cachedDataRejected === false ? 'from bytecode' : 'from text');
  }
};`;

test.skipIf(NODES.length < 2)(
  'the commands run on every Node, and take bytecode only from the one that made it',
  { timeout: 300_000 },
  async () => {
    const copy = tempFolder({ 'watch.cjs': WATCH });
    for (const name of ['dist', 'package.json']) cpSync(name, join(copy, name), { recursive: true });
    for (const name of ['node_modules', 'tables']) symlinkSync(resolve(name), join(copy, name));
    const check = (node, entry) =>
      run(node, ['-r', join(copy, 'watch.cjs'), join(copy, 'dist/cli', entry), 'check'], 'examples');
    for (const maker of NODES) {
      expect((await check(maker, 'launch.js')).code).toBe(0);
      for (const runner of NODES) {
        const { code, out, err } = await check(runner, 'main.js');
        const how = runner === maker ? 'from bytecode' : 'from text';
        expect([code, err.split('\n')[0]], `made by ${maker}, run by ${runner}`).toEqual([0, how]);
        expect(out).toContain('0 errors');
      }
    }
  },
);
