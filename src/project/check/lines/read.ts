/** The task that reads one file and counts its lines, in a render process. */

import { orElse } from '../../../jinja/forcing/tolerance.js';
import { armsOf, TextLines } from '../../../salt/analysis/check/lines.js';
import { loadingOf, renderersOf } from '../../../salt/analysis/reading/syntax.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { WHY_ELSEWHERE } from '../../../salt/files/site.js';
import { templateOf } from '../../../salt/renderers/jinja/programs.js';
import type { Host } from '../../../service/host.js';
import { loadYaml } from '../../../yaml/load.js';
import { Workspace } from '../../workspace.js';
import { readTreeOf } from './files.js';
import { keyOf, type Located } from './located.js';
import { type FileRead, type FileToRead, notRead } from './result.js';
import { inSession, type Setting } from './session.js';

/** Nothing for a template that is no file, such as a state's `contents`. */
export function readLines(
  input: Setting & { withArms?: boolean; item: FileToRead },
  host: Host,
): FileRead | undefined {
  const { item } = input;
  const file = fileOf(Workspace.of(input.view, host), item);
  if (!file) return undefined;
  if (file.isEncrypted) return notRead(WHY_ELSEWHERE.encrypted);
  if (!succeeds(() => file.text()) || file.text().includes('\0')) return notRead('it is not text');
  const tree = readTreeOf(input, host);
  // The tree has one saltenv's states, and the pillar of all of them.
  const read = tree?.byKey.get(keyOf(item.root === 'pillar' ? item : { ...item, saltenv: undefined }));
  const outcome = inSession(input, host, (session, report): FileRead => {
    const secret = item.root === 'pillar';
    const role = read?.role ?? (secret ? 'pillar' : file.path.endsWith('.sls') ? 'state' : 'template');
    const loading = read ? read.loading : loadingOf(session, file, role);
    const arms =
      loading &&
      orElse(
        () => armsOf(templateOf(null, file, { ...loading, secret }), item.entered),
        () => undefined,
      );
    const isYaml = !loading && renderersOf(session, file, role)[0] === 'yaml';
    const text = new TextLines(file.text());
    const [all, none] = [text.all(), new Set<number>()];

    const notRun = arms ? text.within(arms.filter(({ entered }) => !entered)) : item.hasRun ? none : all;
    let [notSeen, reason] = [notRun, loading || isYaml ? 'it does not compile' : 'only Salt can render it'];
    if (arms) {
      const isRead = !item.holdsStates && (read !== undefined || secret);
      notSeen = isRead ? none : text.within(arms.filter(({ entered }, arm) => !entered && !item.forced[arm]));
      reason = 'no run could get there';
    } else if (isYaml && succeeds(() => loadYaml(file.text()))) notSeen = none;
    return {
      findings: tree && read ? report(tree.reading.findingsOf(read, item.hasRun && notRun.size === 0)) : [],
      lines: { ran: all.size - notRun.size, read: notRun.size - notSeen.size, not_seen: notSeen.size },
      notRun: text.ranges(notRun),
      notSeen: text.ranges(notSeen),
      reason: notSeen.size > 0 ? reason : undefined,
      arms: input.withArms ? arms : undefined,
    };
  });
  return outcome.fault ? notRead('it passes a limit') : outcome.value;
}

/** A minion may have got its file from another saltenv. */
function fileOf(workspace: Workspace, { root, file, saltenv }: Located): SourceFile | undefined {
  const { fileRoots, view } = workspace;
  // The top file of a pillar that is one file is ours.
  if (root === 'pillar')
    return view.pillarFile && file === 'top.sls' ? undefined : workspace.fileAt(file, true, saltenv);
  return (
    workspace.fileAt(file, false) ??
    fileRoots
      .names()
      .map((name) => fileRoots.tree(name)?.file(file))
      .find(Boolean)
  );
}

function succeeds(work: () => unknown): boolean {
  return orElse(
    () => {
      work();
      return true;
    },
    () => false,
  );
}
