/** The names that can begin an expression, and those that another file exports. */
import type { Macro } from '../../../jinja/syntax/nodes.js';
import { treeBuiltins } from '../../../salt/analysis/reading/builtins.js';
import type { ReadFile } from '../../../salt/analysis/reading/files.js';
import { givenTo } from '../../../salt/analysis/reading/given.js';
import { readBare } from '../../../salt/analysis/reading/index.js';
import { findFile } from '../../../salt/files/sls.js';
import { OTHER_VARIABLES, PATH_VARIABLES } from '../../../salt/releases/variables.js';
import { GLOBALS } from '../../../salt/renderers/jinja/dialect.js';
import { isRelative } from '../../../salt/renderers/jinja/environment.js';
import { dirname, normpath } from '../../../semantics/library/posixpath.js';
import type { Builtin } from '../../../semantics/values/builtin.js';
import type { Draft } from './draft.js';
import { namesFromUsers, variablesFromState } from './given.js';
import { type Candidate, named } from './item.js';
import { keysOf } from './members.js';
import type { Placed, Tag } from './tag.js';

const DESCRIBED = [...OTHER_VARIABLES, ...PATH_VARIABLES];
/** Stock Salt lacks these, so a file that used one would fail on a minion. */
const ONLY_OURS = DESCRIBED.filter(({ salt }) => salt === 'nowhere').map(({ name }) => name);
const PATHS = PATH_VARIABLES.map(({ name }) => name).filter((name) => name !== 'saltenv');
const CONSTANTS = named(['True', 'False', 'None', 'not'], 'keyword');

export function namesInScope(tag: Tag): Candidate[] {
  const { draft } = tag;
  const { read, names = [] } = tag.scope() ?? {};
  const own = names.map((name) => bound(name, read));
  return [...own, ...fromOutside(draft, read), ...builtinsOf(draft, 'global'), ...CONSTANTS];
}

function bound(label: string, read: ReadFile | undefined): Candidate {
  const macro = read?.outline.scopes.macros.find(({ name }) => name === label);
  return macro ? { label, kind: 'function', detail: parametersOf(macro) } : { label, kind: 'variable' };
}

function parametersOf({ args }: Macro): string {
  return `(${args.map(({ name }) => name).join(', ')})`;
}

function fromOutside(draft: Draft, read: ReadFile | undefined): Candidate[] {
  const { session, isSls } = draft;
  const fromState = draft.context ?? (isSls ? undefined : variablesFromState(draft));
  const passed = fromState
    ? keysOf(draft, { own: [fromState] })
    : named(isSls ? [] : namesFromUsers(draft), 'variable');
  const isTemplate = (fromState !== undefined && !isSls) || draft.isAmongFiles;
  const given = givenTo(session, isTemplate ? 'template' : (read?.role ?? 'import')).filter(
    // Salt gives a file template no path variables.
    (name) => !GLOBALS.has(name) && !ONLY_OURS.includes(name) && !(isTemplate && PATHS.includes(name)),
  );
  return [
    ...passed
      .filter(({ label }) => !label.includes('#'))
      .map((one): Candidate => ({ ...one, kind: 'variable' })),
    ...given.map((label): Candidate => {
      const meaning = DESCRIBED.find(({ name }) => name === label)?.meaning;
      return { label, kind: 'variable', detail: meaning?.replaceAll('`', '').replace(/\.( .*)?$/, '') };
    }),
  ];
}

/** Those of the release, and the tree's own. */
export function builtinsOf({ session, loading }: Draft, kind: 'filter' | 'test' | 'global'): Candidate[] {
  const tables = { filter: loading?.dialect.filters, test: loading?.dialect.tests, global: GLOBALS };
  const shipped = [...(tables[kind] ?? [])].filter(([name]) => /^\w/.test(name));
  const own = [...treeBuiltins(session)].filter((entry) => entry.startsWith(`${kind} `));
  return [
    ...named(
      own.map((entry) => entry.slice(kind.length + 1)),
      'function',
    ),
    ...shipped.map(([label, builtin]): Candidate => {
      const names = keywordsOf(builtin, kind !== 'global');
      return { label, kind: 'function', detail: names.length > 0 ? `(${names.join(', ')})` : undefined };
    }),
  ].sort((a, b) => a.label.localeCompare(b.label));
}

/** The first parameter of a filter or a test is what stands before it. */
export function keywordsOf({ names }: Builtin<never>, hasSubject: boolean): readonly string[] {
  return names.slice(hasSubject ? 1 : 0);
}

/** The file that an expression names in an import. */
function importedBy(draft: Draft, { read, node }: Pick<Placed, 'read' | 'node'>): ReadFile | undefined {
  const name = read.patternOf(node);
  const path = isRelative(name) ? normpath(`./${dirname(draft.file.path)}/${name}`) : name;
  const file = findFile(draft.tree, path);
  return file && readBare(draft.session, draft.tree, draft.root, file);
}

export function exportsOf(draft: Draft, template: Placed): Candidate[] {
  const read = importedBy(draft, template);
  return [...(read?.outline.scopes.exports().keys() ?? [])].map((name) => bound(name, read));
}

/** The macro that a name, or a name in an imported module, stands for. */
export function macroAt(draft: Draft, { read, node }: Placed): Macro | undefined {
  const { by, imported } = read.outline.scopes.soleBinding(node.kind === 'Getattr' ? node.node : node) ?? {};
  if (by?.kind === 'Macro') return by;
  if (by?.kind !== 'Import' && by?.kind !== 'FromImport') return undefined;
  const name = node.kind === 'Getattr' ? node.attr : imported;
  return importedBy(draft, { read, node: by.template })?.outline.scopes.macros.find(
    (macro) => macro.name === name,
  );
}
