/** What a run says of the choices that were made for it. The plainest ones need no word. */
import { relative } from 'node:path';
import { someOf } from '../../service/wording.js';
import type { Choice, FoundRoot, Layout, Unreached } from './discovery.js';
import { PILLAR_BESIDE, STATE_FOLDERS } from './tops.js';

const MOST_FOLDERS = 5;
const PLAIN = new Set([...STATE_FOLDERS, 'pillar', 'pillars', 'salt/pillar', 'srv/pillar', PILLAR_BESIDE]);

export function notesOnLayout(layout: Layout): string[] {
  const { folder, fileRoots, pillarRoots, otherPillars, unserved, options, dependencies, leftOut } = layout;
  const pathOf = ({ path }: FoundRoot): string => relative(folder, path) || '.';
  const shown = (root: FoundRoot): string =>
    (root.saltenv === 'base' ? '' : `${root.saltenv}=`) + pathOf(root);
  const isPlain = (root: FoundRoot): boolean =>
    root.saltenv === 'base' &&
    (pathOf(root) === '.' || (root.reason.sign === 'top_file' && PLAIN.has(pathOf(root))));
  const onRoots = (what: string, roots: readonly FoundRoot[]): string[] => {
    if (roots.every(isPlain)) return [];
    const reasons = [...new Set(roots.map(({ reason }) => reason.text))];
    const groups = reasons.map(
      (text) =>
        `${roots
          .filter(({ reason }) => reason.text === text)
          .map(shown)
          .join(', ')}, since ${text}`,
    );
    return [`${what} in ${groups.join('; and in ')}`];
  };
  const absent = dependencies.filter(({ path }) => path === undefined);
  const files = [...new Set(absent.map(({ reason }) => reason.file))];
  return [
    ...onRoots('the states are', fileRoots),
    ...onRoots('the pillar is', pillarRoots),
    layout.hasNoPillarTop && 'the pillar has no top.sls here, so a check takes its keys as unknown',
    otherPillars.length > 0 &&
      `there is another pillar in ${otherPillars.map(pathOf).join(', ')}; give --pillar-root to use it`,
    unserved.length > 0 &&
      `the SLS files in ${someOf(unserved, MOST_FOLDERS)} lie outside the roots, and are not read; give --root to use them`,
    options.length > 0 &&
      `${options[0].reason.file} gives the options ${options.map(({ key }) => key).join(', ')}`,
    absent.length > 0 &&
      `${files.join(' and ')} ${files.length > 1 ? 'name' : 'names'} formulas that are not here, so their files are unknown: ${absent.map(({ name }) => name).join(', ')}`,
    ...leftOut.map(noteOnLeftOut),
  ].filter((note) => note !== false);
}

export function noteOnLeftOut({ value, reason: { file, text } }: Choice<string>): string {
  return `${value}${file && file !== value ? ` of ${file}` : ''} is left out: ${text}`;
}

export function noteOnPlatforms(platforms: readonly Choice<string>[], whose?: string): string {
  const parts = platforms.map(({ value, reason }) =>
    reason.sign === 'default' ? value : `${value}, since ${reason.text}`,
  );
  if (parts.length > 1) return `the platforms are ${parts.join(', and ')}; give --platform for others`;
  if (whose) return `the platform ${whose} is ${parts[0]}; give --platform for another`;
  return `the platform is ${parts[0]}; give --platform or --grains for another`;
}

export function noteOnUnreached({ target, root, why }: Unreached): string {
  return `no minion reaches '${target}' in the top file of the ${root}: ${why}`;
}
