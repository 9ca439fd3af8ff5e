/**
 * The rename of a state's ID, an SLS, a source or a pillar's key.
 *
 *   state.ts, file.ts, key.ts   edit each use in every arm, and refuse where a computed one could mean the old name
 *   compare.ts                  then proves, for each minion, that nothing else changes
 */
import { slsNameOf } from '../../../salt/files/sls.js';
import { basename } from '../../../semantics/library/posixpath.js';
import type { Host } from '../../../service/host.js';
import type { Minion } from '../../check/plan.js';
import type { Run } from '../../check/result.js';
import type { PositionQuestion, Span } from '../../editor/question.js';
import { type Project, run, runEach } from '../../project.js';
import type { View } from '../../view.js';
import { type Fleet, noteOn, runsOf, type Seen, sightFleet } from '../fleet.js';
import { lastStepOf, type Subject } from '../model.js';
import { indexOf } from '../tree.js';
import { type Change, placeName, Refusal } from './change.js';
import type { Renaming } from './compare.js';
import { renameFile } from './file.js';
import { renameKey } from './key.js';
import { Plan } from './plan.js';
import { renameState } from './state.js';

export type Renamed = (Change & { readonly notes: readonly string[] }) | { readonly refused: string };

interface Planned {
  readonly renaming: Omit<Renaming, 'now'>;
  /** The SLS files that it edits, to be compared each on its own. */
  readonly touched: readonly string[];
  readonly notes: readonly string[];
}

const ONLY_THESE = "only a state's ID, an SLS, a source and a pillar's key can be renamed";

/** What a rename at the position would rename, with the name to start from. */
export async function renamableAt(
  project: Project,
  question: PositionQuestion,
): Promise<{ subject: Subject; span: Span; name: string } | { refused: string }> {
  const pointed = await run(project, 'spelledSubjectAt', question);
  if (pointed === 'computed') return { refused: 'this name is computed' };
  if (!pointed || !['state', 'file', 'pillar'].includes(pointed.subject.kind)) return { refused: ONLY_THESE };
  const { kind, name } = pointed.subject;
  if (kind === 'pillar') return { ...pointed, name: lastStepOf(name) };
  return { ...pointed, name: kind === 'file' && name.endsWith('.sls') ? slsNameOf(name) : name };
}

/** It changes no file. */
export async function rename(
  project: Project,
  fleet: Fleet,
  subject: Subject,
  name: string,
): Promise<Renamed> {
  const { view, minions } = fleet;
  const seen = await sightFleet(project, fleet, subject);
  const planned = await run(project, 'planRename', { view, minion: minions[0], subject, name, seen });
  if ('refused' in planned) return planned;
  const renaming = { ...planned.renaming, now: Math.floor(Date.now() / 1000) };
  const alone = planned.touched.map((sls): Run => ({ minion: minions[0], sls: [sls] }));
  const items = [...(await runsOf(project, fleet)), ...alone];
  const work = {
    label: 'comparing',
    shared: { view, renaming },
    items,
    pastLimit: () => 'the comparison passes a limit',
  };
  let refused: string | undefined;
  await runEach(project, 'compareRenamed', work, (difference, at) => {
    if (difference) refused ??= `for ${items[at].minion.name}, ${difference}`;
  });
  const { edits, move } = renaming;
  return refused ? { refused } : { edits, move, notes: [...planned.notes, ...seen.notes] };
}

export function planRename(
  input: { view: View; minion: Minion; subject: Subject; name: string; seen: Seen },
  host: Host,
): Planned | { refused: string } {
  const { subject, name, seen } = input;
  const plan = new Plan(indexOf(input, host), seen);
  try {
    const renaming = { ...renamingOf(plan, subject, name.trim()), from: subject.name, edits: plan.edits };
    refuseIfUnread(plan, subject);
    const paths = [
      ...plan.edits.filter(({ root }) => root === 'states').map(({ file }) => file),
      ...(renaming.move?.root === 'states' ? [subject.name] : []),
    ];
    const holdsStates = plan.index.files.filter(
      ({ root, role, file }) =>
        root === 'states' && /^(state|orchestration)$/.test(role) && paths.includes(file.path),
    );
    return {
      renaming,
      touched: holdsStates.map(({ file }) => slsNameOf(file.path)),
      notes: noteOn(
        plan.unproved.map(placeName),
        'no minion gets to these lines, which compute a name that could be any',
      ),
    };
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.message };
    throw error;
  }
}

/** The uses in a file that does not parse are not known, and its run fails alike before and after. */
function refuseIfUnread({ index }: Plan, { kind, name }: Subject): void {
  const word = kind === 'file' ? basename(name.replace(/(\/init)?\.sls$/, '')) : lastStepOf(name);
  const unread = index.files.find(
    ({ parses, isCertain, file }) => !parses && isCertain && file.text().includes(word),
  );
  if (unread) throw new Refusal(`${unread.file.path} does not parse, and may use it`);
}

function renamingOf(plan: Plan, subject: Subject, name: string): Pick<Renaming, 'kind' | 'to' | 'move'> {
  switch (subject.kind) {
    case 'state':
      renameState(plan, subject.name, name);
      return { kind: 'state', to: name };
    case 'pillar':
      return { kind: 'pillar', to: renameKey(plan, subject.name, name) };
    case 'file': {
      const move = renameFile(plan, subject.root, subject.name, name);
      return { kind: 'file', to: move.to, move };
    }
    default:
      throw new Refusal(ONLY_THESE);
  }
}
