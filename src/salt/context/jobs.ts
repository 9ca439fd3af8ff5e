/** Which variables each kind of file is rendered with. */

import { type Message, say } from '../../base/message.js';
import { dirname } from '../../semantics/library/posixpath.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import { overlaid } from '../files/overlay.js';
import type { SourceFile, Tree } from '../files/site.js';
import { requireSls } from '../files/sls.js';
import {
  cachePath,
  folderVariables,
  slsFileVariables,
  slspathVariables,
  tplVariables,
} from '../releases/path-variables.js';
import type { RenderContext } from './render-context.js';
import type { Job, Rendered } from './renderer.js';
import { pathVariablesOf } from './sls-paths.js';

export interface SlsRequest {
  readonly saltenv: string;
  /** Empty for a top file and for inline text. */
  readonly sls: string;
  readonly file: SourceFile;
  readonly context?: Dict;
  readonly keywords?: Dict;
  /** For a pillar SLS, whose imports come from the pillar roots. */
  readonly pillarTree?: Tree;
}

export interface TemplateRequest {
  readonly saltenv: string;
  readonly file: SourceFile;
  readonly context?: Dict;
  readonly fromSls?: string;
}

/** Later layers win. A template can name only keys that are strings, so the others are spelled out. */
function variablesOf(...layers: (Dict | undefined)[]): Dict {
  const variables = new Dict();
  for (const layer of layers) {
    layer?.each((value, name) => variables.set(str(name), value));
    variables.unseen ??= layer?.unseen;
  }
  return variables;
}

/** Salt's loader goes by the variable `saltenv`, so a `context` that sets it moves the imports there. */
function importTree(
  context: RenderContext,
  saltenv: string,
  given: Dict | undefined,
  pillarTree?: Tree,
): Tree {
  const name = textOf(given?.get('saltenv')) ?? saltenv;
  if (name === saltenv) return pillarTree ?? context.requireTree(saltenv);
  const tree = pillarTree ? context.site.snapshot.pillarRoots.tree(name) : context.tree(name);
  return tree ?? overlaid(undefined, new Map());
}

/** What was passed and the computed path variables, with the one that wins in this release last. */
function withPaths(
  { release }: RenderContext,
  given: Dict | undefined,
  paths: Dict | undefined,
): (Dict | undefined)[] {
  return release.keepsPassedPaths ? [paths, given] : [given, paths];
}

export function slsJob(
  context: RenderContext,
  { saltenv, sls, file, context: given, keywords, pillarTree }: SlsRequest,
): Job {
  const name = str(given?.get('sls') ?? sls);
  const tree = importTree(context, saltenv, given, pillarTree);
  // An include of `.` leaves a dot at the name's end, and then Salt's variables hold the minion's cache folder.
  const mended = context.withAdditions && name.endsWith('.');
  const paths = pathVariablesOf(
    file.path,
    context.release.slsPaths,
    mended ? name.slice(0, -1) : name,
    pillarTree ? `/srv/pillar/${file.path}` : cachePath(context.opts, saltenv, file.path),
  );
  return {
    saltenv,
    file,
    tree,
    secret: context.secretFiles,
    keywords,
    variables: variablesOf(
      new Dict(['saltenv', saltenv, 'sls', sls]),
      ...withPaths(context, given, mended ? undefined : paths),
    ),
    additions: () => variablesOf(paths, tree.file(file.path) && slsFileVariables(file.path)),
  };
}

/** As `file.managed` templates a file: no path variables, unless `context` has an `sls`. */
export function templateJob(
  context: RenderContext,
  { saltenv, file, context: given, fromSls }: TemplateRequest,
): Job {
  const tree = importTree(context, saltenv, given);
  const sls = given?.get('sls');
  const paths = sls === undefined ? undefined : slspathVariables(str(sls).replaceAll('.', '/'));
  const importer = fromSls === undefined ? undefined : importerVariables(context, saltenv, fromSls);
  const additions = (): Dict =>
    tree.file(file.path)
      ? variablesOf(importer ?? ownFolderVariables(tree, file), ownVariables(context, saltenv, file))
      : new Dict();
  return {
    saltenv,
    file,
    tree,
    secret: context.secretFiles,
    variables: variablesOf(Dict.of({ saltenv }), ...withPaths(context, given, paths)),
    additions,
  };
}

/** The importer of a map: the SLS `fromSls`, or else one that stands for the map itself. */
export function mapJob(
  context: RenderContext,
  { saltenv, file, context: given, fromSls }: TemplateRequest,
): Job {
  const tree = context.requireTree(saltenv);
  if (fromSls !== undefined) {
    return slsJob(context, {
      saltenv,
      sls: fromSls,
      file: requireSls(tree, fromSls, saltenv),
      context: given,
    });
  }
  const variables = variablesOf(
    Dict.of({ saltenv }),
    given,
    folderVariables(file.path),
    ownVariables(context, saltenv, file),
  );
  return {
    saltenv,
    file,
    tree,
    secret: context.secretFiles,
    variables,
    additions: () => ownFolderVariables(tree, file),
  };
}

function ownVariables({ opts }: RenderContext, saltenv: string, { path }: SourceFile): Dict {
  return tplVariables(path).set('tplpath', cachePath(opts, saltenv, path));
}

function ownFolderVariables(tree: Tree, { path }: SourceFile): Dict {
  const init = path.replace(/[^/]*$/, 'init.sls');
  return folderVariables(path).update(
    Dict.of({ slsfile: tree.file(init) && init, slsdir: dirname(path) || '.' }),
  );
}

function importerVariables(context: RenderContext, saltenv: string, sls: string): Dict {
  const { path } = requireSls(context.requireTree(saltenv), sls, saltenv);
  const paths = pathVariablesOf(path, context.release.slsPaths, sls, cachePath(context.opts, saltenv, path));
  return variablesOf(Dict.of({ sls }), paths, slsFileVariables(path));
}

/** An SLS or a top file, through its shebang's pipe or the default one. */
export function renderSls(context: RenderContext, request: SlsRequest): Rendered {
  return context.compileTemplate(slsJob(context, request));
}

/** Where a job's imports are looked for, in words. */
export function searchedBy({ saltenv, variables, secret }: Job): Message {
  return say`the ${secret ? say`pillar environment` : say`saltenv`} '${textOf(variables.get('saltenv')) ?? saltenv}'`;
}
