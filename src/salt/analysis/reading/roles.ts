/** What a file is for. The check, the workbench and the editor all go by this. */
import { fnmatch } from '../../../semantics/library/fnmatch.js';
import { str } from '../../../semantics/operations/print.js';
import { Dict } from '../../../semantics/values/dict.js';
import { itemsOf, textOf } from '../../../semantics/values/types.js';
import type { RenderContext } from '../../context/render-context.js';
import { textOrNothing } from '../../files/faults.js';
import type { SourceFile } from '../../files/site.js';
import { knownStates } from '../../functions/known.js';
import { outlineOf } from './outline.js';
import { type Entry, headOf } from './skeleton.js';
import { loadingOf } from './syntax.js';

export type Root = 'states' | 'pillar';

/**
 * An `orchestration` is a state file that runs on the master. `winrepo` defines a Windows package.
 * `data` is any other file. Only the whole tree shows that one is a `template` of a state, or an `import`.
 */
export const ROLES = [
  'state',
  'orchestration',
  'reactor',
  'winrepo',
  'top',
  'pillar',
  'template',
  'import',
  'data',
] as const;
export type Role = (typeof ROLES)[number];

/** `cmd` is the old name of `local`, and also a state module, so it counts only with a function's full name. */
const REACTION = /^(?:(?:local|runner|wheel|caller)\.[\w\0]|cmd\.\w+\.\w)/;
const ORCHESTRATION = /^salt\.(?:state|function|runner|wheel|wait_for_event|parallel_runners)$/;
const WINREPO_KEY = /^(?:full_name|installer)$/;
const WINREPO_FOLDER = /(?:^|\/)win\/repo(?:-ng)?\//;
const TOP_NAME = /(?:^|[/_-])top(?:[_-][^/]*)?\.sls$/;
const SALTENV_KEY = /^\ufeff?(?:base|\{\{ *saltenv *\}\}):\s*$/m;
/** Most files can be told to be none of these without parsing them. */
const MAY_BE_SPECIAL = /^\s+(?:local|runner|wheel|caller|salt|cmd\.\w+)\.|^\s+(?:full_name|installer):/m;

/** The role that a file has by its path, the master's options and its own text. */
export function roleOf(context: RenderContext, file: SourceFile, root: Root = 'states'): Role {
  const { path } = file;
  const top = root === 'pillar' ? 'top.sls' : stateTopOf(context);
  if (path === top) return 'top';
  if (root === 'pillar') return path.endsWith('.sls') ? 'pillar' : 'data';
  if (isInReactor(context, path)) return 'reactor';
  if (!path.endsWith('.sls')) return 'data';
  if (isSpareTop(file)) return 'top';
  if (isInWinrepo(context, path)) return 'winrepo';
  const text = textOrNothing(file);
  if (!MAY_BE_SPECIAL.test(text)) return 'state';
  const { entries } = outlineOf(file, loadingOf(context, file, 'state')).skeleton;
  return roleByShape(context, entries);
}

export function stateTopOf({ opts }: RenderContext): string {
  return withoutScheme(str(opts.get('state_top') ?? 'top.sls'));
}

/** A top file that is not in use, such as `top-example.sls`, or one for `state.top`. */
export function isSpareTop(file: SourceFile): boolean {
  return TOP_NAME.test(file.path) && SALTENV_KEY.test(textOrNothing(file));
}

function roleByShape(context: RenderContext, entries: readonly Entry[]): Role {
  const declarations = entries.flatMap(({ children }) => children).filter(({ isItem }) => !isItem);
  const calls = declarations.map((entry) => headOf(entry).text);
  const isReaction = (call: string): boolean => REACTION.test(call) && !knownStates(context).has(call);
  if (calls.some(isReaction)) return 'reactor';
  if (calls.some((call) => ORCHESTRATION.test(call))) return 'orchestration';
  // A package has versions, and each holds a mapping. A state's arguments are a list.
  const fields = declarations.flatMap(({ children }) => children);
  const isPackage =
    fields.some(({ key }) => WINREPO_KEY.test(key?.text ?? '')) && !fields.some(({ isItem }) => isItem);
  return isPackage ? 'winrepo' : 'state';
}

function withoutScheme(url: string): string {
  return url.replace(/^(salt:\/\/|\/)|\?.*/g, '');
}

/** The master's `reactor` lists `tag: files`, by URLs or by paths on its own disk, and either may be a glob. */
function isInReactor({ site }: RenderContext, path: string): boolean {
  const entries = itemsOf((site.masterOpts ?? site.opts).get('reactor')) ?? [];
  const named = entries.flatMap((entry) => (entry instanceof Dict ? entry.values() : []));
  return named
    .flatMap((files) => itemsOf(files) ?? [files])
    .map((given) => str(given))
    .some((given) =>
      given.startsWith('salt://')
        ? fnmatch(path, withoutScheme(given))
        : fnmatch(`/srv/salt/${path}`, given) || (path.includes('/') && given.endsWith(`/${path}`)),
    );
}

function isInWinrepo({ opts }: RenderContext, path: string): boolean {
  const folder = withoutScheme(textOf(opts.get('winrepo_source_dir')) ?? '').replace(/\/*$/, '/');
  return WINREPO_FOLDER.test(path) || path.startsWith(folder);
}
