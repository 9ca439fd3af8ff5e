/** Which variables each kind of file is rendered with. */

import { dirname } from '../../python/library/posixpath.js';
import { str } from '../../python/operations/print.js';
import { Dict } from '../../python/values/dict.js';
import type { SourceFile, Tree } from '../files/site.js';
import { requireSls } from '../files/sls.js';
import {
  cachePath,
  folderVariables,
  slsFileVariables,
  slsVariables,
  spellings,
  tplVariables,
} from '../releases/path-variables.js';
import type { Session } from '../session/session.js';

/** A file, and all that its engine needs to render it. */
export interface Job {
  readonly saltenv: string;
  readonly file: SourceFile;
  /** Where its imports come from. */
  readonly tree: Tree;
  /** What Salt gives it, beside `salt`, `grains`, `pillar` and `opts`. */
  readonly variables: Dict;
  /** What the `default` profile fills in where Salt leaves a blank. Using one is the warning `not_in_salt`. */
  readonly additions: () => Dict;
}

export interface SlsRequest {
  readonly saltenv: string;
  /** Empty for a top file and for inline text. */
  readonly sls: string;
  readonly file: SourceFile;
  readonly context?: Dict;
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
  for (const layer of layers) layer?.each((value, name) => variables.set(str(name), value));
  return variables;
}

/** The path variables win over `context`. */
export function slsJob(session: Session, { saltenv, sls, file, context, pillarTree }: SlsRequest): Job {
  const tplpath = pillarTree ? `/srv/pillar/${file.path}` : cachePath(saltenv, file.path);
  const name = str(context?.get('sls') ?? sls);
  const tree = pillarTree ?? session.requireTree(saltenv);
  // An include of `.` leaves a dot at the name's end, and then Salt's variables hold the minion's cache folder.
  const mended = session.profile === 'default' && name.endsWith('.');
  const paths = slsVariables(session.profile, mended ? name.slice(0, -1) : name, tplpath);
  return {
    saltenv,
    file,
    tree,
    variables: variablesOf(Dict.of({ saltenv, sls }), context, mended ? undefined : paths),
    additions: () => variablesOf(paths, tree.file(file.path) && slsFileVariables(file.path)),
  };
}

/** As `file.managed` templates a file: no path variables, unless `context` has an `sls`. */
export function templateJob(session: Session, { saltenv, file, context, fromSls }: TemplateRequest): Job {
  const tree = session.requireTree(saltenv);
  const sls = context?.get('sls');
  const paths = sls === undefined ? undefined : spellings(str(sls).replaceAll('.', '/'));
  const importer = fromSls === undefined ? undefined : importerVariables(session, saltenv, fromSls);
  const additions = (): Dict =>
    tree.file(file.path)
      ? variablesOf(importer ?? ownFolderVariables(tree, file), ownVariables(saltenv, file))
      : new Dict();
  return { saltenv, file, tree, variables: variablesOf(Dict.of({ saltenv }), context, paths), additions };
}

/** The importer of a map: the SLS `fromSls`, or else one that stands for the map itself. */
export function mapJob(session: Session, { saltenv, file, context, fromSls }: TemplateRequest): Job {
  const tree = session.requireTree(saltenv);
  if (fromSls !== undefined) {
    return slsJob(session, { saltenv, sls: fromSls, file: requireSls(tree, fromSls, saltenv), context });
  }
  const variables = variablesOf(
    Dict.of({ saltenv }),
    context,
    folderVariables(file.path),
    ownVariables(saltenv, file),
  );
  return { saltenv, file, tree, variables, additions: () => ownFolderVariables(tree, file) };
}

function ownVariables(saltenv: string, { path }: SourceFile): Dict {
  return tplVariables(path).set('tplpath', cachePath(saltenv, path));
}

function ownFolderVariables(tree: Tree, { path }: SourceFile): Dict {
  const init = path.replace(/[^/]*$/, 'init.sls');
  return folderVariables(path).update(
    Dict.of({ slsfile: tree.file(init) && init, slsdir: dirname(path) || '.' }),
  );
}

function importerVariables(session: Session, saltenv: string, sls: string): Dict {
  const { path } = requireSls(session.requireTree(saltenv), sls, saltenv);
  const paths = slsVariables(session.profile, sls, cachePath(saltenv, path));
  return variablesOf(Dict.of({ sls }), paths, slsFileVariables(path));
}
