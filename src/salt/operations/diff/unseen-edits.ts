/** Edits that a diff cannot see the effect of. Each is a warning, so that "unchanged" is not taken at its word. */
import { say } from '../../../base/message.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { unansweredCalls } from '../../context/journal.js';
import { outlineOf } from '../../files/custom-modules.js';
import { textOrNothing } from '../../files/faults.js';
import { readOverlay } from '../../files/overlay.js';
import { pillarTrees } from '../../files/pillar-files.js';
import type { SourceFile } from '../../files/site.js';
import type { Session } from '../../session/session.js';
import type { Visit } from '../../states/render.js';
import type { Side } from './side.js';

const OWN_MODULE = /^(_modules|_states|_pillar|_grains)\/([^/.]+)[./]/;
const NEITHER_SIDE = 'it renders on neither side, so it was not compared';

/** The functions that were asked for and not run, and their modules: each had no answer, or may have been given one. */
export function modulesNotRun({ journal, request, site }: Session): Set<string> {
  const answered = [...request.answers, ...(site.answers ?? [])].map((answer) =>
    str(answer.get('fun') ?? null),
  );
  return new Set(
    [...unansweredCalls(journal.warnings.map(({ detail }) => detail)), ...answered].flatMap((fun) => [
      fun,
      fun.split('.')[0],
    ]),
  );
}

/** The pillar files whose data was not seen, each with a text that changes as the file does. */
export function unseenPillarFiles({ journal, site }: Session): Map<string, string> {
  const paths = [...journal.pillarFiles].flatMap(([path, seen]) => (seen ? [] : path));
  const trees = paths.length > 0 ? pillarTrees(site.snapshot) : [];
  return new Map(paths.map((path) => [path, trees.map((tree) => tree.file(path)?.hash).join()]));
}

/** A warning for each file that differs between the sides, and that this minion uses without our running it. */
export function unseenEdits(from: Side, to: Side): Dict[] {
  const pillar = [...(to.unseenPillar ?? [])].flatMap(([path, hashes]) =>
    (from.unseenPillar?.get(path) ?? hashes) === hashes ? [] : warning(path, NEITHER_SIDE, 'pillar'),
  );
  return [...stateEdits(from, to), ...pillar];
}

function warning(file: string, why: string, root = 'states'): Dict {
  return Dict.of({ code: 'unseen_change', detail: `this file changed, but ${why}`, file, line: 1, root });
}

function stateEdits(from: Side, to: Side): Dict[] {
  const [before, after] = [from.tree, to.tree];
  if (!before || !after || before === after) return [];
  const isEdited = (path: string): boolean => {
    const [old, now] = [before.file(path), after.file(path)];
    if (old?.hash === now?.hash) return false;
    // A request's file has another kind of hash than a mounted one.
    return !old || !now || textOrNothing(old) === '' || textOrNothing(old) !== textOrNothing(now);
  };
  const paths = new Set([before, after].flatMap((tree) => tree.paths().filter((path) => path[0] === '_')));
  const modules = [...paths].flatMap((path) => {
    const [, folder, stem] = OWN_MODULE.exec(path) ?? [];
    if (!folder || !isEdited(path)) return [];
    const isUsed = (name: string): boolean =>
      folder === '_grains' ||
      [from, to].some(({ notRun, states }) =>
        folder === '_states'
          ? states.some(({ module }) => module === name)
          : notRun?.has(folder === '_pillar' ? `ext_pillar.${name}` : name),
      );
    const used = [before, after].flatMap((tree) => namesOf(stem, tree.file(path))).find(isUsed);
    return used
      ? [warning(path, `the module '${used}' is not run here, so what it now does was not compared`)]
      : [];
  });

  const failed = (side: Side): string[] =>
    side.visits?.flatMap(({ file, rendered }) => (file && !rendered ? file.path : [])) ?? [];
  const stillFailing = failed(to).filter((path) => failed(from).includes(path) && isEdited(path));
  const branching = [...from.warnings, ...to.warnings]
    .filter((one) => one.get('code') === 'unknown_branch' && one.get('root') === 'states')
    .map((one) => one.get('file') as string);
  return [
    ...modules,
    ...[...new Set(branching)]
      .filter(isEdited)
      .map((path) => warning(path, 'it branches on a call with no answer, so a part of it was not compared')),
    ...stillFailing.map((path) => warning(path, NEITHER_SIDE)),
  ];
}

/** Salt loads a module under its `__virtualname__`. */
function namesOf(stem: string, file: SourceFile | undefined): readonly string[] {
  return file ? [stem, ...outlineOf({ file, stem }).names] : [stem];
}

/** Warns of each of the request's `files` that is no SLS of this run, and that seems to be meant for the pillar. */
export function warnOfPillarFiles(session: Session, visits: readonly Visit[]): void {
  const { request, site, saltenv } = session;
  if (!request.files || !site.mayReadPillar) return;
  const trees = pillarTrees(site.snapshot);
  const states = site.snapshot.fileRoots.tree(saltenv);
  for (const path of readOverlay(request.files).keys()) {
    if (path === 'top.sls' || visits.some(({ file }) => file?.path === path)) continue;
    // A checkout names it with the pillar's folder in front, and may hold that folder inside the states.
    const inner = path.replace(/^(.*\/)?pillars?\//, '');
    const [own, mounted] = [trees.map((tree) => tree.file(inner)).find(Boolean), states?.file(path)];
    if (mounted ? inner === path || mounted.hash !== own?.hash : !own && !/^pillars?\/.*\.sls$/.test(path))
      continue;
    const detail = say`\`files\` lies over the states alone, so '${path}' does not change the pillar: send it in \`pillar_files\` as '${inner}'`;
    session.warn('pillar_in_files', detail);
  }
}
