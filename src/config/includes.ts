/** A master's config file, and the files that it includes, as `salt.config.master_config` reads them. */
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { Fault } from '../base/fault.js';
import { textsSetting } from '../roots/settings.js';
import { expandGlob } from '../roots/volumes/patterns.js';
import { update } from '../salt/data/merge.js';
import { Dict } from '../semantics/values/dict.js';
import { toPlain } from '../semantics/values/plain.js';
import { loadDocument, readBytes } from './document.js';

const DEFAULT_INCLUDE = 'master.d/*.conf';

/** Hears of each pattern and each file before it is looked at. It fails if that may not be, or gives false to skip it. */
type Admit = (path: string) => unknown;

/** One file alone. Fails with `bad_request`, which names `what` and not the path. */
export function readConfigFile(file: string, what = 'the config file'): Dict {
  const config = loadDocument(readBytes(file, what), what) ?? new Dict();
  if (config instanceof Dict) return config;
  throw new Fault('bad_request', `${what} must be a mapping`);
}

/** The files that `default_include` and `include` name, in the order in which they are read. */
export function includedFiles(
  config: Dict,
  file: string,
  admit?: Admit,
): [byDefault: string[], named: string[]] {
  const withDefault = Dict.of({ default_include: DEFAULT_INCLUDE }).update(config);
  return [filesOf(withDefault, 'default_include', file, admit), filesOf(config, 'include', file, admit)];
}

/** Those files, whether or not they are read. With `deep`, also the ones that they include in turn. */
export function everyIncluded(file: string, deep: boolean): string[] {
  const below = (one: string): string[] => [
    one,
    ...filesOf(readConfigFile(one), 'include', one).flatMap(below),
  ];
  return includedFiles(readConfigFile(file), file)
    .flat()
    .flatMap((one) => (deep ? below(one) : one));
}

/** `config` is the content of `file`. A key of an included file replaces the whole key there. */
export function withIncludes(config: Dict, file: string, admit?: Admit): Dict {
  return includedFiles(config, file, admit).reduce(
    (all, files) => all.update(merged(files, [], admit)),
    config.copy(),
  );
}

/** The files of one `include` are merged with one another, lists too. `above` are those that led here. */
function merged(files: readonly string[], above: readonly string[], admit?: Admit): Dict {
  const all = new Dict();
  for (const file of files) {
    const what = `the included config ${basename(file)}`;
    const config = readConfigFile(file, what);
    const real = realpathSync(file);
    if (above.includes(real)) throw new Fault('bad_request', `${what} includes itself`);
    const below = merged(filesOf(config, 'include', file, admit), [...above, real], admit);
    update(all, config.update(below), true, true);
  }
  return all;
}

function filesOf(config: Dict, key: string, file: string, admit?: Admit): string[] {
  return textsSetting(key, toPlain(config.get(key) ?? null) || null).flatMap((written) => {
    const pattern = resolve(dirname(file), written.replace(/^~(?=\/)/, homedir()));
    if (admit?.(pattern) === false) return [];
    return expandGlob(pattern).filter((one) => admit?.(one) !== false);
  });
}
