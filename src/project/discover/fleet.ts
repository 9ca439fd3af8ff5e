/** The minions that `check` and `diff` work on. With no inventory, they are made up from the top files. */

import { update } from '../../salt/data/merge.js';
import { requireInventory } from '../../salt/fleet/listed.js';
import { pillarContext } from '../../salt/pillar/context.js';
import { PLATFORM_NAMES, platformGrains } from '../../salt/releases/platforms.js';
import type { Session } from '../../salt/session/session.js';
import { selectMinions } from '../../salt/session/session.js';
import { findTopFile, renderTopFile } from '../../salt/top/file.js';
import { loadTop } from '../../salt/top/matches.js';
import { encodeReply } from '../../semantics/json/index.js';
import { fnmatch } from '../../semantics/library/fnmatch.js';
import { str } from '../../semantics/operations/print.js';
import { Dict } from '../../semantics/values/dict.js';
import type { Value } from '../../semantics/values/object.js';
import { itemsOf, textOf } from '../../semantics/values/types.js';
import { misuse } from '../project.js';
import type { Workspace } from '../workspace.js';

const USUAL_PLATFORM = 'debian-12';
const USUAL_ID = 'minion';

/** What turns the target of each matcher into a compound one. */
const PREFIXES = new Map<Value, string>([
  ['compound', ''],
  ['glob', ''],
  ['grain', 'G@'],
  ['list', 'L@'],
]);

interface Found {
  /** Each minion's own fields, on each of the platforms. */
  readonly minions: Dict[];
  /** Whether they only stand for the top files' targets. */
  readonly madeUp: boolean;
  readonly notes: string[];
}

/** `request` is what the minions share. The last of `workspaces` has the inventory and the choices. */
export function fleetOf(workspaces: readonly Workspace[], request: Dict, withoutTopFiles = false): Found {
  const workspace = workspaces[workspaces.length - 1];
  const { minionsFile, target, platforms = [] } = workspace.view;
  const [id, hasGrains] = [textOf(request.get('id')), request.has('grains')];
  const hasInventory = workspace.site.snapshot.inventory !== undefined;
  const notes = workspace.inventoryNotes();
  if (minionsFile && hasGrains) throw misuse('--minions does not go with --grains');
  if (target !== undefined && (!hasInventory || hasGrains || id !== undefined))
    throw misuse('--target needs an inventory, and does not go with --grains or --id');
  // The config's inventory gives way to a minion that the request describes.
  const isDescribed = hasGrains || platforms.length > 0;
  if (hasInventory && (minionsFile || target !== undefined || !isDescribed))
    return { minions: on(platforms, chosen(workspace, request)), madeUp: false, notes };
  if (hasGrains) return { minions: on(platforms, [new Dict()]), madeUp: false, notes };

  const assumed = platforms.length > 0 ? platforms : [USUAL_PLATFORM];
  const plain = Dict.of({ id: id ?? USUAL_ID });
  const probe = request.copy().update(plain).set('platform', assumed[0]).set('on_unanswered', 'unknown');
  const targets = id || withoutTopFiles ? [] : workspaces.flatMap((one) => targetsOf(one, probe));
  const samples = [plain, ...targets.flatMap((one) => samplesFor(one, platforms))];
  const minions = [...new Map(samples.map((minion) => [encodeReply(minion), minion])).values()];
  if (minions.length > 1)
    notes.push(
      "the minions are made up from the top files' globs, lists and grains; give --minions for real ones",
    );
  if (platforms.length === 0)
    notes.push(`the platform is ${USUAL_PLATFORM}; give --platform or --grains for another`);
  return { minions: on(assumed, minions), madeUp: id === undefined, notes };
}

/** Each of `minions` that names no platform, once on each of `platforms`. */
function on(platforms: readonly string[], minions: Dict[]): Dict[] {
  return minions.flatMap((minion) =>
    minion.has('platform') || platforms.length === 0
      ? minion
      : platforms.map((name) => minion.copy().set('platform', name)),
  );
}

/** The entries of the inventory that `--id` or `--target` leave. */
function chosen(workspace: Workspace, request: Dict): Dict[] {
  const {
    site,
    view: { target },
  } = workspace;
  const inventory = workspace.inventory ?? requireInventory(site);
  const id = textOf(request.get('id'));
  const outlook = { profile: textOf(request.get('profile')) };
  const wanted = target === undefined ? id && [inventory.require(id)] : selectMinions(site, target, outlook);
  const ids = new Set((wanted || inventory.minions).map((minion) => minion.id));
  if (ids.size === 0) throw misuse('the target matches no minion of the inventory');
  return inventory.minions.filter((minion) => ids.has(minion.id)).map(({ fields }) => fields);
}

/** The targets of the top files, in the compound form. None if a top file fails, which the run itself then reports. */
function targetsOf(workspace: Workspace, request: Dict): string[] {
  const outcome = workspace.inspect('states', request, (session) => {
    const targets: string[] = [];
    const sections = [...(request.has('sls') ? [] : loadTop(session).values()), ...pillarSections(session)];
    for (const [target, entries] of sections.flatMap((section) => section.entries())) {
      const option = itemsOf(entries)?.findLast(
        (entry): entry is Dict => entry instanceof Dict && entry.has('match'),
      );
      const prefix = PREFIXES.get(option?.get('match') ?? 'compound');
      if (prefix !== undefined) targets.push(prefix + str(target));
    }
    return targets;
  });
  return outcome.fault ? [] : outcome.value;
}

function pillarSections(session: Session): Dict[] {
  const {
    snapshot: { pillarRoots },
    mayReadPillar,
  } = session.site;
  if (!mayReadPillar) return [];
  return pillarRoots.names().flatMap((name) => {
    const tree = pillarRoots.tree(name);
    const file = findTopFile(session, tree);
    const top = file && renderTopFile(pillarContext(session), name, file, tree);
    return top?.values().filter((section) => section instanceof Dict) ?? [];
  });
}

/** A minion for each alternative of `target`, as far as its globs, lists and grains describe one. */
function samplesFor(target: string, platforms: readonly string[]): Dict[] {
  const positive = target.replace(/\bnot\s+(\([^)]*\)|\S+)/g, '').replace(/(^|\s)[()](?=\s|$)/g, ' ');
  return positive.split(/\s+or\s+/).flatMap((alternative) => {
    const terms = alternative.split(/\s+and\b/).map((term) => term.trim());
    const ids = terms.flatMap((term) => {
      if (term.startsWith('L@'))
        return term
          .slice(2)
          .split(',')
          .map((id) => id.trim());
      return /^(\*?$|\w.?@)/.test(term) ? [] : [instanceOf(term)];
    });
    const wanted = terms.filter((term) => /^G@.+:/.test(term)).map((term) => term.slice(2).split(':'));
    const ofSystem = wanted.filter(([key]) => platformGrains(USUAL_PLATFORM)?.has(key));
    const platform = (platforms.length > 0 ? platforms : [USUAL_PLATFORM, ...PLATFORM_NAMES]).find((name) =>
      ofSystem.every(([key, glob]) =>
        fnmatch(str(platformGrains(name)?.get(key) ?? '').toLowerCase(), glob.toLowerCase()),
      ),
    );
    if (platform === undefined || ids.length + wanted.length === 0) return [];
    const named = ids.length > 0 ? ids : [wanted.flat().map(instanceOf).join('-')];
    return named.map((id) => {
      const own = wanted.filter((path) => !ofSystem.includes(path));
      const grains = own.reduce((all, path) => update(all, grainAt(path)), new Dict());
      return Dict.of({
        id,
        grains: grains.size > 0 ? grains : undefined,
        platform: ofSystem.length > 0 ? platform : undefined,
      });
    });
  });
}

/** A name that `glob` matches, such as `web1` for `web*`. */
function instanceOf(glob: string): string {
  return glob.replace(/\[([^!\]])[^\]]*\]/g, '$1').replace(/[*?]/g, '1');
}

/** A grain with a plural name, such as `roles`, is a list by custom. */
function grainAt(path: readonly string[]): Value {
  const [keys, text] = [path.slice(0, -1), instanceOf(path[path.length - 1])];
  const value = /^(true|false)$/i.test(text) ? text.length === 'true'.length : text;
  return keys.reduceRight<Value>(
    (inner, key) => new Dict().set(key, inner),
    keys.at(-1)?.endsWith('s') ? [value] : value,
  );
}
