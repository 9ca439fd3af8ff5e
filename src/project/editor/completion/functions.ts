/** Salt's functions and the tree's own, with their arguments. */
import { writable } from '../../../salt/analysis/check/rules/signatures.js';
import { type KnownModules, knownFunctions, knownStates } from '../../../salt/functions/known.js';
import type { Signature } from '../../../salt/releases/signature.js';
import { splitName } from '../../../salt/releases/tables.js';
import type { Draft } from './draft.js';
import type { Candidate } from './item.js';

export type Kind = 'states' | 'modules';

/** The modules that nearly every tree uses. They lead a list that is too long to read. */
const COMMON: Record<Kind, readonly string[]> = {
  states: ['file', 'pkg', 'service', 'cmd', 'user', 'group', 'test'],
  modules: ['pillar', 'grains', 'config', 'cmd', 'file', 'mine', 'slsutil', 'defaults'],
};
/** The state system calls these itself. */
const HOOK = /\.mod_(watch|init|aggregate|beacon|run_check\w*)$/;
const MOST_PARAMETERS = 5;

function knownOf({ session }: Draft, kind: Kind): KnownModules {
  return kind === 'states' ? knownStates(session) : knownFunctions(session);
}

/** By their full names. Those that the file already uses come first. */
export function functionsOf(draft: Draft, kind: Kind): Candidate[] {
  const known = knownOf(draft, kind);
  const used = new Set(draft.text.match(/\w+\.\w+/g));
  const groups: string[][] = [[], ...COMMON[kind].map(() => []), []];
  for (const name of known.names()) {
    const common = COMMON[kind].indexOf(splitName(name)[0]);
    const group = used.has(name) ? 0 : common < 0 ? groups.length - 1 : common + 1;
    if (kind !== 'states' || !HOOK.test(name)) groups[group].push(name);
  }
  return groups.flat().map((name) => candidateOf(known, kind, name, name));
}

/** The functions of one module, by their own names. */
export function functionsIn(draft: Draft, kind: Kind, module: string): Candidate[] {
  const known = knownOf(draft, kind);
  return known
    .functionsOf(module)
    .filter((fun) => kind !== 'states' || !HOOK.test(`.${fun}`))
    .map((fun) => candidateOf(known, kind, `${module}.${fun}`, fun));
}

export function modulesOf(draft: Draft, kind: Kind): string[] {
  return [...COMMON[kind], ...knownOf(draft, kind).modules()];
}

function candidateOf(known: KnownModules, kind: Kind, name: string, label: string): Candidate {
  const [module, fun] = splitName(name);
  const isDeprecated = kind === 'states' && known.tables.states.get(module)?.deprecated?.[fun] !== undefined;
  return { label, kind: 'function', isDeprecated, detail: () => parametersOf(known.signatures(name)[0]) };
}

function parametersOf(signature: Signature | undefined): string | undefined {
  if (!signature) return undefined;
  const { names } = signature;
  return `(${names.slice(0, MOST_PARAMETERS).join(', ')}${names.length > MOST_PARAMETERS ? ', …' : ''})`;
}

/** The arguments of `name` on any platform, the required first. A state also has Salt's keywords. */
export function argumentsOf(draft: Draft, kind: Kind, name: string): Candidate[] {
  const known = knownOf(draft, kind);
  const signatures = known.signatures(name);
  // A state's ID serves as its name.
  const required = (signatures[0]?.required ?? []).filter((one) => kind !== 'states' || one !== 'name');
  const [module, fun] = splitName(name);
  const read = kind === 'states' ? (known.tables.states.get(module)?.reads?.[fun] ?? []) : [];
  const own = [...new Set([...required, ...signatures.flatMap(({ names }) => names), ...read])].map(
    (label): Candidate => {
      const detail = required.includes(label) ? 'required' : defaultOf(draft, kind, name, label);
      return { label, kind: 'argument', detail };
    },
  );
  if (kind !== 'states') return own;
  const keywords = writable(['name', 'names', ...known.tables.keywords]);
  return [
    ...own.filter(({ label }) => writable([label]).length > 0),
    ...keywords.map((label): Candidate => ({ label, kind: 'keyword' })),
  ];
}

/** As Python writes it. The tables keep only the simple ones. */
export function defaultOf(
  { session }: Draft,
  kind: Kind,
  name: string,
  argument: string,
): string | undefined {
  const [signature = ''] = session.release.tables.signaturesOf(kind, name);
  const parts: readonly string[] = signature.match(/(?:'[^']*'|"[^"]*"|[^,])+/g) ?? [];
  return parts.find((part) => part.startsWith(`${argument}=`))?.slice(argument.length + 1) || undefined;
}
