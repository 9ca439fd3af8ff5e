/** The variables that a file gets from the states that template it, and from the files that load it. */
import { Files } from '../../../salt/analysis/reading/files.js';
import { givenTo } from '../../../salt/analysis/reading/given.js';
import { descendants, type Entry } from '../../../salt/analysis/reading/skeleton.js';
import { renderSls } from '../../../salt/context/jobs.js';
import { Faults, textOrNothing } from '../../../salt/files/faults.js';
import type { SourceFile } from '../../../salt/files/site.js';
import { slsNameOf } from '../../../salt/files/sls.js';
import { contextOf, managedVariables } from '../../../salt/states/template-variables.js';
import { basename, dirname } from '../../../semantics/library/posixpath.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf } from '../../../semantics/values/types.js';
import type { Draft } from './draft.js';

/** Reading the whole tree would take too long for a key. */
const MOST_USERS = 5;

/** The SLS files that spell out the file's name, or else its folder's as `file.recurse` does. The nearest come first. */
function usersOf({ tree, file: { path } }: Draft): SourceFile[] {
  const all = tree.paths().flatMap((other) => (other.endsWith('.sls') && tree.file(other)) || []);
  const naming = (name: string): SourceFile[] => all.filter((file) => textOrNothing(file).includes(name));
  // A formula's `files_switch` is given the name without the engine's ending.
  const [formula] = path.split('/');
  const near = naming(basename(path).replace(/\.(jinja2?|j2)$/, '')).filter((file) =>
    file.path.startsWith(`${formula}/`),
  );
  return [...new Set([...naming(path), ...near, ...naming(`//${dirname(path)}\n`)])].slice(0, MOST_USERS);
}

/** The names that a file which is no SLS has without binding them, as far as the text of its users shows. */
export function namesFromUsers(draft: Draft): string[] {
  const { session, tree, root, file } = draft;
  const { all } = Files.of(session, tree, root, usersOf(draft));
  const isSource = ({ key, value }: Entry): boolean =>
    key?.text === 'source' && value.text.endsWith(basename(file.path));
  const passed = all
    .flatMap(({ outline }) => descendants(outline.skeleton.entries))
    .flatMap(({ children }) => (children.some(isSource) ? children : []))
    .flatMap(({ key, children }) => (/^(context|defaults)$/.test(key?.text ?? '') ? children : []))
    .flatMap(({ key }) => key?.text ?? []);
  const inherited = all.find((read) => read.file.path === file.path)?.inherited.known ?? [];
  return [...passed, ...inherited].filter((name) => /^\w+$/.test(name));
}

/** What the first state that templates the file gives it, for the chosen minion. Nothing if there is none. */
export function variablesFromState(draft: Draft, needed?: ReadonlySet<string>): Dict | undefined {
  const { session, root, file } = draft;
  const always = givenTo(session, 'import');
  if (root === 'pillar' || (needed && [...needed].every((name) => always.includes(name)))) return undefined;
  for (const user of usersOf(draft)) {
    const state = statesOf(draft, user).find((one) => hasSource(one, file.path));
    if (!state) continue;
    const variables = (): Dict =>
      managedVariables(state, [], str(state.get('name') ?? ''), `salt://${file.path}`).update(
        contextOf(state, session.journal.unknown) ?? new Dict(),
      );
    return draft.attempt(variables);
  }
  return undefined;
}

/** The arguments of each state that an SLS gives the minion, with `__id__` and `state`. Its includes are left alone. */
export function statesOf(draft: Draft, file: SourceFile): Dict[] {
  const { session } = draft;
  session.compilePillar(new Faults());
  const request = { saltenv: session.saltenv, sls: slsNameOf(file.path), file };
  const data = draft.attempt(() => renderSls(session, request))?.data;
  if (!(data instanceof Dict)) return [];
  return data.entries().flatMap(([name, body]) =>
    (body instanceof Dict && name !== 'extend' ? body.entries() : []).map(([call, args]) => {
      const state = Dict.of({ __id__: name, state: str(call).split('.')[0], name });
      for (const arg of itemsOf(args) ?? []) if (arg instanceof Dict) state.update(arg);
      return state;
    }),
  );
}

function hasSource(state: Dict, path: string): boolean {
  const source = state.get('source') ?? null;
  const folders = (itemsOf(source) ?? [source]).map((url) => str(url).replace(/\/*(\?.*)?$/, '/'));
  return state.has('template') && folders.some((folder) => `salt://${path}/`.startsWith(folder));
}
