/** The config of a folder, with what the folder itself says where no option does. Nothing that is found is trusted. */
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Fault } from '../../base/fault.js';
import { Checkout } from '../../config/checkout.js';
import { type Config, type Flags, loadConfig } from '../../config/load.js';
import type { Variables } from '../../config/read-settings.js';
import type { Found } from '../../config/trust.js';
import { holdsFile, isWithin, realPlace } from '../../roots/volumes/folders.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import type { FoundOption, FoundRoot, Layout } from './discovery.js';
import { findLayout } from './find-layout.js';
import { notesOnLayout } from './notes.js';
import { Survey } from './survey.js';
import { PILLAR_BESIDE, STATE_FOLDERS } from './tops.js';

export const OWN_CONFIG = 'saltern.yaml';

export interface FoundConfig extends Config {
  /** Absent on a server, and where the states lie outside the folder. */
  readonly layout?: Layout;
  /** Present if the roots were found: the config that `copy` gives, a copy of the folder at another revision. */
  readonly findAgain?: (copy: string) => FoundConfig;
}

/** The flags, and the files of data that a command names besides. */
interface Given extends Flags, Partial<Record<DataOption, string>> {
  /** Whether a pillar or answers may come later, as in a program's requests. */
  readonly bringsData?: boolean;
}

type DataOption = 'pillar' | 'fromPillar' | 'toPillar' | 'pillarOverride' | 'answers' | 'grains' | 'minions';

/** As the server's, but the default is `folder`: its own config, a state tree or a formula. */
export function discoverConfig(options: Given, folder: string, env: Variables): FoundConfig {
  const { root, pillarRoot, git, python, mask, config, master } = options;
  const flags = { root, pillarRoot, git, python, mask, config, master };
  const checkout = Checkout.around(folder);
  const own = join(folder, OWN_CONFIG);
  const found = {
    folder,
    checkout,
    file: existsSync(own) ? own : undefined,
    hasOperatorsData: hasOperatorsData(options, env, checkout),
  };
  const given = loadConfig(flags, env, found);
  const hasPillar = given.roots.pillarRoots.size + given.roots.extPillar.length > 0;
  if (!given.examples) {
    const states = [...given.roots.fileRoots.values()].flat();
    if (!states.some((path) => isWithin(folder, path))) return given;
    return withLayout(given, findLayout(new Survey(folder, checkout), { states, hasPillar }));
  }
  const findIn = (place: string, within: Checkout): FoundConfig => {
    const survey = new Survey(place, within);
    const layout = findLayout(survey, { hasPillar });
    const load = (keys: Dict, role: Found['role']): Config => {
      const beside = resolve(place, PILLAR_BESIDE);
      const all = { ...found, keys, role, checkout: checkout.withCopy(within) };
      // /srv/salt beside /srv/pillar is a master's own layout: no repository, and a name that no stranger chose.
      if (
        layout.pillarRoots[0]?.path !== beside ||
        within.isGit ||
        !STATE_FOLDERS.includes(basename(within.top))
      )
        return loadConfig(flags, env, all);
      keys.delete('pillar_roots');
      return loadConfig({ ...flags, pillarRoot: [beside] }, env, all);
    };
    const options = layout.options.filter(({ key }) => !given.opts.has(key));
    const role = given.file === undefined ? layout.role : undefined;
    const [loaded, taken] = withOptions(survey, options, (some) => load(keysOf(layout, some), role?.value));
    return withLayout(loaded, { ...layout, options: taken, role });
  };
  return { ...findIn(folder, checkout), findAgain: (copy) => findIn(copy, Checkout.around(copy)) };
}

/** An option that the config refuses is left out with a note, since nobody asked us to read it. */
function withOptions(
  survey: Survey,
  options: readonly FoundOption[],
  load: (options: readonly FoundOption[]) => Config,
): [Config, readonly FoundOption[]] {
  try {
    return [load(options), options];
  } catch (error) {
    if (!(error instanceof Fault) || options.length === 0) throw error;
    // A fault of the roots themselves is the operator's to settle.
    load([]);
    const taken = options.filter((option) => survey.attempt(option.key, () => load([option]), option.reason));
    return [load(taken), taken];
  }
}

function keysOf({ fileRoots, pillarRoots }: Layout, options: readonly FoundOption[]): Dict {
  const keys = Dict.from(options.map(({ key, value }) => [key, value])).set(
    'file_roots',
    bySaltenv(fileRoots),
  );
  return pillarRoots.length > 0 ? keys.set('pillar_roots', bySaltenv(pillarRoots)) : keys;
}

function bySaltenv(roots: readonly FoundRoot[]): Dict {
  const folders = new Dict();
  for (const { saltenv, path } of roots)
    folders.set(saltenv, [...((folders.get(saltenv) ?? []) as Value[]), path]);
  return folders;
}

/** A formula that the tree depends on, and that is not here, lives elsewhere. So does a top file that the pillar lacks. */
function withLayout(config: Config, layout: Layout): FoundConfig {
  const absent = layout.dependencies.flatMap(({ globs }) => globs);
  return {
    ...config,
    layout,
    settings: {
      ...config.settings,
      private_files: [...config.settings.private_files, ...absent],
      private_pillar: [...config.settings.private_pillar, ...(layout.hasNoPillarTop ? ['top'] : [])],
    },
    notes: [...notesOnLayout(layout), ...config.notes],
  };
}

/** A job may write its secrets into the checkout, so a pillar or answers are the operator's wherever they lie. */
function hasOperatorsData(options: Given, env: Variables, checkout: Checkout): boolean {
  const { pillar, fromPillar, toPillar, pillarOverride, answers, grains } = options;
  const { SALTERN_ANSWERS, SALTERN_MINIONS } = env;
  const minions = [options.minions, SALTERN_MINIONS, grains];
  return (
    [options.bringsData, pillar, fromPillar, toPillar, pillarOverride, answers, SALTERN_ANSWERS].some(
      Boolean,
    ) || minions.some((path) => path && (path === '-' || !checkout.holds(path)))
  );
}

/** A formula's sample pillar, unless there are pillar roots. Like any file of a root, it must lie in the roots. */
export function findPillarExample({ roots }: Config): string | undefined {
  if (roots.pillarRoots.size + roots.extPillar.length > 0) return undefined;
  const folders = roots.fileRoots.get('base') ?? [];
  const example = folders.map((folder) => join(folder, 'pillar.example')).find((path) => existsSync(path));
  if (example === undefined || folders.some((folder) => holdsFile(realPlace(folder), realPlace(example))))
    return example;
  throw new Fault(
    'bad_request',
    'pillar.example is a symlink that leads out of the roots: if you trust it, name the file that it leads to with --pillar',
  );
}
