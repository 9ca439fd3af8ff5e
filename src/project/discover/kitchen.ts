/** Test Kitchen's file, with the settings of its provisioner, kitchen-salt. Its ERB is never run. */
import { posix } from 'node:path';
import { update } from '../../salt/data/merge.js';
import { str } from '../../semantics/operations/print.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { loadYaml } from '../../yaml/load.js';
import type { Survey } from './survey.js';

/** In the order in which Test Kitchen looks for them. */
const FILES = ['kitchen.yml', '.kitchen.yml'];
/** What stands in a value for ERB whose result only Ruby could tell. */
export const FROM_ERB = 'ERB';

export interface KitchenDependency {
  readonly name: string;
  /** The folder that holds the folder `name`, from the kitchen file. Absent for one that is downloaded. */
  readonly path?: string;
}

export interface Provisioner {
  readonly formula?: string;
  /** The states' top file, as data. */
  readonly stateTop?: Dict;
  /** The pillar's files as data, by their paths in the pillar. `top.sls` is one of them. */
  readonly pillars: Dict;
  /** For a path in the pillar, the file that is copied there, from the kitchen file. */
  readonly pillarFiles: ReadonlyMap<string, string>;
  /** Folders whose files are copied into the pillar. */
  readonly pillarFolders: readonly string[];
  readonly grains: Dict;
  readonly dependencies: readonly KitchenDependency[];
  /** All its settings, as they are written. */
  readonly settings: Dict;
}

export interface KitchenPlatform {
  readonly name: string;
  /** Its own settings, which `provisionerOf` lays over the common ones. */
  readonly provisioner: Dict;
}

export interface KitchenSuite extends KitchenPlatform {
  /** The names of the platforms that `includes` and `excludes` leave it. */
  readonly platforms: readonly string[];
}

export interface Kitchen {
  readonly file: string;
  readonly provisioner: Dict;
  readonly platforms: readonly KitchenPlatform[];
  readonly suites: readonly KitchenSuite[];
}

/** Nothing if the folder has no such file that can be read. */
export function findKitchen(survey: Survey): Kitchen | undefined {
  const file = FILES.find((name) => survey.isFile(name));
  const data = file && survey.mapping(file, loadKitchenYaml);
  return data ? kitchenOf(data, file) : undefined;
}

/** An expression becomes the text after its `||`, if it has one. A statement is dropped, and all its arms are kept. */
function loadKitchenYaml(text: string): Value {
  const [plain, ...tags] = text.split('<%');
  const parts = tags.map((part) => {
    const end = part.indexOf('%>');
    const [code, rest] = end < 0 ? ['', part] : [part.slice(0, end), part.slice(end + 2)];
    if (!code.startsWith('=')) return code.replace(/[^\n]/g, '') + rest;
    const fallback = /(?:\|\||,)\s*(['"])([^'"#]*)\1[\s)-]*$/.exec(code);
    return (fallback?.[2] ?? FROM_ERB) + rest;
  });
  return loadYaml(plain + parts.join(''));
}

export function kitchenOf(data: Dict, file: string): Kitchen {
  const named = (entry: Dict): KitchenPlatform => ({
    name: str(entry.get('name') ?? ''),
    provisioner: mappingAt(entry, 'provisioner'),
  });
  const platforms = mappingsAt(data, 'platforms').map(named);
  const suites = mappingsAt(data, 'suites').map((suite) => {
    const [includes, excludes] = ['includes', 'excludes'].map((key) =>
      listAt(suite, key).map((one) => str(one)),
    );
    const isTaken = (name: string): boolean =>
      (includes.length === 0 || includes.includes(name)) && !excludes.includes(name);
    return { ...named(suite), platforms: platforms.map(({ name }) => name).filter(isTaken) };
  });
  return { file, provisioner: mappingAt(data, 'provisioner'), platforms, suites };
}

/** As Test Kitchen merges them: the suite's settings win over the platform's, and those over the common ones. */
export function provisionerOf(
  kitchen: Kitchen,
  suite?: KitchenSuite,
  platform?: KitchenPlatform,
): Provisioner {
  const layers = [kitchen, platform, suite].map(
    (layer) => deepCopy(layer?.provisioner ?? new Dict()) as Dict,
  );
  const settings = layers.reduce((all, layer) => update(all, layer));
  const files = ['pillars-from-files', 'pillars_from_files'].flatMap((key) =>
    mappingAt(settings, key).entries(),
  );
  const stateTop = mappingAt(settings, 'state_top');
  return {
    formula: textOf(settings.get('formula')),
    stateTop: stateTop.size > 0 ? stateTop : undefined,
    pillars: mappingAt(settings, 'pillars'),
    pillarFiles: new Map(files.map(([name, path]) => [str(name), posix.normalize(str(path))])),
    pillarFolders: listAt(settings, 'pillars_from_directories').flatMap((entry) => textOf(entry) ?? []),
    grains: mappingAt(settings, 'grains'),
    dependencies: mappingsAt(settings, 'dependencies').flatMap((entry) => {
      const name = textOf(entry.get('name'));
      return name ? [{ name, path: textOf(entry.get('path')) }] : [];
    }),
    settings,
  };
}

function mappingAt(data: Dict, key: string): Dict {
  const value = data.get(key);
  return value instanceof Dict ? value : new Dict();
}

function listAt(data: Dict, key: string): Value[] {
  const value = data.get(key);
  return Array.isArray(value) ? value : [];
}

function mappingsAt(data: Dict, key: string): Dict[] {
  return listAt(data, key).filter((entry) => entry instanceof Dict);
}
