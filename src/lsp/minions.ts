/** The fleet, and the choice of the minion whose values are shown. */
import type { Feature } from './feature.js';
import type { MinionList } from './protocol.js';
import type { Server } from './server.js';

async function listMinions(server: Server): Promise<MinionList> {
  const all = (await server.askProject(undefined, async (_, question) => question.minions)) ?? [];
  const chosen = all.find(({ name }) => name === server.preferences.minion)?.name;
  return { minions: all.map(({ name }) => ({ name })), chosen };
}

async function choose(server: Server, name: string | undefined): Promise<MinionList> {
  server.preferences.minion = name;
  const list = await listMinions(server);
  server.notify('saltern/minionChanged', list);
  return list;
}

export const minions: Feature = {
  register(server) {
    server.onRequest('saltern/minions', () => listMinions(server));
    server.onRequest('saltern/chooseMinion', ({ name }) => choose(server, name));
  },
};
