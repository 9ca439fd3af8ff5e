/** The uses of a whole View, in a render process. Each file's syntax tree is kept by content, so only they are joined again. */
import { groupBy } from '../../base/groups.js';
import { orElse } from '../../jinja/forcing/tolerance.js';
import { armsOf, type CoveredArm } from '../../salt/analysis/check/lines.js';
import { type ReadFile, type Reading, readEverything, type Use } from '../../salt/analysis/reading/index.js';
import { pillarTrees } from '../../salt/files/pillar-files.js';
import type { SourceFile, Tree } from '../../salt/files/site.js';
import { templateOf } from '../../salt/renderers/jinja/programs.js';
import type { Session } from '../../salt/session/session.js';
import type { Host } from '../../service/host.js';
import { pack } from '../../service/pack.js';
import { inSession, type Setting } from '../check/lines/session.js';
import type { RootFile, Span } from '../editor/question.js';
import { faultOf } from '../refusal.js';
import { Workspace } from '../workspace.js';
import type { Seen } from './fleet.js';
import { holds, type Root, spanOf } from './model.js';

const indexes = new WeakMap<Workspace, TreeIndex>();

/** Runs `work` in a session with no minion. Fails with a Fault if the View's fields do not fit, or at a limit. */
export function reading<T>(setting: Setting, host: Host, work: (session: Session) => T): T {
  const outcome = inSession(setting, host, work);
  if (outcome.fault) throw faultOf(pack(outcome.problem));
  return outcome.value;
}

/** Each process reads a View once. */
export function indexOf(setting: Setting, host: Host): TreeIndex {
  const workspace = Workspace.of(setting.view, host);
  const index = indexes.get(workspace) ?? reading(setting, host, (session) => new TreeIndex(session));
  indexes.set(workspace, index);
  return index;
}

/** The tree of the View's saltenv, or each tree of the pillar. */
export function treesOf(session: Session, root: Root): Tree[] {
  if (root === 'states') return [session.requireTree(session.saltenv)];
  return session.site.mayReadPillar ? [...new Set(pillarTrees(session.site.snapshot))] : [];
}

export function filesOf(tree: Tree): SourceFile[] {
  return tree.paths().flatMap((path) => tree.file(path) ?? []);
}

/** A pillar that is one file is mounted under another path than it has. */
export function findIn(
  session: Session,
  { root, file: path, saltenv }: RootFile,
): [Tree, SourceFile] | undefined {
  const asked = root === 'pillar' && saltenv ? session.site.snapshot.pillarRoots.tree(saltenv) : undefined;
  const trees = [...(asked ? [asked] : []), ...treesOf(session, root)];
  for (const tree of trees) {
    const file =
      tree.file(path) ?? (root === 'pillar' ? filesOf(tree).find((one) => one.path === path) : undefined);
    if (file) return [tree, file];
  }
  return undefined;
}

export class TreeIndex {
  /** A file that several saltenvs have alike is here once. */
  readonly files: readonly ReadFile[];
  readonly uses: readonly Use[];
  readonly reading: Reading;
  private readonly saltenvs = new Map<ReadFile, string | undefined>();
  private readonly arms = new Map<ReadFile, readonly CoveredArm[]>();

  constructor(readonly session: Session) {
    this.reading = readEverything(session);
    const byPath = groupBy(this.reading.files, ({ root, file }) => `${root} ${file.path}`);
    for (const [first, ...others] of byPath.values()) {
      const isOwn = first.root === 'pillar' || first.tree === treesOf(session, 'states')[0];
      this.saltenvs.set(first, isOwn ? undefined : this.nameOfTree(first));
      for (const read of others)
        if (read.file.hash !== first.file.hash) this.saltenvs.set(read, this.nameOfTree(read));
    }
    this.files = [...this.saltenvs.keys()];
    this.uses = this.files.flatMap(this.reading.usesOf);
  }

  /** Nothing for a file of the View's own saltenv, or the first of its path in the pillar. */
  saltenvOf(read: ReadFile): string | undefined {
    return this.saltenvs.get(read);
  }

  spanOf({ place, read }: Pick<Use, 'place' | 'read'>): Span {
    return spanOf(place, this.saltenvOf(read));
  }

  /** The arms that a use stands in, by their numbers. */
  armsAround({ read, place }: Pick<Use, 'place' | 'read'>): number[] {
    const { file, loading, root } = read;
    const compiled = () =>
      loading ? armsOf(templateOf(null, file, { ...loading, secret: root === 'pillar' }), '') : [];
    const arms = this.arms.get(read) ?? orElse(compiled, () => []);
    this.arms.set(read, arms);
    const { start, end } = spanOf(place);
    return arms.flatMap(({ line, column, end_line, end_column }, arm) => {
      const body = { start: { line, column }, end: { line: end_line, column: end_column } };
      return holds(body, start) && holds(body, end) ? [arm] : [];
    });
  }

  /** The numbers of the minions whose runs got to a use. */
  minionsAt(use: Pick<Use, 'place' | 'read'>, seen: Seen): number[] {
    const runs = seen.reached.get(`${use.read.root} ${use.read.file.path}`);
    if (!runs) return [];
    const arms = this.armsAround(use);
    const those = [...runs].filter(([entered]) => arms.every((arm) => entered[arm] !== '0'));
    return [...new Set(those.flatMap(([, minions]) => [...minions]))];
  }

  private nameOfTree({ root, tree }: ReadFile): string | undefined {
    const { session } = this;
    const { pillarRoots } = session.site.snapshot;
    if (root === 'states') return session.saltenvs().find((name) => session.tree(name) === tree);
    return pillarRoots.names().find((name) => pillarRoots.tree(name) === tree);
  }
}
