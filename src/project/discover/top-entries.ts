/** The entries of the states' and the pillar's top files, as one minion sees them. */
import { Fault } from '../../base/fault.js';
import type { RenderContext } from '../../salt/context/render-context.js';
import { Faults, textOrNothing } from '../../salt/files/faults.js';
import { pillarContext } from '../../salt/pillar/context.js';
import { renderTopFiles } from '../../salt/pillar/top.js';
import type { Session } from '../../salt/session/session.js';
import { confirmTop, findTopFile } from '../../salt/top/file.js';
import { loadTop } from '../../salt/top/matches.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { itemsOf, Unknown } from '../../semantics/values/types.js';
import type { Workspace } from '../workspace.js';
import type { Term } from './targets.js';

export interface TopEntry extends Term {
  readonly root: 'states' | 'pillar';
  readonly saltenv: string;
  /** The SLS names that it gives. */
  readonly names: readonly string[];
}

export interface Tops {
  readonly entries: readonly TopEntry[];
  /** The files' own texts, joined. */
  readonly text: string;
}

/** A top file that fails gives no entries, and the run itself then reports it. A pillar that fails costs nothing. */
export function readTops(workspace: Workspace, request: Dict): Tops {
  const outcome = workspace.inspect('states', request, (session) => {
    const faults = new Faults();
    const entries = pillarEntries(session, faults);
    try {
      if (!request.has('sls')) {
        session.compilePillar(faults);
        for (const [saltenv, targets] of loadTop(session))
          entries.push(...entriesIn(targets, 'states', saltenv));
      }
    } catch (error) {
      faults.add(error);
    }
    // Only the traced run that follows a failure can go on past an unanswered call.
    if (!session.trace) faults.throwIfAny();
    return { entries, text: textOfTops(session) };
  });
  return outcome.fault ? { entries: [], text: '' } : outcome.value;
}

/** Those of `entries` that take in the minion of `request`, as Salt's matchers judge it. */
export function matchedBy(
  workspace: Workspace,
  request: Dict,
  entries: readonly TopEntry[],
  withPillar: boolean,
): TopEntry[] {
  const outcome = workspace.inspect('states', request, (session) => {
    const faults = new Faults();
    if (withPillar) session.compilePillar(faults);
    if (!session.trace) faults.throwIfAny();
    const ofPillar = entries.some(({ root }) => root === 'pillar') ? pillarContext(session) : session;
    return entries.filter((entry) => isMatch(entry.root === 'pillar' ? ofPillar : session, entry));
  });
  return outcome.fault ? [] : outcome.value;
}

function isMatch(context: RenderContext, { matcher, pattern }: TopEntry): boolean {
  try {
    return confirmTop(context, pattern, [Dict.single('match', matcher)]);
  } catch (error) {
    if (error instanceof Fault && error.code !== 'limit') return false;
    throw error;
  }
}

function pillarEntries(session: Session, faults: Faults): TopEntry[] {
  const { snapshot, mayReadPillar } = session.site;
  if (!mayReadPillar) return [];
  return snapshot.pillarRoots
    .names()
    .flatMap((name) =>
      renderTopFiles(
        pillarContext(session),
        snapshot.pillarRoots,
        name === '__env__' ? 'base' : name,
        faults,
      ),
    )
    .flatMap((top) => top.entries())
    .flatMap(([saltenv, targets]) =>
      targets instanceof Dict ? entriesIn(targets, 'pillar', str(saltenv)) : [],
    );
}

function entriesIn(targets: Dict, root: TopEntry['root'], saltenv: string): TopEntry[] {
  return targets.entries().flatMap(([target, given]) => {
    const items = itemsOf(given) ?? [];
    const option = items.findLast((item): item is Dict => item instanceof Dict && item.has('match'));
    const names = items.filter((item) => typeof item === 'string');
    const pattern = str(target);
    return pattern.includes(Unknown.text)
      ? []
      : { root, saltenv, names, pattern, matcher: str(option?.get('match') ?? 'compound') };
  });
}

function textOfTops(session: Session): string {
  const { snapshot, mayReadPillar } = session.site;
  const pillars = mayReadPillar
    ? snapshot.pillarRoots.names().map((name) => snapshot.pillarRoots.tree(name))
    : [];
  const trees = [...session.saltenvs().map((name) => session.tree(name)), ...pillars];
  return trees
    .flatMap((tree) => findTopFile(session, tree) ?? [])
    .map(textOrNothing)
    .join('\n');
}
