/** The fields that every request of the page shares. */
import { computed } from '@preact/signals';
import type { Call, Mapping, MinionRequest, Profile, RenderRequest } from '../../client/index.js';
import { problemOf } from '../server/connection.js';
import { isMapping } from '../server/exact.js';
import { query } from '../server/query.js';
import { saysAnything, Typed, toYaml } from '../server/yaml.js';
import { kind, role, target } from './documents.js';
import { CONTEXT, editedFiles, editOf, GRAINS, PILLAR, SCRATCHES } from './edits.js';
import { areRolesKnown } from './roles.js';
import { inventory, isKnown, lacksPillarScope, pillarenv, saltenv } from './site.js';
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

/** Tells one minion from any other. */
export const who = computed(() => listedId.value ?? `${id.value} on ${platform.value}`);
/** A result is never shown for another of these, not even as the last good one. */
export const standpoint = computed(() =>
  [who, saltenv, pillarenv, view.profile].map(({ value }) => value).join('\n'),
);

/** Where a document's edit is kept. Each listed minion has its own grains, and each file its own context. */
export function slotOf(document: string): string {
  if (document === CONTEXT) return `${CONTEXT} of ${target.value}`;
  return document === GRAINS && listedId.value ? `${GRAINS} of ${listedId.value}` : document;
}

/** Whether the typed pillar stands for the mounted one, and is not merged over it. */
export const replacesPillar = stored(sessionStorage, 'replaces pillar', false);

/** Whether the mounted pillar, and so any edit of its files, is left out. */
export const ignoresMountedPillar = computed(() => replacesPillar.value || lacksPillarScope.value);

export interface GivenAnswer {
  /** Whose answer it is. Those that release 0.1.0 stored do not say. */
  readonly minion?: string;
  /** The YAML of the call as the server asked it. */
  readonly call: string;
  readonly label: string;
  /** YAML. */
  readonly result: string;
}

const allAnswers = stored<readonly GivenAnswer[]>(sessionStorage, 'answers', []);

/** Those of the chosen minion. */
export const answers = computed(() =>
  allAnswers.value.filter(({ minion = who.value }) => minion === who.value),
);

export function forget(given: GivenAnswer | undefined): void {
  allAnswers.value = allAnswers.value.filter((other) => other !== given);
}

export function answer({ fun, args, kwargs }: Call, label: string, result: string): void {
  const call = toYaml({ fun, args, kwargs });
  forget(answers.value.find((known) => known.call === call));
  allAnswers.value = [...allAnswers.value, { minion: who.value, call, label, result }];
}

/** Has the server load `source` as YAML, for no minion in particular. */
export function loading(source: string): RenderRequest {
  // In a request, a shebang is only a comment.
  return {
    source: source.replace(/^#!/, '# '),
    renderer: 'yaml',
    pillar: {},
    grains: {},
    profile: 'default',
    saltenv: saltenv.value,
  };
}

const SETTINGS = [GRAINS, PILLAR, CONTEXT];

interface Typo {
  readonly document: string;
  readonly detail: string;
  readonly line?: number;
}

/** Each typed mapping is tried alone before it goes into a request, whose failure could only name its own line. */
export const tried = query({
  route: 'render',
  request: () =>
    isKnown.value
      ? Object.fromEntries(SETTINGS.map(slotOf).map((slot) => [slot, editOf(slot)?.text ?? '']))
      : undefined,
  async send(client, texts, options): Promise<{ texts: Record<string, string>; typo?: Typo }> {
    for (const [index, source] of Object.values(texts).entries()) {
      if (!saysAnything(source)) continue;
      const fault = await client.render(loading(source), options).then(
        ({ data }) =>
          isMapping(data) ? undefined : { detail: 'write a mapping, as in “key: value”', line: 1 },
        (error) => problemOf(error) ?? Promise.reject(error),
      );
      if (fault)
        return { texts, typo: { document: SETTINGS[index], detail: fault.detail, line: fault.line } };
    }
    return { texts };
  },
  subject: () => saltenv.value,
  pause: 50,
}).result;

/** The first of the typed mappings that the server cannot read. */
export const mistyped = computed(() => tried.value.reply?.typo);

/** Nothing while it waits for its first trial. */
function triedText(document: string): string | undefined {
  const slot = slotOf(document);
  return tried.value.reply?.texts[slot] ?? (editOf(slot) ? undefined : '');
}

function typed(document: string): Mapping | undefined {
  const text = triedText(document) ?? '';
  return saysAnything(text) ? (new Typed(text) as unknown as Mapping) : undefined;
}

/** Who the minion is, before any edit of its grains. */
export const identity = computed((): MinionRequest => {
  if (listedId.value) return { id: listedId.value };
  return platform.value === NO_PLATFORM
    ? { id: id.value, grains: {} }
    : { id: id.value, platform: platform.value };
});

export const minion = computed((): MinionRequest => {
  const given = answers.value.map(
    ({ call, result }) => new Typed(`${call}\n${toYaml({ result: new Typed(result) })}`),
  );
  return {
    ...identity.value,
    ...(typed(GRAINS) && { grains: typed(GRAINS) }),
    ...(given.length > 0 && { answers: given as unknown as MinionRequest['answers'] }),
  };
});

/** The environments and the release. */
export const chosen = computed(() => ({
  // Without one, the highstate is that of every saltenv, and `files` lie over `base`.
  saltenv: view.saltenv.value ?? (saltenv.value === 'base' ? undefined : saltenv.value),
  pillarenv: view.pillarenv.value,
  profile: view.profile.value as Profile | undefined,
}));

/** As `setting`, but it does not wait for the files' roles. */
const earlySetting = computed((): MinionRequest | undefined => {
  const isTried = SETTINGS.every((document) => triedText(document) !== undefined);
  if (!isKnown.value || !isTried || mistyped.value) return undefined;
  return {
    ...chosen.value,
    ...(ignoresMountedPillar.value ? { pillar: typed(PILLAR) ?? {} } : { pillar_override: typed(PILLAR) }),
    on_unanswered: 'unknown',
  };
});

/** What holds for any minion, with or without the edits. Nothing while it cannot be sent. */
export const setting = computed(() => (areRolesKnown.value ? earlySetting.value : undefined));

export const edits = computed(() => {
  const scratch = SCRATCHES[target.value];
  const own = scratch && { [partsOf(target.value).path]: editOf(target.value)?.text ?? scratch.text };
  return {
    files: own ? { ...editedFiles('states'), ...own } : editedFiles('states'),
    pillar_files: ignoresMountedPillar.value ? undefined : editedFiles('pillar'),
  };
});

/** `own` with the minion and the edits. One that `isEarly` holds whatever the files' roles are. */
export function requestWith<T extends object>(own: T, isEarly = false): (T & MinionRequest) | undefined {
  const shared = (isEarly ? earlySetting : setting).value;
  return shared && { ...own, ...minion.value, ...shared, ...edits.value };
}

/** The SLS that the target is, or is used by. */
export const ownSls = computed(() => (kind.value === 'sls' ? role.value.sls : view.from.value));

/** The fields by which `/render` and `/context` name the target. */
export function targetFields(): ({ sls: string } | { path: string; from_sls?: string }) &
  Pick<RenderRequest, 'context' | 'unknown'> {
  const { sls, file } = role.value;
  const context = typed(CONTEXT);
  const isLoaded = role.value.role === 'template' || role.value.role === 'import';
  if (sls === undefined || isLoaded) return { path: file, from_sls: view.from.value, context };
  // Only the event that sets a reaction off can give these.
  const needsEvent = role.value.role === 'reactor' && !context;
  return needsEvent ? { sls, context: { tag: '', data: {} }, unknown: ['tag', 'data'] } : { sls, context };
}

/** What is checked, compared and drawn. Nothing: the highstate. */
export const scope = computed(() =>
  view.scope.value === 'highstate' || !ownSls.value ? undefined : [ownSls.value],
);
