/**
 * What `saltern init` writes.
 *
 *   absences.ts      which of the missing files live elsewhere, on what evidence; signs.ts looks for some of it
 *   config-text.ts   saltern.yaml; minions-text.ts has the minions file, and jobs.ts those for pre-commit and CI
 *   yaml-text.ts     keeps the tree's names text in all of them
 */
import { lstatSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { errorCode } from '../../roots/cache.js';
import { realPlace } from '../../roots/volumes/folders.js';
import { misuse } from '../project.js';
import { githubText, gitlabText, preCommitText } from './jobs.js';

export interface NewFile {
  /** Absolute. */
  readonly path: string;
  readonly text: string;
  /** What the user must do for it to take effect. */
  readonly next?: string;
}

export interface Jobs {
  readonly preCommit?: boolean;
  readonly github?: boolean;
  readonly gitlab?: boolean;
}

const GITLAB_CONFIG = '.gitlab-ci.yml';
const GITLAB_PART = '.gitlab/saltern.yml';

/** They lie at the top of the checkout. `source` is where saltern is installed from. */
export function jobFiles(project: string, jobs: Jobs, source: string): NewFile[] {
  const { top } = Checkout.around(project);
  const site = { source, folder: relative(top, realPlace(project)).replaceAll(sep, '/') || '.' };
  const files: NewFile[] = [];
  if (jobs.preCommit)
    files.push({
      path: join(top, '.pre-commit-config.yaml'),
      text: preCommitText(site),
      next: 'run pre-commit install',
    });
  if (jobs.github) files.push({ path: join(top, '.github/workflows/saltern.yml'), text: githubText(site) });
  if (jobs.gitlab) {
    const [config, text] = [join(top, GITLAB_CONFIG), gitlabText(site)];
    const next = `add "- local: ${GITLAB_PART}" under include: in ${GITLAB_CONFIG}`;
    files.push(isTaken(config) ? { path: join(top, GITLAB_PART), text, next } : { path: config, text });
  }
  return files;
}

/** Also by a symlink that leads nowhere. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** Gives false, and writes nothing, if the path is taken. Fails with `bad_request` if it cannot be written. */
export async function create(project: string, { path, text }: NewFile): Promise<boolean> {
  const name = relative(project, path);
  if (!Checkout.around(project).holds(dirname(path)))
    throw misuse(`${name} is not written, since a symlink leads it out of the checkout`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'open') return false;
    throw misuse(`${name} cannot be written: ${errorCode(error)}`);
  }
}
