/**
 * The platforms that a tree's own signs point to. Each one more repeats the whole check, and forced runs see the
 * arms that no minion takes. So a formula gets two that differ, and a fleet the one that it speaks of most.
 */
import { groupBy } from '../../base/groups.js';
import { textOrNothing } from '../../salt/files/faults.js';
import type { Tree } from '../../salt/files/site.js';
import { USUAL_PLATFORM } from '../../salt/releases/platforms.js';
import type { Choice, Reason } from './discovery.js';
import { grainOf, type System, systemOf, systemsByWord } from './systems.js';

const MOST_FOR_A_FORMULA = 2;
const MOST_FILES = 300;
/** One guard for a system says only that some minion may run it. */
const FEWEST_POINTS = 2;
const SOURCE = /\.(sls|jinja2?)$|(map|defaults)[^/]*\.ya?ml$/;
const OS_GRAIN =
  /\b(os|os_family|osfullname|osfinger|oscodename|lsb_distrib_\w+|kernel)\b['"\])\s]*(==|!=|in\b|not\b|:|\.|\|)/;
const MAP_KEY = /^\s*['"]?([A-Za-z]+)(?:[ -][\w .-]+)?['"]?\s*:\s*(?:\{.*)?$/;
/** Formulas that were copied from the template have an empty entry for every system, and a `_mapdata` for their tests. */
const SAYS_NOTHING = /^\s*#|:\s*\{\s*\},?\s*$/;
const OF_TESTS = /(^|\/)_mapdata\//;
/** What only one family's machines have. */
const TOOLS = /\bzypp(?:er)?\b|\byum\b|\bdnf\b|\/etc\/apt\/|\bapt-get\b|\bppa:|\bpacman\b|\bapk add\b/;
const FAMILY_OF_TOOL: readonly [RegExp, string][] = [
  [/zypp/, 'suse'],
  [/yum|dnf/, 'redhat'],
  [/ppa/, 'ubuntu'],
  [/apt/, 'debian'],
  [/pacman/, 'arch'],
  [/apk/, 'alpine'],
];

interface Mention extends System {
  readonly points: number;
  readonly reason: Reason;
}

/** `declared` are the systems that FORMULA and Test Kitchen name. The first of the result is the main one. */
export function choosePlatforms(
  declared: readonly Choice<string>[],
  trees: readonly Tree[],
  isFormula: boolean,
): Choice<string>[] {
  const named = declared.flatMap(({ value, reason }) => {
    const system = systemOf(value);
    return system ? [{ ...system, reason, points: 1 }] : [];
  });
  const most = isFormula ? MOST_FOR_A_FORMULA : 1;
  // A FORMULA that was copied from the template lists every system, so what is tested counts first.
  const tested = named.filter(({ reason }) => reason.sign === 'kitchen');
  if (named.length > 0)
    return byFamily(tested.length > 0 ? tested : named)
      .slice(0, most)
      .map(ofDeclared);

  const families = byFamily(trees.flatMap(mentionsIn)).sort((a, b) => pointsOf(b) - pointsOf(a));
  const usual = families.find(([{ platform }]) => familyOf(platform) === 'Debian') ?? [];
  // Most trees that know several systems run on the usual one too.
  const isOutweighed =
    families.length > 0 && pointsOf(families[0]) >= Math.max(FEWEST_POINTS, 2 * pointsOf(usual) + 1);
  const main = isOutweighed ? families[0] : usual;
  const second = families.filter(
    (family) => family !== main && family.some(({ reason }) => reason.sign === 'os_map'),
  );
  return [main, ...second].slice(0, most).map(ofMentions);
}

function familyOf(platform: string): string {
  return grainOf(platform, 'os_family');
}

function byFamily(mentions: readonly Mention[]): Mention[][] {
  const byPlatform = grouped(mentions, ({ platform }) => platform);
  return grouped(byPlatform, ([{ platform }]) => familyOf(platform)).map((lists) => lists.flat());
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  return [...groupBy(items, keyOf).values()];
}

function pointsOf(mentions: readonly Mention[]): number {
  return mentions.reduce((sum, { points }) => sum + points, 0);
}

function ofDeclared(family: readonly Mention[]): Choice<string> {
  const exact = family.filter(({ isRelease }) => isRelease);
  const usual = systemOf(familyOf(family[0].platform))?.platform ?? USUAL_PLATFORM;
  const isAkin = ({ platform }: Mention): boolean => grainOf(platform, 'os') === grainOf(usual, 'os');
  const { platform, reason } =
    exact.find((one) => one.platform === usual) ?? exact.find(isAkin) ?? exact[0] ?? family[0];
  return { value: platform, reason };
}

/** The system that is named most in the family, and of that the release that is named most. */
function ofMentions(family: readonly Mention[]): Choice<string> {
  const heaviest = (groups: Mention[][]): Mention[] =>
    groups.sort((a, b) => pointsOf(b) - pointsOf(a))[0] ?? [];
  const exact = family.filter(({ isFamily }) => !isFamily);
  const platforms = grouped(exact, ({ platform }) => platform);
  const system = heaviest(
    grouped(platforms, ([{ platform }]) => grainOf(platform, 'os')).map((lists) => lists.flat()),
  );
  const releases = system.filter(({ isRelease }) => isRelease);
  const isClear = pointsOf(system) >= FEWEST_POINTS && pointsOf(system) * 4 > pointsOf(family);
  const [best] = isClear
    ? heaviest(grouped(releases.length > 0 ? releases : system, ({ platform }) => platform))
    : [];
  const plain = family.find(({ isFamily }) => isFamily) ?? family[0];
  const chosen = best ?? plain;
  if (!chosen || (!best && familyOf(plain.platform) === 'Debian') || chosen.platform === USUAL_PLATFORM)
    return { value: USUAL_PLATFORM, reason: { sign: 'default', text: 'nothing points to another' } };
  const count = family.length;
  const text = `${chosen.reason.text}${count > 1 ? `, and ${count - 1} more ${count > 2 ? 'lines point' : 'line points'} to that family` : ''}`;
  return { value: chosen.platform, reason: { ...chosen.reason, text } };
}

function mentionsIn(tree: Tree): Mention[] {
  const paths = tree.paths().filter((path) => SOURCE.test(path) && !OF_TESTS.test(path));
  const step = Math.ceil(paths.length / MOST_FILES);
  const words = systemsByWord();
  const telling = new RegExp(`^.*(?:\\b(?:${[...words.keys()].join('|')})\\b|${TOOLS.source}).*$`, 'gim');
  return paths.flatMap((path, index) => {
    const file = index % step === 0 ? tree.file(path) : undefined;
    const text = file ? textOrNothing(file) : '';
    const isMap = /map|filter_by/.test(path) || text.includes('filter_by');
    return (text.match(telling) ?? []).flatMap((line) => mentionsOn(line, path, isMap));
  });
}

function mentionsOn(line: string, file: string, isMap: boolean): Mention[] {
  if (SAYS_NOTHING.test(line)) return [];
  const mention = (word: string, sign: Reason['sign'], points: number, text: string): Mention[] => {
    const system = systemOf(word);
    return system ? [{ ...system, points, reason: { sign, text, file } }] : [];
  };
  const key = isMap ? MAP_KEY.exec(line)?.[1] : undefined;
  // `arch` is as likely to be the processor's.
  if (key !== undefined && key !== 'arch')
    return mention(key, 'os_map', FEWEST_POINTS, `a map in ${file} has the key ${key}`);
  if (OS_GRAIN.test(line)) {
    const values = [...line.matchAll(/(?<=['":])[A-Za-z][\w .-]*(?=['"*]|$)/g)].map(([value]) => value);
    return values.flatMap((value) =>
      value === 'arch' ? [] : mention(value, 'guard', 1, `${file} asks for ${value}`),
    );
  }
  const tool = TOOLS.exec(line)?.[0];
  const word = tool && FAMILY_OF_TOOL.find(([pattern]) => pattern.test(tool))?.[1];
  return word ? mention(word, 'guard', 1, `${file} uses ${tool}`) : [];
}
