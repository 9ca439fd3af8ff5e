/** The minions that `check` and `diff` work on. With no inventory, they come from the tree's own signs. */

import { update } from '../../salt/data/merge.js';
import { requireInventory } from '../../salt/fleet/listed.js';
import { fittingPlatform } from '../../salt/releases/platforms.js';
import { selectMinions } from '../../salt/session/session.js';
import { deepCopy } from '../../semantics/values/copy.js';
import { Dict } from '../../semantics/values/dict.js';
import { textOf } from '../../semantics/values/types.js';
import { unpack } from '../../service/pack.js';
import { misuse } from '../project.js';
import type { Workspace } from '../workspace.js';
import type { Choice, FleetChoices, Reason } from './discovery.js';
import { hasTopFile, stateNames } from './entry-points.js';
import { type MadeUp, makeUpMinions } from './made-up.js';
import { noteOnPlatforms, noteOnUnreached } from './notes.js';
import { choosePlatforms } from './platforms.js';

const USUAL_ID = 'minion';
/** The fields in which what we give a minion only adds to what the request has. */
const ADDED_TO = ['opts', 'pillar_override', 'files', 'pillar_files'];
const SYSTEM_GRAINS = ['os', 'os_family', 'kernel'];

interface Found extends Pick<FleetChoices, 'platforms' | 'unreached'> {
  /** Each minion's own fields, on each of the platforms. */
  readonly minions: Dict[];
  /** Why each is there, unless the operator named it. */
  readonly reasons: ReadonlyMap<Dict, Reason>;
  /** Whether they only stand for the top files' targets. */
  readonly madeUp: boolean;
  readonly notes: string[];
}

interface Options {
  readonly withoutTopFiles?: boolean;
  /** Whether a minion may be taken on several platforms that nobody named. */
  readonly takesSeveral?: boolean;
}

/** `request` is what the minions share. The last of `workspaces` has the inventory and the choices. */
export function fleetOf(workspaces: readonly Workspace[], request: Dict, options: Options = {}): Found {
  const workspace = workspaces[workspaces.length - 1];
  const { minionsFile, target, platforms: given = [] } = workspace.view;
  const [id, hasGrains] = [textOf(request.get('id')), request.has('grains')];
  const hasInventory = workspace.site.snapshot.inventory !== undefined;
  if (minionsFile && hasGrains) throw misuse('--minions does not go with --grains');
  if (target !== undefined && (!hasInventory || hasGrains || id !== undefined))
    throw misuse('--target needs an inventory, and does not go with --grains or --id');
  const named = {
    reasons: new Map(),
    madeUp: false,
    platforms: [],
    unreached: [],
    notes: workspace.inventoryNotes(),
  };
  // The config's inventory gives way to a minion that the request describes.
  const isDescribed = hasGrains || given.length > 0;
  if (hasInventory && (minionsFile || target !== undefined || !isDescribed)) {
    const listed = chosen(workspace, request);
    const isRoster = workspace.inventory?.isRoster ?? false;
    const needsOne = (minion: Dict): boolean => lacksSystem(minion, isRoster);
    if (given.length > 0 || !listed.some(needsOne))
      return { ...named, minions: listed.flatMap((one) => on(given, one)) };
    const platforms = platformsOf(workspace, false);
    const minions = listed.flatMap((minion) =>
      needsOne(minion) ? onFitting([platforms[0].value], minion) : minion,
    );
    return {
      ...named,
      minions,
      platforms,
      notes: [...named.notes, noteOnPlatforms(platforms, 'of a minion that names no system')],
    };
  }
  if (hasGrains) return { ...named, minions: on(given, new Dict()) };

  const platforms =
    given.length > 0
      ? []
      : platformsOf(workspace, (options.takesSeveral ?? false) && !hasTopFile(workspace, request));
  const assumed = given.length > 0 ? given : platforms.map(({ value }) => value);
  const found = bySigns(workspaces, request, assumed, options);
  const reasons = new Map(
    found.minions.flatMap(({ value, reason }) =>
      (given.length > 0 ? on : onFitting)(assumed, over(request, value)).map(
        (minion) => [minion, reason] as const,
      ),
    ),
  );
  const notes = [
    ...named.notes,
    ...(workspace.view.signs?.notes ?? []),
    ...found.notes,
    ...found.unreached.map(noteOnUnreached),
    ...(platforms.length > 0 ? [noteOnPlatforms(platforms)] : []),
  ];
  return {
    minions: [...reasons.keys()],
    reasons,
    madeUp: id === undefined,
    platforms,
    unreached: found.unreached,
    notes,
  };
}

/** Those of a found roster or of Test Kitchen, and made-up ones for the targets that are left. */
function bySigns(
  workspaces: readonly Workspace[],
  request: Dict,
  platforms: readonly string[],
  options: Options,
): MadeUp {
  const workspace = workspaces[workspaces.length - 1];
  const { signs, platforms: given = [] } = workspace.view;
  const id = textOf(request.get('id'));
  const roster = (workspace.roster?.minions ?? []).map(({ fields }) => ({
    value: fields,
    reason: signs?.roster?.reason as Reason,
  }));
  const plain: Choice<Dict> = {
    value: Dict.of({ id: id ?? USUAL_ID }),
    reason: { sign: 'default', text: 'it stands for any minion' },
  };
  const only = (minions: Choice<Dict>[], notes: string[] = []): MadeUp => ({ minions, unreached: [], notes });
  if (id !== undefined) return only([roster.find(({ value }) => value.get('id') === id) ?? plain]);
  if (options.withoutTopFiles) return only([plain]);

  const suites = signs?.suites.length && !hasTopFile(workspace, request) ? signs.suites : [];
  if (suites.length > 0) {
    const minions = suites.map(({ value, reason }) => ({ value: unpack(value) as Dict, reason }));
    if (request.has('sls')) for (const { value } of minions) value.delete('sls');
    return only(minions, [`the minions and their pillars are the suites of ${suites[0].reason.file}`]);
  }
  const found = makeUpMinions(
    workspaces,
    request,
    { platforms, isFixed: given.length > 0, usualId: USUAL_ID },
    roster,
  );
  const more = found.minions.length - roster.length;
  const madeUp = "made up from the top files' targets";
  const origin =
    roster.length === 0
      ? madeUp
      : `those of ${roster[0].reason.file}${more > 0 ? `, and ${more} ${madeUp}` : ''}`;
  const isNews = found.minions.length > 1 || roster.length > 0;
  return {
    ...found,
    notes: [
      ...(isNews
        ? [`the minions are ${origin}; give --minions for ${roster.length > 0 ? 'others' : 'real ones'}`]
        : []),
      ...found.notes,
    ],
  };
}

/** `isAlone` says that no top file joins the states. They are then a formula if they have one name, or say so. */
function platformsOf(workspace: Workspace, isAlone: boolean): Choice<string>[] {
  const { tree, view } = workspace;
  const systems = view.signs?.systems ?? [];
  const isFormula =
    isAlone &&
    (systems.length > 0 || new Set(stateNames(workspace).map((name) => name.split('.')[0])).size === 1);
  return choosePlatforms(systems, tree ? [tree] : [], isFormula);
}

/** A roster gives only a few grains, which are added to those of the system. */
export function lacksSystem(minion: Dict, isRoster: boolean): boolean {
  const grains = minion.get('grains');
  return (
    !minion.has('platform') &&
    (isRoster || !(grains instanceof Dict && SYSTEM_GRAINS.some((name) => grains.has(name))))
  );
}

/** Once on each of `platforms`, unless it names its own. */
function on(platforms: readonly string[], minion: Dict): Dict[] {
  if (minion.has('platform') || platforms.length === 0) return [minion];
  return platforms.map((name) => minion.copy().set('platform', name));
}

/** As `on`, but a minion whose grains name another system gets that one. */
function onFitting(platforms: readonly string[], minion: Dict): Dict[] {
  return on([...new Set(platforms.map((name) => fittingPlatform(minion.get('grains'), name)))], minion);
}

function over(request: Dict, minion: Dict): Dict {
  const joined = minion.copy();
  for (const field of ADDED_TO) {
    const [own, shared] = [minion.get(field), request.get(field)];
    if (own instanceof Dict && shared instanceof Dict) joined.set(field, update(deepCopy(own), shared));
  }
  return joined;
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
