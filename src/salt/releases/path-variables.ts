import { basename, dirname } from '../../semantics/library/posixpath.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import type { Tree } from '../files/site.js';

/**
 * `slspath` and `tplfile` for the file at `tplpath`, when it is rendered under `name` with slashes for dots.
 * Nothing if the release gives up on a name that does not fit the file.
 */
export type SlsPaths = (name: string, tplpath: string) => { slspath: string; tplfile: string } | undefined;

export const pathsSince3005: SlsPaths = (name, tplpath) => {
  const endings = [`${name}.sls`, `${name}/init.sls`];
  const tplfile =
    name === '' ? basename(tplpath) : (endings.find((ending) => tplpath.endsWith(ending)) ?? tplpath);
  return { slspath: dirname(tplfile), tplfile };
};

/** It drops the slash that an include of `.` leaves. */
export const pathsOf3008: SlsPaths = (name, tplpath) => {
  const paths = pathsSince3005(name.replace(/(?<!\/)\/+$/, ''), tplpath);
  return paths?.tplfile === tplpath ? undefined : paths;
};

/** It searches from the end, so `app/app.sls` becomes `app.sls`. */
export const pathsOf3000: SlsPaths = (slspath, tplpath) => ({
  slspath,
  tplfile: tplpath.slice(Math.max(tplpath.lastIndexOf(slspath), 0)),
});

export const pathsOf3004: SlsPaths = (name, tplpath) =>
  pathsOf3000(tplpath.toLowerCase().endsWith('/init.sls') ? name : dirname(name), tplpath);

/** Where a minion with these options caches a file. */
export function cachePath(opts: Dict, saltenv: string, path: string): string {
  const cachedir = textOf(opts.get('cachedir')) ?? '/var/cache/salt/minion';
  return `${cachedir}${cachedir.endsWith('/') ? '' : '/'}files/${saltenv}/${path}`;
}

/** What `generate_sls_context` gives the file at `tplpath` when it is rendered as `sls`. */
export function slsVariables(paths: SlsPaths, sls: string, tplpath: string): Dict {
  const found = paths(sls.replaceAll('.', '/'), tplpath);
  if (!found) return Dict.of({ tplpath, tplfile: sls, tpldir: dirname(sls) || '.' });
  return slspathVariables(found.slspath).update(tplVariables(found.tplfile)).set('tplpath', tplpath);
}

export function slspathVariables(slspath: string): Dict {
  return Dict.of({
    slspath,
    sls_path: slspath.replaceAll('/', '_'),
    slsdotpath: slspath.replaceAll('/', '.'),
    slscolonpath: slspath.replaceAll('/', ':'),
  });
}

export function tplVariables(tplfile: string): Dict {
  const folder = dirname(tplfile);
  return Dict.of({ tplfile, tpldir: folder || '.', tpldot: folder.replaceAll('/', '.') });
}

/** The `sls*` values of a file that no SLS stands behind: those of its own folder. */
export function folderVariables(path: string): Dict {
  const folder = dirname(path);
  return Dict.single('sls', folder.replaceAll('/', '.')).update(slspathVariables(folder));
}

/** `slsfile` and `slsdir`, which Salt lacks. */
export function slsFileVariables(path: string): Dict {
  return Dict.of({ slsfile: path, slsdir: dirname(path) || '.' });
}

/** The outermost folder above `path` that holds an `init.sls` or a `map.jinja`, else its first folder. */
export function tplrootOf(tree: Tree, path: string): string {
  const parts = path.split('/').slice(0, -1);
  const folders = parts.map((_, i) => parts.slice(0, i + 1).join('/'));
  const root = folders.find((folder) => tree.file(`${folder}/init.sls`) ?? tree.file(`${folder}/map.jinja`));
  return root ?? folders[0] ?? '.';
}
