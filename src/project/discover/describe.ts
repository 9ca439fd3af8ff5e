/** All that was found out about a project, for those who want to show it or write it down. */
import { posix } from 'node:path';
import { Checkout } from '../../config/checkout.js';
import { isWithin } from '../../roots/volumes/folders.js';
import { toPlain } from '../../semantics/values/plain.js';
import { unpack } from '../../service/pack.js';
import { misuse, type Project } from '../project.js';
import { type Scope, useView } from '../view.js';
import type { Absent, Discovery } from './discovery.js';
import { discover } from './plan.js';
import { Survey } from './survey.js';

/** Fails with `bad_request` for a project whose states do not lie in its folder. */
export function describeProject(project: Project, scope: Scope = {}): Promise<Discovery> {
  const { layout, roots } = project.config;
  if (!layout) throw misuse('the states do not lie in this folder');
  const folders = [...roots.fileRoots.values(), ...roots.pillarRoots.values()].flat();
  return useView(project, scope, async (view) => {
    const { minions, platforms, unreached } = await discover(project, 'planCheck', { view });
    return {
      ...layout,
      ...findAbsent(new Survey(layout.folder, Checkout.around(layout.folder)), folders),
      platforms,
      unreached,
      minions: minions.flatMap(({ fields, reason }) =>
        reason && typeof fields === 'string'
          ? { value: toPlain(unpack(fields)) as Record<string, unknown>, reason }
          : [],
      ),
    };
  });
}

function findAbsent(survey: Survey, roots: readonly string[]): Absent {
  const paths = survey.text('.gitmodules').match(/(?<=^[ \t]*path[ \t]*=).*/gm) ?? [];
  const submodules = paths.map((written) => {
    const value = written.trim().replace(/^"(.*)"$/, '$1');
    const isCheckedOut =
      survey.isFolder(value) && survey.filesIn(value).length + survey.foldersIn(value).length > 0;
    return {
      value,
      isCheckedOut,
      reason: { sign: 'gitmodules', text: 'it is a submodule', file: '.gitmodules' } as const,
    };
  });
  const ignored = [...new Set(['.', ...roots.map((root) => survey.relative(root))])].flatMap((folder) => {
    const file = posix.join(folder, '.gitignore');
    const lines = survey
      .text(file)
      .split('\n')
      .map((line) => line.trim());
    // A bare pattern such as `*.swp` is about litter, and no part of the tree.
    const named = lines.filter((line) => /^[^#!]/.test(line) && /\/.|\.sls$/.test(line));
    return named
      .map((line) => posix.join(folder, line))
      .filter((path) => roots.some((root) => isWithin(root, survey.absolute(path))))
      .map((value) => ({ value, reason: { sign: 'gitignore', text: 'git ignores it', file } as const }));
  });
  return { submodules, ignored };
}
