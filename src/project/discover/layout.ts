/** Where the states and the pillar are, when no option says so. Nothing that is found here is trusted. */
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Fault } from '../../base/fault.js';
import { Checkout } from '../../config/checkout.js';
import { type Config, type Flags, loadConfig } from '../../config/load.js';
import type { Variables } from '../../config/read-settings.js';
import { holdsFile, realPlace } from '../../roots/volumes/folders.js';
import { Dict } from '../../semantics/values/dict.js';

const OWN_CONFIG = 'saltern.yaml';
const STATE_FOLDERS = ['.', 'states', 'state', 'salt', 'salt/states', 'salt/roots', 'srv/salt'];
const PILLAR_BESIDE = '../pillar';
const PILLAR_FOLDERS = ['pillar', 'pillars', 'salt/pillar', 'srv/pillar', PILLAR_BESIDE];

/** The flags, and the files of data that a command names besides. */
interface Given extends Flags, Partial<Record<DataOption, string>> {
  /** Whether a pillar or answers may come later, as in a program's requests. */
  readonly bringsData?: boolean;
}

type DataOption = 'pillar' | 'fromPillar' | 'toPillar' | 'pillarOverride' | 'answers' | 'grains' | 'minions';

/** As the server's, but the default is `folder`: its own config, a state tree or a formula. */
export function discoverConfig(options: Given, folder: string, env: Variables): Config {
  const { root, pillarRoot, git, python, mask, config, master } = options;
  const flags = { root, pillarRoot, git, python, mask, config, master };
  const checkout = Checkout.around(folder);
  const keys = new Dict();
  const own = join(folder, OWN_CONFIG);
  const found = {
    folder,
    checkout,
    keys,
    file: existsSync(own) ? own : undefined,
    hasOperatorsData: hasOperatorsData(options, env, checkout),
  };
  const given = loadConfig(flags, env, found);
  if (!given.examples) return given;
  const withTop = (names: string[]) => names.find((name) => existsSync(join(folder, name, 'top.sls')));
  const states = withTop(STATE_FOLDERS);
  const hasPillar = given.roots.pillarRoots.size + given.roots.extPillar.length > 0;
  const pillar = hasPillar || states === undefined ? undefined : withTop(PILLAR_FOLDERS);
  keys.set('file_roots', Dict.of({ base: [resolve(folder, states ?? '.')] }));
  // /srv/salt beside /srv/pillar is a master's own layout: no repository, and a name that no stranger chose.
  if (pillar === PILLAR_BESIDE && !checkout.isGit && STATE_FOLDERS.includes(basename(checkout.top)))
    return loadConfig({ ...flags, pillarRoot: [resolve(folder, pillar)] }, env, found);
  if (pillar !== undefined) keys.set('pillar_roots', Dict.of({ base: [resolve(folder, pillar)] }));
  return loadConfig(flags, env, found);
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
