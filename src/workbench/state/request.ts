/** The fields that every request of the page shares. */
import { computed } from '@preact/signals';
import type { Call, Mapping, MinionRequest, Profile, RenderRequest } from '../../client/index.js';
import { isMapping } from '../server/exact.js';
import { query } from '../server/query.js';
import { saysAnything, Typed, toYaml } from '../server/yaml.js';
import { CONTEXT, editedFiles, editOf, GRAINS, kind, PILLAR, SCRATCHES, slsOf, target } from './documents.js';
import { inventory, isKnown, lacksPillarScope, saltenv } from './site.js';
import { stored } from './stored.js';
import { partsOf, view } from './view.js';

/** By name, so that the compiler says when the client's type gains one. */
const RELEASES: Record<Exclude<Profile, 'default' | 'minion'>, true> = {
  'salt-3008': true,
  'salt-3007': true,
  'salt-3006': true,
  'salt-3004': true,
  'salt-3000': true,
};
export const PROFILES = Object.keys(RELEASES) as Profile[];

/** The platform of a minion that has only the grains that were typed. */
export const NO_PLATFORM = 'none';

/** The minion's id, if it is one of the inventory. */
export const listedId = computed(
  () => view.minion.value ?? (view.platform.value ? undefined : inventory.value.reply?.[0]?.id),
);
export const platform = computed(() => view.platform.value ?? 'debian-12');
export const id = computed(() => listedId.value ?? view.id.value ?? 'web1');

/** Where a document's edit is kept. Each listed minion has its own grains, and each file its own context. */
export function slotOf(document: string): string {
  if (document === CONTEXT) return `${CONTEXT} of ${target.value}`;
  return document === GRAINS && listedId.value ? `${GRAINS} of ${listedId.value}` : document;
}

/** Whether the typed pillar stands for the mounted one, and is not merged over it. */
export const replacesPillar = stored(sessionStorage, 'replaces pillar', false);

/** `call` is the YAML of the call as the server asked it, and `result` is YAML as it was typed. */
export const answers = stored<readonly { call: string; label: string; result: string }[]>(
  sessionStorage,
  'answers',
  [],
);

export function answer({ fun, args, kwargs }: Call, label: string, result: string): void {
  const call = toYaml({ fun, args, kwargs });
  answers.value = [...answers.value.filter((known) => known.call !== call), { call, label, result }];
}

function typed(document: string): Mapping | undefined {
  const text = editOf(slotOf(document))?.text ?? '';
  return saysAnything(text) ? (new Typed(text) as unknown as Mapping) : undefined;
}

/** Has the server load `source` as YAML, for no minion in particular. */
export function loading(source: string): RenderRequest {
  return { source, renderer: 'yaml', pillar: {}, grains: {}, profile: 'default', saltenv: saltenv.value };
}

/** The first of the typed mappings that the server cannot read. A whole request would only name its own line. */
export const mistyped = query({
  route: 'render',
  request: () =>
    Object.fromEntries([GRAINS, PILLAR, CONTEXT].map((name) => [name, editOf(slotOf(name))?.text])),
  async send(client, texts, options) {
    for (const [document, source = ''] of Object.entries(texts)) {
      if (!saysAnything(source)) continue;
      const fault = await client.render(loading(source), options).then(
        ({ data }) =>
          isMapping(data) ? undefined : { detail: 'write a mapping, as in “key: value”', line: 1 },
        (error) => (error.problem?.status === 422 ? error.problem : Promise.reject(error)),
      );
      if (fault) return { document, detail: fault.detail as string, line: fault.line as number | undefined };
    }
    return null;
  },
  pause: 100,
}).result;

/** Who the minion is, before any edit of its grains. */
export const identity = computed((): MinionRequest => {
  if (listedId.value) return { id: listedId.value };
  return platform.value === NO_PLATFORM
    ? { id: id.value, grains: {} }
    : { id: id.value, platform: platform.value };
});

export const minion = computed((): MinionRequest => {
  const grains = typed(GRAINS);
  return { ...identity.value, ...(grains && { grains }) };
});

/** What holds for any minion, with or without the edits. Nothing while it cannot be sent. */
export const setting = computed((): MinionRequest | undefined => {
  if (!isKnown.value || mistyped.value.reply) return undefined;
  const given = answers.value.map(
    ({ call, result }) => new Typed(`${call}\n${toYaml({ result: new Typed(result) })}`),
  );
  return {
    // Without one, the highstate is that of every saltenv, and `files` lie over `base`.
    saltenv: view.saltenv.value ?? (saltenv.value === 'base' ? undefined : saltenv.value),
    pillarenv: view.pillarenv.value,
    profile: view.profile.value as Profile | undefined,
    ...(replacesPillar.value || lacksPillarScope.value
      ? { pillar: typed(PILLAR) ?? {} }
      : { pillar_override: typed(PILLAR) }),
    answers: given.length > 0 ? (given as unknown as MinionRequest['answers']) : undefined,
  };
});

export const edits = computed(() => {
  const scratch = SCRATCHES[target.value];
  const files = editedFiles('states');
  if (scratch) files[partsOf(target.value).path] = editOf(target.value)?.text ?? scratch.text;
  const some = (texts: Record<string, string>) => (Object.keys(texts).length > 0 ? texts : undefined);
  return {
    files: some(files),
    pillar_files: lacksPillarScope.value ? undefined : some(editedFiles('pillar')),
  };
});

/** `own` with the minion and the edits. */
export function requestWith<T extends object>(own: T): (T & MinionRequest) | undefined {
  return setting.value && { ...own, ...minion.value, ...setting.value, ...edits.value };
}

/** The fields by which `/render` and `/context` name the target. */
export function targetFields(): ({ sls: string } | { path: string; from_sls?: string }) & {
  context?: Mapping;
} {
  const { path } = partsOf(target.value);
  const context = typed(CONTEXT);
  return path.endsWith('.sls') ? { sls: slsOf(path), context } : { path, from_sls: view.from.value, context };
}

/** The SLS that the target is, or is used by. */
export const ownSls = computed(() =>
  kind.value === 'sls' ? slsOf(partsOf(target.value).path) : view.from.value,
);
/** What is checked, compared and drawn. Nothing: the highstate. */
export const scope = computed(() =>
  view.scope.value === 'highstate' || !ownSls.value ? undefined : [ownSls.value],
);
