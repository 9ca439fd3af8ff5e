import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readRootsConfig } from '../../src/roots/config.js';
import { Roots } from '../../src/roots/roots.js';
import { openSnapshot } from '../../src/roots/snapshot.js';

export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'saltern-roots-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  write(folder, files);
  return folder;
}

/** A file's value is its content, `{link}` for a symlink, or null to delete it. */
export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path, { recursive: true });
    else if (typeof content.link === 'string') symlinkSync(content.link, path);
    else writeFileSync(path, content);
  }
}

export async function openRoots(master, baseDir, options = {}) {
  const logs = [];
  const record = (fields, message) => logs.push(JSON.stringify({ ...fields, message }));
  const cacheDir = options.cacheDir ?? tempFolder();
  const roots = await Roots.open(readRootsConfig(master, baseDir), {
    maxFileSize: 1000,
    log: { info: record, warn: record },
    ...options,
    cacheDir,
  });
  onTestFinished(() => roots.close());
  const snapshot = async (want?) => openSnapshot(await roots.current(want));
  const tree = async (saltenv = 'base') => (await snapshot({ saltenvs: [saltenv] })).fileRoots.tree(saltenv);
  const text = async (path, saltenv?) => (await tree(saltenv))?.file(path)?.text();
  return { roots, logs, cacheDir, snapshot, tree, text };
}

export function contents(tree) {
  return tree && Object.fromEntries(tree.paths().map((path) => [path, tree.file(path).text()]));
}

export function git(folder, ...args) {
  const settings = [
    'user.name=Test',
    'user.email=test@example.com',
    'commit.gpgSign=false',
    'tag.gpgSign=false',
  ];
  return execFileSync('git', ['-C', folder, ...settings.flatMap((setting) => ['-c', setting]), ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

export function commit(repo, files) {
  write(repo, files);
  git(repo, 'add', '--all');
  git(repo, 'commit', '--allow-empty', '-m', 'Change');
  return git(repo, 'rev-parse', 'HEAD');
}

/** A checkout with a commit for each branch given, each on top of the first. It is left on the first. */
export function repository(branches, repo = tempFolder()) {
  const [[first, files], ...others] = Object.entries(branches);
  mkdirSync(repo, { recursive: true });
  git(repo, 'init', '--initial-branch', first);
  commit(repo, files);
  for (const [branch, changes] of others) {
    git(repo, 'switch', '--create', branch);
    commit(repo, changes);
    git(repo, 'switch', first);
  }
  return repo;
}
