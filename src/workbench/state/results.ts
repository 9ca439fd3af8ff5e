/** A query for each route. Those that only one tab shows are sent only while it is open. */
import { computed, effect, signal } from '@preact/signals';
import type { Call, DiffRequest, Mapping, MinionRequest, Place, RenderReply } from '../../client/index.js';
import { problemOf } from '../server/connection.js';
import { query } from '../server/query.js';
import { GRAINS, keyOf, kind, opened, target } from './documents.js';
import {
  edits,
  id,
  identity,
  listedId,
  minion,
  PROFILES,
  platform,
  requestWith,
  scope,
  setting,
  targetFields,
} from './request.js';
import { inventory, isKnown, platforms, saltenv, seenRevision } from './site.js';
import { partsOf, tab, view } from './view.js';

const TYPING = 120;
/** A whole run costs more than one file. */
const RESTING = 350;
const UNKNOWN = { on_unanswered: 'unknown' } as const;

const subject = (): string => `${keyOf(target.value)} ${listedId.value ?? platform.value}`;
const runSubject = (): string => `${saltenv.value} ${scope.value}`;

export interface Asking {
  readonly asking?: Place & { readonly needs: readonly Call[] };
}

/** Where a call has no answer, gives the result with `<computed>` in its place, and the call to ask the user about. */
async function patiently<Q extends MinionRequest, R>(
  request: Q,
  send: (request: Q) => Promise<R>,
): Promise<R & Asking> {
  try {
    return (await send({ ...request, on_unanswered: 'fail' })) as R & Asking;
  } catch (error) {
    const { needs, ...place } = problemOf(error) ?? {};
    if (!needs) throw error;
    const reply = await send({ ...request, ...UNKNOWN }).catch(() => Promise.reject(error));
    return { ...reply, asking: { ...place, needs } };
  }
}

export const rendering = query({
  route: 'render',
  request() {
    const isShown = kind.value === 'sls' || kind.value === 'template' || tab.value === 'text';
    return isShown && kind.value !== 'pillar' ? requestWith({ ...targetFields(), explain: true }) : undefined;
  },
  async send(
    client,
    request,
    options,
  ): Promise<RenderReply & Asking & { fault?: ReturnType<typeof problemOf> }> {
    try {
      return await patiently(request, (one) => client.render(one, options));
    } catch (error) {
      const fault = problemOf(error);
      if (fault?.code !== 'yaml' || !('sls' in request)) throw error;
      // The text that is not YAML is what one needs to see.
      const reply = await client
        .render({ ...request, ...UNKNOWN, renderer: 'jinja' }, options)
        .catch(() => Promise.reject(error));
      return { ...reply, fault };
    }
  },
  subject,
  pause: TYPING,
});

export const mapValues = query({
  route: 'map',
  request: () =>
    kind.value === 'map' || (kind.value === 'template' && tab.value === 'data')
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
  pause: TYPING,
});

export const pillar = query({
  route: 'pillar',
  request: () =>
    kind.value === 'pillar' || tab.value === 'minion' ? requestWith({ explain: true }) : undefined,
  send: (client, request, options) => patiently(request, (one) => client.pillar(one, options)),
  pause: TYPING,
});

/** No route gives grains, but a map of one line does. */
function grainsQuery(whose: () => MinionRequest | undefined, about?: () => string) {
  const path = '_grains.jinja';
  const own = { path, value: 'all', files: { [path]: '{% set all = grains %}' }, pillar: {} };
  return query({
    route: 'map',
    request: () => (isKnown.value && whose() ? { ...own, ...whose(), saltenv: saltenv.value } : undefined),
    send: async (client, request, options) => (await client.map(request, options)).data as Mapping,
    subject: about,
    pause: TYPING,
  });
}

export const grains = grainsQuery(() => (tab.value === 'minion' && setting.value ? minion.value : undefined));
export const listedGrains = grainsQuery(
  () => (opened.value === GRAINS && listedId.value ? identity.value : undefined),
  () => id.value,
);

export const variables = query({
  route: 'context',
  request() {
    if (tab.value !== 'variables' || kind.value === 'pillar') return undefined;
    const imported = kind.value === 'map' && view.from.value ? true : undefined;
    return requestWith({ ...targetFields(), imported, compare: PROFILES, ...UNKNOWN });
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
    tab.value === 'graph' ? requestWith({ sls: scope.value, mask: 'none' as const, ...UNKNOWN }) : undefined,
  send: (client, request, options) => client.graph(request, options),
  subject: runSubject,
  pause: RESTING,
});

export const showsPillar = signal(false);
export const hasInventory = computed(() => Boolean(inventory.value.reply?.length));

export const changes = query({
  route: 'diff',
  request() {
    const { files, pillar_files } = edits.value;
    if (tab.value !== 'changes' || !setting.value || !(files || pillar_files)) return undefined;
    const fleet = view.fleet.value;
    const everyPlatform = platforms.value.reply?.map((name) => ({ id: name, platform: name }));
    const minions = !fleet
      ? { minions: [minion.value] }
      : hasInventory.value
        ? { target: fleet }
        : { minions: everyPlatform };
    const from = target.value.startsWith('local:') ? { files: { [partsOf(target.value).path]: '' } } : {};
    const request = { ...setting.value, sls: scope.value };
    return {
      request,
      from,
      to: edits.value,
      ...minions,
      show_pillar: showsPillar.value || undefined,
    } as DiffRequest;
  },
  send: (client, request, options) => client.diff(request, options),
  subject: runSubject,
  pause: RESTING,
});

/** The query that says whether the target renders. */
export const main = computed(
  () => ({ sls: rendering, template: rendering, map: mapValues, top: topMatches, pillar })[kind.value],
);

/** The query behind the open tab. */
export const shown = computed(() => {
  const data = kind.value === 'template' ? mapValues : main.value;
  return { text: rendering, data, variables, minion: pillar, changes, graph }[tab.value];
});

effect(() => {
  const revision = main.value.result.value.reply?.revision;
  if (revision) seenRevision.value = revision;
});
