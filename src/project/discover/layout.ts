/** Where the states and the pillar are, when no option says so. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { note } from '../../cli/terminal.js';
import { type Config, type Flags, loadConfig } from '../../config/load.js';

const OWN_CONFIG = 'saltern.yaml';
const STATE_FOLDERS = ['.', 'states', 'state', 'salt', 'salt/states', 'salt/roots', 'srv/salt'];
const PILLAR_FOLDERS = ['pillar', 'pillars', 'salt/pillar', 'srv/pillar', '../pillar'];

/** As the server's, but the default is the current folder: its own config, a state tree or a formula. */
export function findConfig({ root, pillarRoot, git, python, mask, config, master }: Flags): Config {
  const isNamed = master !== undefined || process.env.SALTERN_CONFIG || process.env.SALTERN_MASTER;
  const own = !isNamed && existsSync(OWN_CONFIG) ? OWN_CONFIG : undefined;
  const flags = { root, pillarRoot, git, python, mask, master, config: config ?? own };
  const given = loadConfig(flags);
  for (const text of given.notes) note(text);
  if (!given.examples) return given;
  const withTop = (folders: string[]): string[] =>
    folders.filter((folder) => existsSync(join(folder, 'top.sls'))).slice(0, 1);
  const [states] = withTop(STATE_FOLDERS);
  const found = { ...flags, root: [states ?? '.'] };
  const loaded = loadConfig(found);
  const hasPillar = loaded.roots.pillarRoots.size + loaded.roots.extPillar.length > 0;
  return hasPillar || states === undefined
    ? loaded
    : loadConfig({ ...found, pillarRoot: withTop(PILLAR_FOLDERS) });
}

/** A formula's sample pillar, unless there are pillar roots. */
export function findPillarExample({ roots }: Config): string | undefined {
  if (roots.pillarRoots.size + roots.extPillar.length > 0) return undefined;
  return roots.fileRoots
    .get('base')
    ?.map((folder) => join(folder, 'pillar.example'))
    .find((path) => existsSync(path));
}
