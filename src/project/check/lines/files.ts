/** The files that Salt would render, as the reading of the whole tree finds them. */
import type { Subject } from '../../../salt/analysis/forced/force.js';
import { type ReadFile, type Reading, readTree } from '../../../salt/analysis/reading/index.js';
import { expandSls } from '../../../salt/files/globs.js';
import { findSls } from '../../../salt/files/sls.js';
import type { Host } from '../../../service/host.js';
import { Workspace } from '../../workspace.js';
import { keyOf, type Located } from './located.js';
import { inSession, type Setting } from './session.js';

export interface Listed {
  /** Every file, but for samples and tests. */
  readonly files: readonly Located[];
  /** The top file, and every SLS that holds states. */
  readonly states: readonly Subject[];
  /** The paths of those that are checked whether or not anything leads to them. */
  readonly asked: readonly string[];
}

interface ReadTree {
  readonly reading: Reading;
  readonly byKey: ReadonlyMap<string, ReadFile>;
}

/** What lies here is most often data, or the top file of a test. It is forced only if a minion or an include leads to it. */
const SELDOM_STATES = /^dev\/|(^|\/)pillars?\//;

const readTrees = new WeakMap<Workspace, ReadTree | undefined>();

/** Each process reads a View once. Nothing if that passes a limit. */
export function readTreeOf(setting: Setting, host: Host): ReadTree | undefined {
  const workspace = Workspace.of(setting.view, host);
  if (!readTrees.has(workspace)) {
    const outcome = inSession(setting, host, readTree);
    const reading = outcome.fault ? undefined : outcome.value;
    // Of several files with one key, the first counts.
    const entries = reading?.files
      .toReversed()
      .map((read) => [keyOf(locatedOf(workspace, read)), read] as const);
    readTrees.set(workspace, reading && { reading, byKey: new Map(entries) });
  }
  return readTrees.get(workspace);
}

function locatedOf(workspace: Workspace, { root, tree, file: { path, hash } }: ReadFile): Located {
  if (root === 'states' || workspace.fileAt(path, true)?.hash === hash) return { root, file: path };
  const { pillarRoots } = workspace.snapshot;
  return { root, file: path, saltenv: pillarRoots.names().find((name) => pillarRoots.tree(name) === tree) };
}

/** `given` are SLS names or globs. With none, all of the tree is asked for. Nothing if reading it passes a limit. */
export function listSlsFiles(input: Setting & { given: readonly string[] }, host: Host): Listed | undefined {
  const { view, given } = input;
  const workspace = Workspace.of(view, host);
  const all = readTreeOf(input, host)?.reading.files;
  if (!all) return undefined;
  const ofStates = all.filter(({ root }) => root === 'states');
  const states = ofStates.flatMap(({ file: { path: file }, role, importers }): Subject[] => {
    if (role === 'top') return [{ kind: 'top', file }];
    const holdsStates = role === 'state' || role === 'orchestration';
    return holdsStates
      ? [{ kind: 'sls', file, sls: workspace.slsAt(file) ?? file, isIncluded: importers.size > 0 }]
      : [];
  });
  const { tree } = workspace;
  if (tree && given.length > 0) {
    const asked = given
      .flatMap((pattern) => expandSls(tree, pattern))
      .flatMap((sls) => findSls(tree, sls)?.path ?? []);
    return { files: [], states, asked };
  }
  const usesPillarRoots = !view.pillarFile && !view.hasPillar;
  const files = all.filter(({ root, role, isCertain, parses }) =>
    root === 'pillar' ? usesPillarRoots : isCertain || (parses && ['template', 'import'].includes(role)),
  );
  const asked = ofStates.flatMap(({ file: { path }, isCertain }) =>
    isCertain && !SELDOM_STATES.test(path) ? [path] : [],
  );
  return { files: files.map((read) => locatedOf(workspace, read)), states, asked };
}
