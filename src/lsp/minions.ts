/** The fleet, and the choice of the minion whose values are shown. */
import { someOf } from '../service/wording.js';
import type { Feature } from './feature.js';
import { COMMANDS, type MinionList } from './protocol.js';
import type { Server } from './server.js';

const MOST_NAMED = 20;
const NO_CHOICE = 'The first that gets each file';

async function listMinions(server: Server): Promise<MinionList> {
  const all = (await server.askProject(undefined, async () => server.desk?.audience.minions)) ?? [];
  const chosen = all.find(({ name }) => name === server.sitting.minion)?.name;
  return { minions: all.map(({ name, reason }) => ({ name, reason: reason?.text })), chosen };
}

function choose(server: Server, name: string | undefined): Promise<MinionList> {
  server.sitting.minion = name;
  server.events.emit('preferred');
  return listMinions(server);
}

async function askAndChoose(server: Server, [given]: unknown[]): Promise<MinionList> {
  const list = await listMinions(server);
  const { window } = server.connection;
  if (typeof given === 'string') {
    if (list.minions.some(({ name }) => name === given)) return choose(server, given);
    server.show('Error', `saltern knows no minion '${given}'`);
    return list;
  }
  const items = [...list.minions.map(({ name }) => ({ title: name })), { title: NO_CHOICE }];
  const picked = await window
    .showInformationMessage("Which minion's values should be shown?", ...items)
    .catch(() => {
      // Not every client can ask.
      const names = someOf(
        list.minions.map(({ name }) => name),
        MOST_NAMED,
      );
      server.show('Info', `Give ${COMMANDS.chooseMinion} one of these names: ${names}`);
    });
  return picked ? choose(server, picked.title === NO_CHOICE ? undefined : picked.title) : list;
}

export const minions: Feature = {
  commands: { [COMMANDS.chooseMinion]: askAndChoose },
  register(server) {
    let told = '';
    const tell = async (): Promise<void> => {
      const list = await listMinions(server);
      if (JSON.stringify(list) !== told) server.notify('saltern/minionChanged', list);
      told = JSON.stringify(list);
    };
    server.events.on('settled', () => server.inBackground(tell()));
    server.events.on('preferred', () => server.desk && server.inBackground(tell()));
    server.onRequest('saltern/minions', () => listMinions(server));
    server.onRequest('saltern/chooseMinion', ({ name }) => choose(server, name));
  },
};
