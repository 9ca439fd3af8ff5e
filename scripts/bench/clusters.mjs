// A fleet in clusters of ten, in which each minion asks the mine for its own cluster.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const CLUSTER_SIZE = 10;

const FILES = {
  'states/top.sls': "base: {'*': [peers]}\n",
  'states/peers.sls': `{% set peers = salt['mine.get']('G@cluster:' ~ grains.cluster, 'name', 'compound') %}
peers: {test.nop: [{count: {{ peers | length }}}, {members: {{ peers | json }}}]}
`,
  'pillar/top.sls': "base: {'*': [mine]}\n",
  'pillar/mine.sls': 'mine_functions: {name: [{mine_function: grains.get}, id]}\n',
};

/** Writes the roots and the inventory into `folder`, and gives the variables that name the pillar and the inventory. */
export function writeClusters(folder, count) {
  for (const root of ['states', 'pillar']) mkdirSync(join(folder, root));
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  const minions = Array.from({ length: count }, (_, i) => ({
    id: `node${i}`,
    grains: { cluster: `c${Math.floor(i / CLUSTER_SIZE)}` },
  }));
  writeFileSync(join(folder, 'minions.json'), JSON.stringify(minions));
  return { SALTERN_PILLAR_ROOT: join(folder, 'pillar'), SALTERN_MINIONS: join(folder, 'minions.json') };
}
