/** Which ref and folder of a remote serves which environment, by the rules of salt/utils/gitfs.py. */
import { isExposed } from '../exposure.js';
import { ANY_ENV } from '../manifest.js';
import { type GitfsRemote, type GitPillarRemote, type RefType, type Remote, USUAL_BASE } from './config.js';
import type { Refs } from './mirror.js';

/** Refs to try in order, and the part of the first one found to mount. */
export interface Choice {
  readonly refs: readonly string[];
  readonly refTypes: readonly RefType[];
  readonly root: string;
  readonly mountpoint: string;
}

export interface Plan {
  /** The environments that the remote lists. */
  readonly names: readonly string[];
  readonly choices: ReadonlyMap<string, Choice>;
  /** For an environment that `choices` lacks. */
  readonly other?: Choice;
  /** The environments that the config names, so that a missing ref is worth reporting. */
  readonly expected: readonly string[];
}

export function isCommitId(name: string): boolean {
  return /^[0-9a-f]{4,64}$/i.test(name);
}

/** `HEAD` stands for the remote's default branch. */
function baseOf(remote: Remote, refs: Refs): string {
  if (remote.base === USUAL_BASE)
    return refs.commits.has('refs/heads/master') ? 'master' : (refs.head ?? 'master');
  return remote.base === 'HEAD' ? (refs.head ?? remote.base) : remote.base;
}

export function refPrefix(type: RefType): string {
  return type === 'tag' ? 'refs/tags/' : 'refs/heads/';
}

function refNames(refs: Refs, types: readonly RefType[]): string[] {
  const prefixes = types.filter((type) => type !== 'sha').map(refPrefix);
  return [...refs.commits.keys()].flatMap((ref) =>
    prefixes.filter((prefix) => ref.startsWith(prefix)).map((prefix) => ref.slice(prefix.length)),
  );
}

/** `GitProvider.ref` and `get_tree`. With no saltenv, the choice for one that this remote has no ref for. */
export function gitfsChoice(remote: GitfsRemote, refs: Refs, saltenv?: string): Choice {
  const settings = saltenv === undefined ? undefined : remote.saltenvs.get(saltenv);
  const mapped = settings?.ref ?? (remote.disableSaltenvMapping ? undefined : saltenv);
  const ref = remote.allSaltenvs ?? (saltenv === 'base' ? baseOf(remote, refs) : mapped);
  const fallback = ref === undefined && remote.disableSaltenvMapping ? undefined : remote.fallback;
  return {
    refs: [ref, fallback].filter((name) => name !== undefined),
    refTypes: remote.refTypes,
    root: settings?.root ?? remote.root,
    mountpoint: settings?.mountpoint ?? remote.mountpoint,
  };
}

/** `GitFS.envs`. A remote also serves names that it does not list, once another remote lists them. */
export function planGitfs(remote: GitfsRemote, refs: Refs): Plan {
  const base = baseOf(remote, refs);
  const mapped = [...remote.saltenvs].filter(([, { ref }]) => ref !== undefined);
  const present = refNames(refs, remote.refTypes);
  const names = new Set(mapped.map(([name]) => name));
  if (isCommitId(base)) names.add('base');
  for (const name of present) {
    if (mapped.some(([, { ref }]) => ref === name)) continue;
    if (name === base) names.add('base');
    else if (!remote.disableSaltenvMapping) names.add(name);
  }
  const exposed = (name: string) => isExposed(name, remote.exposure);
  const served = [...new Set(['base', ...remote.saltenvs.keys(), ...present])].filter(exposed);
  return {
    names: [...names].filter(exposed),
    choices: new Map(served.map((name) => [name, gitfsChoice(remote, refs, name)])),
    other: gitfsChoice(remote, refs),
    expected: ['base', ...mapped.map(([name]) => name)].filter(exposed),
  };
}

/** `GitPillar.checkout` and `get_checkout_target`. */
export function planGitPillar(remote: GitPillarRemote, refs: Refs): Plan {
  const base = baseOf(remote, refs);
  const refTypes: RefType[] = ['branch', 'tag'];
  const choose = (ref?: string): Choice => ({
    refs: [ref, remote.fallback].filter((name) => name !== undefined),
    refTypes,
    root: remote.root,
    mountpoint: remote.mountpoint,
  });
  if (remote.branch !== ANY_ENV) {
    const name = remote.env ?? (remote.branch === base ? 'base' : remote.branch);
    return { names: [name], choices: new Map([[name, choose(remote.branch)]]), expected: [name] };
  }
  const choices = new Map([['base', choose(remote.allSaltenvs ?? base)]]);
  if (!remote.allSaltenvs) {
    for (const name of refNames(refs, refTypes)) if (name !== 'base') choices.set(name, choose(name));
    // The base branch's pillar is called base, so asking for it by its own name gives nothing.
    if (base !== 'base') choices.set(base, { ...choose(), refs: [] });
  }
  return { names: [ANY_ENV], choices, other: choose(remote.allSaltenvs), expected: ['base'] };
}
