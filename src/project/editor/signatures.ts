/** The state or the execution function that is named at a place. It goes by the line alone, so the file need not parse. */
import { Lines } from '../../base/lines.js';
import { inOtherReleases, splitName, type Tables } from '../../salt/releases/tables.js';
import type { Host } from '../../service/host.js';
import { inSession } from '../check/lines/session.js';
import type { Minion } from '../check/plan.js';
import { Workspace } from '../workspace.js';
import type { Position, Range } from './question.js';
import type { Subject } from './watch/observe.js';

export interface Callable {
  readonly kind: 'states' | 'modules';
  /** Such as `file.managed`. */
  readonly name: string;
  readonly release: string;
  /** The parameters, for each platform on which they differ. */
  readonly signatures: readonly (readonly string[])[];
  /** Salt's page. */
  readonly url?: string;
  /** Such as that it is deprecated. */
  readonly note?: string;
}

/** The first group is the name. */
const NAMES = {
  modules: /\b(?:salt|__salt__)(?:\[\s*['"]|\.)(\w+\.\w+)/dg,
  states: /^(?:\s+|[^\s#-].*:\s+)(\w+\.\w+)\s*(?::|$|#)/dg,
};

export function callableAt(
  subject: Subject,
  minion: Minion,
  { line, column }: Position,
  host: Host,
): { callable: Callable; range: Range } | undefined {
  const { view, root, file } = subject;
  const text = new Lines(Workspace.of(view, host).textOf(file, root === 'pillar') ?? '').line(line);
  const holdsStates = root === 'states' && !/\.(ya?ml|json)$/.test(file);
  for (const kind of holdsStates ? (['modules', 'states'] as const) : (['modules'] as const)) {
    for (const match of text.matchAll(NAMES[kind])) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      if (column <= (kind === 'modules' ? match.index : start) || column > end) continue;
      const outcome = inSession({ view, minion }, host, ({ release }) => release.tables);
      const callable = outcome.fault ? undefined : describe(outcome.value, kind, match[1]);
      return (
        callable && {
          callable,
          range: { start: { line, column: start + 1 }, end: { line, column: end + 1 } },
        }
      );
    }
  }
  return undefined;
}

function describe(tables: Tables, kind: Callable['kind'], name: string): Callable | undefined {
  const { release } = tables;
  if (!tables.has(kind, name)) {
    const note = inOtherReleases(tables, kind, name);
    return note === undefined ? undefined : { kind, name, release, signatures: [], note: `It ${note}.` };
  }
  const [module, fun] = splitName(name);
  const since = kind === 'states' ? tables.states.get(module)?.deprecated?.[fun] : undefined;
  return {
    kind,
    name,
    release,
    signatures: tables.signaturesOf(kind, name).map((text) => parametersOf(text, kind)),
    url: pageOf(tables, kind, name),
    note: since && `It is deprecated since ${since}.`,
  };
}

/** The tables of states leave None blank, and those of functions have no defaults. */
function parametersOf(signature: string, kind: Callable['kind']): string[] {
  const parts = signature.match(/(?:'[^']*'|"[^"]*"|[^,])+/g) ?? [];
  const blank = kind === 'states' ? '=None' : '=...';
  return parts.map((part) => (part === '**' ? '**kwargs' : part.replace(/=$/, blank)));
}

/** A virtual module has no file of its name, and Salt's manual goes by files. */
function pageOf(tables: Tables, kind: Callable['kind'], name: string): string {
  const [module, fun] = splitName(name);
  const folder = `https://docs.saltproject.io/en/${tables.release}/ref/${kind}/all`;
  const { virtual, file } = tables[kind].get(module) ?? {};
  const page = `salt.${kind}.${file ?? module}`;
  return virtual && !file ? `${folder}/index.html` : `${folder}/${page}.html#${page}.${fun}`;
}
