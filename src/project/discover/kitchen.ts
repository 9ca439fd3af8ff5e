/** Test Kitchen's file, with the settings of its provisioner, kitchen-salt. Its ERB is never run. */
import { posix } from 'node:path';
import { Fault } from '../../base/fault.js';
import { update } from '../../salt/data/merge.js';
import { str } from '../../semantics/operations/print.js';
import { compileRegex } from '../../semantics/regex/index.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { textOf } from '../../semantics/values/types.js';
import { loadYaml } from '../../yaml/load.js';
import type { Survey } from './survey.js';

/** In the order in which Test Kitchen looks for them. */
export const KITCHEN_FILES = ['kitchen.yml', '.kitchen.yml'];
/** Those that are laid over it, such as `kitchen.vagrant.yml`. */
export const LOCAL_KITCHEN_FILE = /^\.?kitchen(\.[\w-]+)+\.ya?ml$/;
/** What stands in a value for ERB whose result only Ruby could tell. */
export const FROM_ERB = '__ERB__';

export interface KitchenDependency {
  readonly name: string;
  /** The folder that holds the folder `name`, from the kitchen file. Absent for one that is downloaded. */
  readonly path?: string;
}

/** A folder of the kitchen file's, and where its files go. */
export interface Copied {
  readonly from: string;
  readonly to: string;
}

export interface Provisioner {
  readonly formula?: string;
  /** The states' top file, as data. */
  readonly stateTop?: Dict;
  /** The pillar's files as data, by their paths in the pillar. `top.sls` is one of them. */
  readonly pillars: Dict;
  /** For a path in the pillar, the file that is copied there, from the kitchen file. */
  readonly pillarFiles: ReadonlyMap<string, string>;
  /** `pillars_from_directories`. They go to a path on the machine, which need not be in the pillar. */
  readonly pillarFolders: readonly Copied[];
  readonly grains: Dict;
  readonly dependencies: readonly KitchenDependency[];
  /** All its settings, as they are written. */
  readonly settings: Dict;
}

type Section = 'driver' | 'provisioner' | 'verifier';

/** Its own settings, which `settingsOf` lays over the common ones. */
type Sections = Readonly<Record<Section, Dict>>;

export interface KitchenPlatform extends Sections {
  readonly name: string;
}

export interface KitchenSuite extends KitchenPlatform {
  /** Those that `includes` or `excludes` leave it. */
  readonly platforms: readonly KitchenPlatform[];
}

export interface Kitchen extends Sections {
  /** The one that has the suites. */
  readonly file: string;
  /** Whether ERB chooses between settings of the provisioner or of a suite. */
  readonly hasErbChoice: boolean;
  readonly platforms: readonly KitchenPlatform[];
  readonly suites: readonly KitchenSuite[];
}

/** Nothing if the folder has no such file that can be read. The file `local` is laid over it, as `KITCHEN_LOCAL_YAML` is. */
export function findKitchen(survey: Survey, local?: string): Kitchen | undefined {
  const main = KITCHEN_FILES.find((name) => survey.isFile(name));
  const data = main && survey.mapping(main, loadKitchenYaml);
  if (!data) return undefined;
  const over = local === undefined ? undefined : survey.mapping(local, loadKitchenYaml);
  const files = local && over ? [main, local] : [main];
  return {
    ...kitchenOf(over ? update(data, over) : data),
    file: over?.has('suites') ? files[1] : main,
    hasErbChoice: files.some((file) => hasErbChoice(survey.text(file))),
  };
}

export function isFromErb(value: Value): boolean {
  return str(value).includes(FROM_ERB);
}

function hasErbChoice(text: string): boolean {
  const sections = text.split(/^(?=\w+:)/m).filter((section) => /^(provisioner|suites):/.test(section));
  return sections.some((section) => /<%-?\s*(else|elsif|when)\b/.test(section));
}

/** As Ruby reads YAML: `0644` is octal, and a repeated key replaces the first. */
export function loadAsRuby(text: string): Value {
  try {
    return loadYaml(text, { stock: true });
  } catch (error) {
    // We have no value for a date, which Salt's rules leave as text.
    if (error instanceof Fault && error.code === 'unsupported') return loadYaml(text);
    throw error;
  }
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
  return loadAsRuby(plain + parts.join(''));
}

function kitchenOf(data: Dict): Omit<Kitchen, 'file' | 'hasErbChoice'> {
  const named = (entry: Dict): KitchenPlatform => ({
    name: str(entry.get('name') ?? ''),
    ...sectionsOf(entry),
  });
  const platforms = mappingsAt(data, 'platforms').map(named);
  const suites = mappingsAt(data, 'suites').map((suite) => {
    const [includes, excludes] = [filtersAt(suite, 'includes'), filtersAt(suite, 'excludes')];
    // Test Kitchen looks at `excludes` only where there are no `includes`.
    const isTaken = ({ name }: KitchenPlatform): boolean =>
      includes.length > 0 ? includes.some((fits) => fits(name)) : !excludes.some((fits) => fits(name));
    return { ...named(suite), platforms: platforms.filter(isTaken) };
  });
  return { ...sectionsOf(data), platforms, suites };
}

function sectionsOf(entry: Dict): Sections {
  const at = (key: string): Dict =>
    typeof entry.get(key) === 'string' ? Dict.of({ name: entry.get(key) }) : mappingAt(entry, key);
  // `driver_config` is the older spelling.
  const driver = at('driver_config').copy().update(at('driver'));
  return { driver, provisioner: at('provisioner'), verifier: at('verifier') };
}

/** Each is a platform's name, or a regex between slashes. */
function filtersAt(suite: Dict, key: string): ((name: string) => boolean)[] {
  const given = suite.get(key);
  return (typeof given === 'string' ? [given] : listAt(suite, key)).map((entry) => {
    const [, pattern, flags] = /^\/(.*)\/([ix]*)$/.exec(str(entry)) ?? [];
    if (pattern === undefined) return (name) => name === str(entry);
    return (name) => compileRegex(flags ? `(?${flags})${pattern}` : pattern).search(name) !== null;
  });
}

/** As Test Kitchen merges them: the suite's settings win over the platform's, and those over the common ones. */
export function settingsOf(
  section: Section,
  kitchen: Kitchen,
  suite?: KitchenSuite,
  platform?: KitchenPlatform,
): Dict {
  const layers = [kitchen, platform, suite].map((layer) => deepCopy(layer?.[section] ?? new Dict()) as Dict);
  return layers.reduce((all, layer) => update(all, layer));
}

export function provisionerOf(
  kitchen: Kitchen,
  suite?: KitchenSuite,
  platform?: KitchenPlatform,
): Provisioner {
  const settings = settingsOf('provisioner', kitchen, suite, platform);
  const spelling = settings.has('pillars-from-files') ? 'pillars-from-files' : 'pillars_from_files';
  const files = mappingAt(settings, spelling).entries();
  const stateTop = mappingAt(settings, 'state_top');
  return {
    formula: textOf(settings.get('formula')),
    stateTop: stateTop.size > 0 ? stateTop : undefined,
    pillars: mappingAt(settings, 'pillars'),
    pillarFiles: new Map(files.map(([name, path]) => [str(name), posix.normalize(str(path))])),
    pillarFolders: listAt(settings, 'pillars_from_directories').map(copiedOf),
    grains: mappingAt(settings, 'grains'),
    dependencies: mappingsAt(settings, 'dependencies').flatMap((entry) => {
      const name = textOf(entry.get('name'));
      return name ? [{ name, path: textOf(entry.get('path')) }] : [];
    }),
    settings,
  };
}

function copiedOf(entry: Value): Copied {
  if (!(entry instanceof Dict)) return { from: str(entry), to: '/srv/pillar' };
  return { from: str(entry.get('source') ?? ''), to: posix.join('/', str(entry.get('dest') ?? '')) };
}

export function mappingAt(data: Dict, key: string): Dict {
  const value = data.get(key);
  return value instanceof Dict ? value : new Dict();
}

export function listAt(data: Dict, key: string): Value[] {
  const value = data.get(key);
  return Array.isArray(value) ? value : [];
}

function mappingsAt(data: Dict, key: string): Dict[] {
  return listAt(data, key).filter((entry) => entry instanceof Dict);
}
