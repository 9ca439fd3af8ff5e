// A state tree whose every file carries the number of its commit, so that a reply shows where each part came from.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './cluster.mjs';

const PARTS = ['install', 'config', 'service', 'users', 'cron'];

function filesOf(release, lagging) {
  const part = (name) => `{% from "app/map.jinja" import app %}
${name}:
  test.nop:
    - stamp: "${name} ${release} {{ app.map }} {{ app.defaults }} {{ grains.id }}"
`;
  return {
    'init.sls': `include: [${PARTS.map((name) => `.${name}`).join(', ')}]\n`,
    'defaults.yaml': `defaults: ${lagging ? release - 1 : release}\n`,
    'map.jinja': `{% import_yaml "app/defaults.yaml" as app %}{% do app.update(map=${release}) %}\n`,
    ...Object.fromEntries(PARTS.map((name) => [`${name}.sls`, part(name)])),
  };
}

/** With `lagging`, one file keeps the number before, which is just what a mixed reply would look like. */
export async function commitRelease(repo, release, lagging = false) {
  const git = (...args) =>
    run('git', ['-c', 'user.name=Soak', '-c', 'user.email=soak@example.com', '-C', repo, ...args]);
  mkdirSync(join(repo, 'app'), { recursive: true });
  if (release === 0) await git('init', '--initial-branch=master');
  for (const [name, text] of Object.entries(filesOf(release, lagging)))
    writeFileSync(join(repo, 'app', name), text);
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '-m', `Release ${release}`);
}

/** The one release that all of a `/states` reply for minion `id` came from. Nothing if it is wrong or mixed. */
export function releaseOf(data, id) {
  const stamps = Object.values(data).map((state) => state.test?.[0]?.stamp);
  const release = Number(stamps[0]?.split(' ')[1]);
  const expected = PARTS.map((name) => `${name} ${release} ${release} ${release} ${id}`);
  return stamps.join() === expected.join() ? release : undefined;
}
