/** A query for each route. Those that only one tab shows are sent only while it is open. */
import { computed, effect, signal } from '@preact/signals';
import type { DiffRequest, Mapping, MinionRequest, Problem, RenderReply } from '../../client/index.js';
import { problemOf } from '../server/connection.js';
import { type Asking, patiently } from '../server/patiently.js';
import { query } from '../server/query.js';
import { kind, opened, role, target } from './documents.js';
import { CONTEXT, editedFiles, editOf, GRAINS, keyOf } from './edits.js';
import {
  chosen,
  edits,
  identity,
  listedId,
  minion,
  NO_PLATFORM,
  PROFILES,
  platform,
  requestWith,
  scope,
  setting,
  slotOf,
  standpoint,
  targetFields,
} from './request.js';
import { whenRolesAreKnown } from './roles.js';
import { inventory, isKnown, lacksPillarScope, platforms, saltenv, seenRevision } from './site.js';
import { partsOf, tab, view } from './view.js';

const TYPING = 120;
/** A whole run costs more than one file. */
const RESTING = 350;
/** The whole project costs a run for each minion. */
const IDLE = 800;

const minionSubject = (): string => standpoint.value;
const subject = (): string =>
  `${standpoint.value} ${keyOf(target.value)} ${view.from.value} ${kind.value} ${role.value.engine}`;
const runSubject = (): string => `${standpoint.value} ${scope.value}`;

/** Whether the target is rendered as a file of the states. */
export const isRendered = computed(() => kind.value !== 'pillar' && kind.value !== 'plain');

export const rendering = query({
  route: 'render',
  request() {
    const isShown = kind.value === 'sls' || kind.value === 'template' || tab.value === 'text';
    if (!isShown || !isRendered.value) return undefined;
    // A large tree's roles take seconds, and what an SLS's name gives is true without them.
    return requestWith({ ...targetFields(), explain: true }, kind.value === 'sls');
  },
  async send(client, request, options): Promise<RenderReply & Asking & { fault?: Problem }> {
    try {
      return await patiently(request, (one) => client.render(one, options));
    } catch (error) {
      // A reaction or a template would fail as an SLS. Its role then changes the request.
      await whenRolesAreKnown();
      const [fault, renderer] = [problemOf(error), role.value.engine];
      if (fault?.code !== 'yaml' || !('sls' in request) || !renderer) throw error;
      // The text that is not YAML is what one needs to see.
      const reply = await client.render({ ...request, renderer }, options).catch(() => Promise.reject(error));
      return { ...reply, fault };
    }
  },
  subject,
  pause: TYPING,
});

/** Whether the target is a template that could as well be imported. One that is given variables would fail so. */
export const mayBeMap = computed(
  () => role.value.role === 'data' && role.value.engine === 'jinja' && !editOf(slotOf(CONTEXT)),
);

export const mapValues = query({
  route: 'map',
  request: () =>
    kind.value === 'map' || (mayBeMap.value && tab.value === 'data')
      ? requestWith({ path: partsOf(target.value).path, from_sls: view.from.value, explain: true })
      : undefined,
  send: (client, request, options) => patiently(request, (one) => client.map(one, options)),
  subject,
  pause: TYPING,
});

export const topMatches = query({
  route: 'top',
  request: () => (kind.value === 'top' ? requestWith({ explain: true }) : undefined),
  send: (client, request, options) => patiently(request, (one) => client.top(one, options)),
  subject: minionSubject,
  pause: TYPING,
});

export const pillar = query({
  route: 'pillar',
  request: () =>
    kind.value === 'pillar' || tab.value === 'minion' ? requestWith({ explain: true }) : undefined,
  send: (client, request, options) => patiently(request, (one) => client.pillar(one, options)),
  subject: minionSubject,
  pause: TYPING,
});

/** No route gives grains, but a map of one line does. */
function grainsQuery(whose: () => MinionRequest | undefined) {
  const path = '_grains.jinja';
  const own = { path, value: 'all', files: { [path]: '{% set all = grains %}' }, pillar: {} };
  return query({
    route: 'map',
    request: () => (isKnown.value && whose() ? { ...own, ...whose(), saltenv: saltenv.value } : undefined),
    send: async (client, request, options) => (await client.map(request, options)).data as Mapping,
    subject: minionSubject,
    pause: TYPING,
  });
}

export const grains = grainsQuery(() => (tab.value === 'minion' && setting.value ? minion.value : undefined));
export const listedGrains = grainsQuery(() =>
  opened.value === GRAINS && listedId.value ? identity.value : undefined,
);

export const variables = query({
  route: 'context',
  request() {
    if (tab.value !== 'variables' || !isRendered.value) return undefined;
    const imported = kind.value === 'map' && view.from.value ? true : undefined;
    return requestWith({ ...targetFields(), imported, compare: PROFILES });
  },
  send: (client, request, options) => client.context(request, options),
  subject,
  pause: RESTING,
});

export const findings = query({
  route: 'check',
  request: () =>
    target.value.startsWith('local:') && kind.value !== 'sls' ? undefined : requestWith({ sls: scope.value }),
  send: (client, request, options) => patiently(request, (one) => client.check(one, options)),
  subject: runSubject,
  pause: RESTING,
});

export const graph = query({
  route: 'graph',
  // The other tabs show the same states unmasked.
  request: () =>
    tab.value === 'graph' ? requestWith({ sls: scope.value, mask: 'none' as const }) : undefined,
  send: (client, request, options) => client.graph(request, options),
  subject: runSubject,
  pause: RESTING,
});

export const showsPillar = signal(false);
export const hasInventory = computed(() => Boolean(inventory.value.reply?.length));

/** The chosen minion, with its id and typed grains, on each platform. Its answers hold only for its own. */
function onEveryPlatform(): MinionRequest[] | undefined {
  const { answers: _, ...shared } = minion.value;
  const all = platforms.value.reply?.map((name) =>
    name === platform.value ? minion.value : { ...shared, platform: name },
  );
  return all && platform.value === NO_PLATFORM ? [minion.value, ...all] : all;
}

export const changes = query({
  route: 'diff',
  request() {
    const { files, pillar_files } = edits.value;
    if (tab.value !== 'changes' || !setting.value || !(files || pillar_files)) return undefined;
    const fleet = view.fleet.value;
    const among = hasInventory.value ? { target: fleet } : { minions: onEveryPlatform() };
    if (fleet && !among.target && !among.minions) return undefined;
    const from = target.value.startsWith('local:') ? { files: { [partsOf(target.value).path]: '' } } : {};
    const request = { ...setting.value, sls: scope.value };
    return {
      request,
      from,
      to: edits.value,
      ...(fleet ? among : { minions: [minion.value] }),
      show_pillar: showsPillar.value || undefined,
    } as DiffRequest;
  },
  send: (client, request, options) => client.diff(request, options),
  subject: () => `${runSubject()} ${view.fleet.value}`,
  pause: RESTING,
});

/** What `saltern check` would say if the edited files were saved. */
export const project = query({
  route: 'project/check',
  request() {
    if (tab.value !== 'project' || !isKnown.value) return undefined;
    const pillar = lacksPillarScope.value ? { pillar: {} } : { pillar_files: editedFiles('pillar') };
    return { ...chosen.value, files: editedFiles('states'), ...pillar };
  },
  send: (client, request, options) => client.projectCheck(request, options),
  subject: () => JSON.stringify(chosen.value),
  pause: IDLE,
});

/** The query that says whether the target renders. */
export const main = computed(
  () =>
    ({ sls: rendering, template: rendering, map: mapValues, top: topMatches, pillar, plain: rendering })[
      kind.value
    ],
);

/** The query behind the open tab. */
export const shown = computed(() => {
  const data = kind.value === 'template' && mayBeMap.value ? mapValues : main.value;
  return { text: rendering, data, variables, minion: pillar, changes, graph, project }[tab.value];
});

effect(() => {
  const revision = main.value.result.value.reply?.revision;
  if (revision) seenRevision.value = revision;
});
