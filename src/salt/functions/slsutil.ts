import { say, term } from '../../base/message.js';
import { requireText } from '../../jinja/arguments.js';
import { dirname, normpath } from '../../semantics/library/posixpath.js';
import { wrap } from '../../semantics/library/textwrap.js';
import { toIndex } from '../../semantics/operations/convert.js';
import { iterate } from '../../semantics/operations/iterate.js';
import { str } from '../../semantics/operations/print.js';
import { truthy } from '../../semantics/operations/truth.js';
import {
  center,
  join,
  ljust,
  repeat,
  rstrip,
  sliceText,
  strip,
  textLength,
} from '../../semantics/text/strings.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import { Dict } from '../../semantics/values/dict.js';
import { pyError, valueError } from '../../semantics/values/exceptions.js';
import { hashKey } from '../../semantics/values/hash.js';
import type { Value } from '../../semantics/values/object.js';
import { Unknown } from '../../semantics/values/types.js';
import { describeGap, findGap } from '../context/elsewhere.js';
import type { Minion } from '../context/minion.js';
import type { RenderContext } from '../context/render-context.js';
import { merge, update } from '../data/merge.js';
import { deserialize, serialize } from '../data/serializers.js';
import { joinPath } from '../data/text.js';
import type { Tree } from '../files/site.js';
import { SERIALIZERS_OF_SOME } from '../releases/release.js';
import { foldersOf, treeOf } from './cp.js';

// Salt's own wording, which is part of the function's result.
const BANNER_TITLE = 'THIS FILE IS MANAGED BY SALT - DO NOT EDIT';
const BANNER_TEXT =
  'The contents of this file are managed by Salt. Any changes to this file may be overwritten automatically and without warning.';

const MERGE_OPTIONS = 'strategy?, renderer?, merge_lists?';

function serializerIn({ release }: Minion, given: Value): string {
  const name = requireText(given, say`the serializer`);
  if (!SERIALIZERS_OF_SOME.has(name) || !release.lacksSerializers.includes(name)) return name;
  throw pyError('CommandExecutionError', say`Salt ${term(release.name)} has no serializer '${name}'`);
}

function mergeBy(
  a: Value,
  b: Value,
  strategy: Value = 'smart',
  renderer: Value = 'yaml',
  lists: Value = false,
): Dict {
  const name = str(strategy);
  return merge(a, b, name, name === 'smart' ? requireText(renderer, say`the renderer`) : '', truthy(lists));
}

function searched(minion: Minion, saltenv: Value = 'base'): Tree | undefined {
  // Salt keeps its listings in a dict by saltenv, so a list fails here.
  hashKey(saltenv);
  return treeOf(minion, saltenv);
}

function fileExists(minion: Minion, path: Value, saltenv?: Value): boolean {
  return searched(minion, saltenv)?.file(str(path)) !== undefined;
}

function dirExists(minion: Minion, path: Value, saltenv?: Value): boolean {
  const tree = searched(minion, saltenv);
  return tree !== undefined && foldersOf(tree).has(str(path));
}

function pathExists(minion: Minion, path: Value, saltenv?: Value): boolean {
  return fileExists(minion, path, saltenv) || dirExists(minion, path, saltenv);
}

/** Only the master knows whether a path that lives elsewhere exists. `endings` tell a file's path from a folder's. */
function existence(fun: string, exists: typeof fileExists, endings: string[]): Builtin<RenderContext> {
  return builtin('path, saltenv?', (context, path, saltenv) => {
    if (exists(context, path, saltenv)) return true;
    const paths = endings.map((ending) => str(path) + ending);
    const gap = findGap(context, { tree: searched(context, saltenv), paths, isOptional: true });
    return gap
      ? context.ask(fun, saltenv === undefined ? [path] : [path, saltenv], undefined, describeGap(gap))
      : false;
  });
}

function findUp(minion: Minion, start: Value, names: Value, saltenv?: Value): string {
  let folder = truthy(start) ? normpath(requireText(start, say`the starting path`)) : '';
  if (folder && !pathExists(minion, folder, saltenv)) {
    throw pyError('SaltInvocationError', say`slsutil.findup starts at ${folder}, which is not in the roots`);
  }
  const wanted = Array.isArray(names) ? names : [requireText(names, say`a file name`)];
  for (; ; folder = dirname(folder)) {
    for (const name of wanted) {
      const path = joinPath([folder, name]);
      if (pathExists(minion, path, saltenv)) return path;
    }
    if (!folder) throw pyError('CommandExecutionError', say`slsutil.findup found none of the files`);
  }
}

const banner = builtin<Minion>(
  'width?, commentchar?, borderchar?, blockstart?, blockend?, title?, text?, newline?',
  (
    _,
    columns = 72,
    commentchar = '#',
    borderchar = '#',
    start = null,
    end = null,
    title = null,
    text = null,
    newline = false,
  ) => {
    const width = toIndex(columns);
    const comment = requireText(commentchar, say`commentchar`);
    const [left, right] = [rstrip(comment), strip(comment)];
    const inner = width - textLength(left + right) - 2;
    if (inner <= 0) throw valueError(say`the banner's width leaves no room for its text`);
    const border =
      comment + repeat(sliceText(requireText(borderchar, say`borderchar`), 0, 1), inner + 2) + right;
    const spacer = comment + repeat(' ', width - 2 * textLength(comment)) + comment;
    const paragraph = (words: Value, align: typeof center): string[] =>
      wrap(requireText(words, say`the banner's text`), inner, true, true).map(
        (line) => `${left} ${align(line, inner)} ${right}`,
      );
    const optional = (line: Value): string[] =>
      line === null ? [] : [requireText(line, say`a block marker`)];
    return join('\n', [
      ...optional(start),
      border,
      spacer,
      ...paragraph(title ?? BANNER_TITLE, center),
      spacer,
      ...paragraph(text ?? BANNER_TEXT, ljust),
      border,
      ...optional(end),
      ...(truthy(newline) ? [''] : []),
    ]);
  },
);

export const SLSUTIL_FUNCTIONS: Builtins<RenderContext> = {
  'slsutil.update': builtin(
    'dest, upd, recursive_update?, merge_lists?',
    (_, dest, upd, recursive = true, lists = false) => update(dest, upd, truthy(recursive), truthy(lists)),
  ),
  'slsutil.merge': builtin(`obj_a, obj_b, ${MERGE_OPTIONS}`, (_, a, b, strategy, renderer, lists) =>
    mergeBy(a, b, strategy, renderer, lists),
  ),
  'slsutil.merge_all': builtin(`lst, ${MERGE_OPTIONS}`, (_, layers, strategy, renderer, lists) => {
    let merged = new Dict();
    for (const layer of iterate(layers)) {
      if (layer instanceof Unknown) return layer;
      merged = mergeBy(merged, layer, strategy, renderer, lists);
    }
    return merged;
  }),
  'slsutil.serialize': builtin('serializer, obj, **mod_kwargs', (minion, name, value, options: Dict) =>
    serialize(serializerIn(minion, name), value, options),
  ),
  'slsutil.deserialize': builtin(
    'serializer, stream_or_string, **mod_kwargs',
    (minion, name, text, options: Dict) => deserialize(serializerIn(minion, name), text, options),
    { takesComputedText: true },
  ),
  'slsutil.banner': banner,
  'slsutil.boolstr': builtin('value, true?, false?', (_, value, yes = 'true', no = 'false') =>
    truthy(value) ? yes : no,
  ),
  'slsutil.file_exists': existence('slsutil.file_exists', fileExists, ['']),
  'slsutil.dir_exists': existence('slsutil.dir_exists', dirExists, ['/']),
  'slsutil.path_exists': existence('slsutil.path_exists', pathExists, ['', '/']),
  'slsutil.findup': builtin('startpath, filenames, saltenv?', findUp),
};
