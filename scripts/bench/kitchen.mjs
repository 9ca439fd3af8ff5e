// The part `kitchen`: `saltern test` of a formula's whole matrix, beside warm Salt on each instance.
import { existsSync, mkdtempSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Checkout } from '../../dist/config/checkout.js';
import { findKitchen, provisionerOf, settingsOf } from '../../dist/project/discover/kitchen.js';
import { Survey } from '../../dist/project/discover/survey.js';
import { machineOf, masterOf } from '../../dist/project/test/kitchen/machine.js';
import { Sandbox } from '../../dist/project/test/kitchen/sandbox.js';
import { platformGrains } from '../../dist/salt/releases/platforms.js';
import { GrainsWithStandIns } from '../../dist/salt/releases/stand-ins.js';
import { toPlain } from '../../dist/semantics/values/plain.js';
import { MAIN, outputOf } from './commands.mjs';
import { median, milliseconds, report, scratch } from './measure.mjs';
import { writerIn, writeTree } from './tree.mjs';

const PEER = fileURLToPath(new URL('salt_kitchen.py', import.meta.url));
const TARGET = 20;
const ROUNDS = 5;
const SYSTEMS =
  `debian-12 debian-11 ubuntu-2404 ubuntu-2204 ubuntu-2004 centos-stream9 opensuse-leap-156 opensuse-tmbl
  fedora-41 fedora-40 amazonlinux-2023 amazonlinux-2 oraclelinux-9 oraclelinux-8 almalinux-9 almalinux-8 rockylinux-9
  rockylinux-8`.split(/\s+/);

/** The usual states, with the matrix of a public formula. */
function writeFormula() {
  const folder = join(scratch, 'usual-formula');
  writeTree(folder, { states: 200, files: 0 });
  const names = ['3006-25', '3007-14', '3008-0'].flatMap((salt) => SYSTEMS.map((one) => `${one}-${salt}`));
  const provisioner = {
    is_file_root: true,
    state_top: { base: { '*': ['app'] } },
    pillars: { 'top.sls': { base: { '*': ['app'] } }, 'app.sls': { app: { port: 9000 } } },
  };
  const settings = { provisioner, platforms: names.map((name) => ({ name })), suites: [{ name: 'default' }] };
  writerIn(folder)('kitchen.yml', JSON.stringify(settings));
  return folder;
}

/** Writes the sandbox of each of `cases`, and gives what Salt makes of them. */
function askSalt(folder, cases) {
  const survey = new Survey(folder, Checkout.around(folder));
  const config = findKitchen(survey);
  // With no roots, a sandbox has all of its files.
  const sandbox = new Sandbox(survey, { shown: String, isSecret: () => false, isServed: () => false });
  const written = new Map();
  const write = (contents) => {
    const [states, pillar] = ['states-', 'pillar-'].map((name) => mkdtempSync(join(scratch, name)));
    for (const [path, text] of contents.files.entries()) writerIn(states)(path, text);
    for (const [path, text] of Object.entries(contents.pillarTree.files)) writerIn(pillar)(path, text);
    return { states, pillar, opts: toPlain(contents.opts) };
  };
  const instances = cases.map(({ name, variant }) => {
    const suite = config.suites.find((one) => one.name === name);
    const platform = suite.platforms.find((one) => one.name === variant);
    const provisioner = provisionerOf(config, suite, platform);
    const driver = settingsOf('driver', config, suite, platform);
    const { fields } = machineOf(variant, driver, provisioner, masterOf(config));
    const id = fields.get('id') ?? 'minion';
    const grains = platformGrains(fields.get('platform')).update(fields.get('grains')).set('id', id);
    const contents = sandbox.of(provisioner);
    if (!written.has(contents)) written.set(contents, write(contents));
    return { ...written.get(contents), grains: toPlain(GrainsWithStandIns.over(grains, id)) };
  });
  return JSON.parse(outputOf(process.env.SALT_PYTHON, [PEER], { input: JSON.stringify(instances) }));
}

async function timeMatrix(cwd) {
  const test = () => outputOf(process.execPath, [MAIN, 'test', '--json'], { cwd, statuses: [0, 1] });
  // Salt would really make a call that has no answer, so such an instance counts only in our time. So do the reference files.
  const instances = JSON.parse(test()).data.filter(
    ({ name, status, unanswered }) =>
      status !== 'skipped' && !unanswered && !/^(map|reference) of /.test(name),
  );
  if (instances.length === 0) return report(basename(cwd), 'skipped: Salt can be given no instance');
  const results = askSalt(cwd, instances);
  const refused = results.find(({ errors }, at) => errors.length > 0 && instances[at].status === 'pass');
  if (refused) throw new Error(`Salt fails where we pass: ${refused.errors[0]}`);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await milliseconds(test));
  const [ours, theirs] = [median(times), results.reduce((sum, one) => sum + one.milliseconds, 0)];
  const figure = `${ours.toFixed(0)} ms, ${theirs.toFixed(0)} ms, ${(theirs / ours).toFixed(1)}x`;
  report(
    `${instances.length} instances of ${basename(cwd)}: ours, Salt, ratio`,
    figure,
    theirs >= TARGET * ours,
  );
}

/** It also takes each folder of BENCH_TREES that has a kitchen.yml. */
export async function kitchen() {
  if (!process.env.SALT_PYTHON) return report('a kitchen beside Salt', 'skipped: SALT_PYTHON is not set');
  const trees = process.env.BENCH_TREES?.split(delimiter).map((folder) => resolve(folder)) ?? [];
  for (const folder of [writeFormula(), ...trees])
    if (existsSync(join(folder, 'kitchen.yml'))) await timeMatrix(folder);
}
