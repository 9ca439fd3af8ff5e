/**
 * What nothing can use. People delete what this lists, so all that could be a use is one, and each thing can go by
 * itself: what only an unused file uses is listed once that file is gone.
 *
 *   files.ts      SLS files and sources, and macros.ts the macros
 *   keys.ts       the pillar's keys
 *   mentions.ts   the words of all texts
 */
import { posix } from 'node:path';
import { Checkout } from '../../../config/checkout.js';
import { compareText } from '../../../semantics/text/strings.js';
import type { Host } from '../../../service/host.js';
import type { Minion } from '../../check/plan.js';
import { Survey } from '../../discover/survey.js';
import { Places } from '../../editor/places.js';
import { type Project, run } from '../../project.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import { type Fleet, noteOn, type Seen, sightFleet } from '../fleet.js';
import { isComputed } from '../model.js';
import { indexOf, type TreeIndex } from '../tree.js';
import { unnamedFiles } from './files.js';
import { unnamedKeys } from './keys.js';
import { unnamedMacros } from './macros.js';
import { Mentions, type Text, textsOf } from './mentions.js';
import type { Evidence, Unnamed } from './verdict.js';

export interface Judged {
  readonly unnamed: readonly Unnamed[];
  readonly notes: readonly string[];
}

const SCRIPT = /(^|\/)[^./]+$|\.(sls|sh|bash|ps1|py|rb|tf|hcl|mk|md|rst|txt|ya?ml|json|conf|service|cron)$/;

export async function findUnnamed(project: Project, fleet: Fleet): Promise<Judged> {
  const seen = await sightFleet(project, fleet);
  const input = { view: fleet.view, minion: fleet.minions[0], seen, outside: textsOutside(project) };
  const { unnamed, notes } = await run(project, 'judgeUnused', input);
  return { unnamed, notes: [...notes, ...seen.notes] };
}

/** The folder's scripts, documents and other roots, such as another site's pillar. They may use what no top file here has. */
function textsOutside({ folder, config }: Project): Text[] {
  if (folder === undefined) return [];
  const [survey, places] = [new Survey(folder, Checkout.around(folder)), new Places(config)];
  return [...survey.folders(), '.github/workflows']
    .flatMap((inner) => survey.filesIn(inner).map((name) => posix.join(inner, name)))
    .filter((path) => SCRIPT.test(path) && !places.fileAt(survey.absolute(path)))
    .map((path) => ({ path, text: survey.text(path) }))
    .filter(({ path, text }) => path.endsWith('.sls') || /\bsalt\b|\bstate\.\w|pillar/i.test(text));
}

export function judgeUnused(
  input: { view: View; minion: Minion; seen: Seen; outside: readonly Text[] },
  host: Host,
): Judged {
  const { seen, outside } = input;
  const index = indexOf(input, host);
  const workspace = Workspace.of(input.view, host);
  const texts = [...textsOf(index), ...outside];
  const top = index.files.find(
    (read) =>
      read.role === 'top' && read.root === 'states' && !/top.+\.sls$|.[_-]top\.sls$/.test(read.file.path),
  );
  const folders = workspace.snapshot.fileRoots.folders?.(workspace.saltenv) ?? [];
  const home = top && folders.find((folder) => folder.file(top.file.path));
  const evidence: Evidence = {
    index,
    seen,
    texts,
    mentions: new Mentions(texts),
    missing: missingIn(index),
    hasTopFile: top !== undefined,
    isOwn: (path) => !home || home.file(path) !== undefined,
  };
  const unnamed = [...unnamedFiles(evidence), ...unnamedMacros(evidence), ...unnamedKeys(evidence)];
  const byPlace = (a: Unnamed, b: Unnamed): number =>
    compareText(b.root, a.root) || compareText(a.file, b.file) || a.start.line - b.start.line;
  // What lies in an unused file goes with it.
  const gone = new Set(
    unnamed.flatMap(({ kind, root, file, doubt }) =>
      doubt || kind === 'macro' || kind === 'pillar' ? [] : `${root} ${file}`,
    ),
  );
  const listed = unnamed.filter(
    ({ kind, root, file }) => kind === 'sls' || kind === 'source' || !gone.has(`${root} ${file}`),
  );
  return {
    unnamed: listed.sort(byPlace),
    notes: notesOn(evidence, listed, folders.length > 1 && home !== undefined),
  };
}

function missingIn(index: TreeIndex): Evidence['missing'] {
  const { session } = index;
  return index.uses.flatMap((use) => {
    const { kind, name, files, read } = use;
    const isApplied = kind === 'include' && read.isCertain && files.length === 0 && !isComputed(use);
    if (
      !isApplied ||
      index.uses.some(
        (other) =>
          other.kind === kind &&
          other.name === name &&
          other.files.length > 0 &&
          other.read.root === read.root,
      )
    )
      return [];
    // A pillar SLS that is simply missing includes nothing.
    if (read.root === 'pillar' && !session.elsewhere(read.tree, `${name.replaceAll('.', '/')}.sls`, 'pillar'))
      return [];
    return [
      {
        name,
        doubt: { at: index.spanOf(use), detail: `names the SLS '${name}', which is not here and may use it` },
      },
    ];
  });
}

function notesOn(
  { index, seen, hasTopFile }: Evidence,
  listed: readonly Unnamed[],
  hasOthers: boolean,
): string[] {
  const pillar = index.files.filter(
    ({ role, file }) =>
      role === 'pillar' &&
      !listed.some((one) => one.kind === 'sls' && one.root === 'pillar' && one.file === file.path),
  );
  const unreached = pillar.filter(({ file }) => !seen.reached.has(`pillar ${file.path}`));
  const unread = index.files.filter(
    ({ role, parses, file }) => file.isEncrypted || (role !== 'template' && !parses),
  );
  return [
    ...(hasTopFile ? [] : ['there is no top file, so each SLS counts as an entry point']),
    ...(hasOthers ? ['only the root that has the top file is judged, since the others may be formulas'] : []),
    ...(listed.some(({ kind, root, doubt }) => kind === 'sls' && root === 'states' && !doubt)
      ? ['an SLS that is only ever applied by hand looks unused']
      : []),
    ...noteOn(
      unreached.map(({ file }) => file.path),
      'no minion gets these pillar files, so their keys are not judged',
    ),
    ...noteOn(
      unread.map(({ file }) => file.path),
      'these files cannot be read as Jinja, and were only searched for names',
    ),
  ];
}
