/** What a reviewer asks of the index: `refs` and `unused`, for the command, the routes and programs. */
import { Fault } from '../../base/fault.js';
import { nearMatches } from '../../base/near.js';
import { checkShape } from '../../config/shape.js';
import { pillarTrees } from '../../salt/files/pillar-files.js';
import { findSls, nearFiles, slsNames } from '../../salt/files/sls.js';
import { name, only, readerOf } from '../../salt/operations/schema.js';
import type { Dict } from '../../semantics/values/dict.js';
import type { Host } from '../../service/host.js';
import { type Body, parseBody } from '../../service/request.js';
import { FLEET_SCOPE, readScope } from '../check/question.js';
import { discover } from '../discover/plan.js';
import type { Span } from '../editor/question.js';
import { locate, pathOf, sampleNotes } from '../paths.js';
import { misuse, type Project, tell } from '../project.js';
import { Sources } from '../sources.js';
import { type Scope, useView, type View } from '../view.js';
import type { Fleet } from './fleet.js';
import type { Subject } from './model.js';
import { referencesTo } from './references.js';
import type { Located, RefsReport, UnusedReport } from './report.js';
import { findUnnamed } from './unused/unused.js';

const KINDS = ['pillar', 'grain', 'state', 'sls', 'pillar_sls', 'file', 'macro'];
const OF_REFS = {
  subject: name(
    `A kind, a colon and a name, such as \`pillar:app:port\`. The kinds are ${KINDS.map((kind) => `\`${kind}\``).join(', ')}.`,
  ),
};

export const REFS_REQUEST = only({ ...OF_REFS, ...FLEET_SCOPE });
export const UNUSED_REQUEST = only(FLEET_SCOPE);

/** Fails with `bad_request`. */
export function readRefs(body: Body, host: Host): { scope: Scope; subject: string } {
  const request = parseBody(body, host);
  checkShape(REFS_REQUEST, request);
  return { scope: readScope(request as Dict), ...readerOf(OF_REFS)(request as Dict) };
}

export function readUnused(body: Body, host: Host): { scope: Scope } {
  const request = parseBody(body, host);
  checkShape(UNUSED_REQUEST, request);
  return { scope: readScope(request as Dict) };
}

export function refsInProject(
  project: Project,
  question: { scope: Scope; subject: string },
): Promise<RefsReport> {
  const [, kind = '', given = ''] = /^(\w+):(.+)$/s.exec(question.subject) ?? [];
  if (!KINDS.includes(kind))
    throw misuse(
      `name a kind and a thing, as in pillar:app:port; the kinds are ${KINDS.join(', ')}`,
      nearMatches(kind, KINDS),
    );
  if (kind.startsWith('pillar')) requirePillar(project);
  return withFleet(project, question.scope, async (fleet, note) => {
    const { references, notes } = await referencesTo(
      project,
      fleet,
      subjectOf(project, fleet.view, kind, given, note),
    );
    note(notes);
    return {
      data: references.map(({ kind, minions, ...span }) => ({
        kind,
        ...located(project, fleet.view, span),
        minions,
      })),
    };
  });
}

export function unusedInProject(project: Project, { scope }: { scope: Scope }): Promise<UnusedReport> {
  // A pillar that is out of sight may name any source.
  requirePillar(project);
  return withFleet(project, scope, async (fleet, note) => {
    const { unnamed, notes } = await findUnnamed(project, fleet);
    note(notes);
    const all = unnamed.map(({ kind, name, doubt, ...span }) => ({
      unused: { kind, name, ...located(project, fleet.view, span) },
      keeper: doubt && { ...(doubt.at && located(project, fleet.view, doubt.at)), detail: doubt.detail },
    }));
    return {
      data: all.flatMap(({ unused, keeper }) => (keeper ? [] : unused)),
      doubtful: all.flatMap(({ unused, keeper }) => (keeper ? { ...unused, kept_by: keeper } : [])),
    };
  });
}

function requirePillar({ mayReadPillar }: Project): void {
  if (!mayReadPillar) throw new Fault('forbidden', "the pillar's keys and files need the scope 'pillar'");
}

function withFleet<T>(
  project: Project,
  scope: Scope,
  work: (fleet: Fleet, note: (notes: readonly string[]) => void) => Promise<T>,
): Promise<T & Pick<RefsReport, 'minions' | 'notes' | 'revision'>> {
  const notes: string[] = [];
  const note = (more: readonly string[]): void => {
    notes.push(...more);
    tell(project, more);
  };
  return useView(project, scope, async (view) => {
    const { minions, notes: assumed } = await discover(project, 'planCheck', { view });
    note([...sampleNotes(project, view), ...assumed]);
    return {
      ...(await work({ view, minions }, note)),
      minions: minions.length,
      notes,
      revision: view.ref.revision,
    };
  });
}

/** A file that is not there may still have its uses. */
function subjectOf(
  project: Project,
  view: View,
  kind: string,
  given: string,
  note: (notes: string[]) => void,
): Subject {
  if (kind === 'pillar' || kind === 'grain' || kind === 'state' || kind === 'macro')
    return { kind, name: given };
  const sources = new Sources(view);
  const root = kind === 'pillar_sls' ? 'pillar' : 'states';
  const trees = root === 'pillar' ? pillarTrees(sources.snapshot) : [sources.tree ?? []].flat();
  const path = pathOf(project, sources, given).replace(/^salt:\/\//, '');
  const [file] = trees.flatMap(
    (tree) => tree.file(path) ?? (kind === 'file' ? undefined : findSls(tree, given)) ?? [],
  );
  if (!file) {
    const [near] = trees.flatMap((tree) =>
      kind === 'file' ? nearFiles(tree, path) : nearMatches(given, slsNames(tree)),
    );
    note([
      `there is no ${kind === 'file' ? 'file' : 'SLS'} '${given}'${near ? `; did you mean '${near}'?` : ''}`,
    ]);
  }
  return {
    kind: 'file',
    root,
    name: file?.path ?? (kind === 'file' ? path : `${given.replaceAll('.', '/')}.sls`),
  };
}

function located(project: Project, view: View, { root, file, saltenv, start, end }: Span): Located {
  const path = locate(project, { ...view, saltenv: saltenv ?? view.saltenv }, file, root === 'pillar');
  return {
    file,
    root,
    saltenv,
    path,
    line: start.line,
    column: start.column,
    end_line: end.line,
    end_column: end.column,
  };
}
