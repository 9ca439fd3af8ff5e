/** What the server has: its files, platforms and minions. */
import { computed, signal } from '@preact/signals';
import type { Finding } from '../../client/index.js';
import { query } from '../server/query.js';
import { go, view } from './view.js';

/** The revision of the latest result. The files are listed again when it changes. */
export const seenRevision = signal('');

export const stateFiles = query({
  route: 'files',
  request: () => ({ saltenv: view.saltenv.value, seen: seenRevision.value }),
  send: (client, { saltenv }, options) => client.files({ saltenv }, options),
  subject: () => view.saltenv.value ?? '',
}).result;

export const pillarFiles = query({
  route: 'files',
  request: () => ({ saltenv: view.pillarenv.value, seen: seenRevision.value }),
  send: (client, { saltenv }, options) => client.files({ root: 'pillar', saltenv }, options),
}).result;

export const platforms = query({
  route: 'platforms',
  request: () => ({}),
  send: async (client, _request, options) => Object.keys((await client.platforms(options)).data),
}).result;

export const inventory = query({
  route: 'minions',
  request: () => ({}),
  send: async (client, request, options) => (await client.minions(request, options)).data,
}).result;

export const saltenv = computed(() => view.saltenv.value ?? stateFiles.value.reply?.saltenv ?? 'base');
export const pillarenv = computed(() => view.pillarenv.value ?? pillarFiles.value.reply?.saltenv ?? 'base');
export const lacksPillarScope = computed(() => pillarFiles.value.problem?.code === 'forbidden');

type Placed = Pick<Finding, 'root' | 'saltenv'>;

/** Whether a place is in another environment than the one whose files are shown. */
export function isElsewhere(place: Placed): boolean {
  const shown = (place.root === 'pillar' ? pillarenv : saltenv).value;
  return (place.saltenv ?? shown) !== shown;
}

export function enterEnvironmentOf(place: Placed): void {
  if (isElsewhere(place)) go({ [place.root === 'pillar' ? 'pillarenv' : 'saltenv']: place.saltenv });
}

/** Whether enough is known to choose the defaults of a request. */
export const isKnown = computed(
  () =>
    stateFiles.value.reply !== undefined &&
    [pillarFiles, inventory].every(({ value }) => value.reply !== undefined || value.problem !== undefined),
);
