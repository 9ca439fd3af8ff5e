/** The differences between two releases, one by one, so that a report can find which of them caused a change. */
import type { JinjaRules, Release } from './release.js';

declare module '../files/site.js' {
  interface Site {
    /** Stands in for the profile's release, to try one difference alone. */
    readonly release?: Release;
  }
}

type Wording = (to: Release) => string;

/** Each says what the release does, as the end of a sentence that starts with its name. */
const OF_RELEASE: Record<Exclude<keyof Release, 'name' | 'grains' | 'jinja'>, Wording> = {
  ordersByRequisites: (to) =>
    to.ordersByRequisites
      ? 'sorts the states by their requisites before it runs any, and runs none if a requisite is malformed, missing or circular'
      : 'takes the states as they are written, and follows each requisite as it meets it',
  notesIncludes: (to) =>
    `takes an 'sls:' requisite ${to.notesIncludes ? 'to stand for the included files too' : 'to stand for that file alone'}`,
  acceptsEmptySls: (to) =>
    `${to.acceptsEmptySls ? 'accepts' : 'refuses'} an 'sls:' requisite on a file without states`,
  tables: () => 'ships other modules',
  slsPaths: () =>
    "has other path variables for an include of '.', or a passed 'sls' that does not fit the file",
  keepsPassedPaths: (to) =>
    `${to.keepsPassedPaths ? 'keeps' : 'overwrites'} a path variable that is passed in, such as tpldir`,
  matchesKeys: (to) =>
    `${to.matchesKeys ? 'holds' : 'does not hold'} a target's pattern against the keys of a dict`,
  hasResources: (to) => `${to.hasResources ? 'knows' : 'does not know'} the matchers T@ and M@`,
  splitsGlobs: (to) => `${to.splitsGlobs ? 'splits' : 'does not split'} a glob at its commas on the master`,
  cachesPillarByEnv: (to) =>
    `${to.cachesPillarByEnv ? 'may miss' : 'finds'} a minion with a pillarenv when the mine is asked by pillar`,
  pillarOptsLack: (to) => `leaves the option '${to.pillarOptsLack}' out of what pillar_opts adds`,
  ordersPillarenvs: (to) =>
    `${to.ordersPillarenvs ? 'merges' : 'does not merge'} the pillar environments by env_order`,
  showsPillarSoFar: (to) =>
    `${to.showsPillarSoFar ? 'lets' : 'does not let'} pillar.get see the part of the pillar that was compiled first`,
  masksPillar: (to) =>
    to.masksPillar
      ? 'gives a copy from pillar.get, so that a change to it is lost, and outside Jinja gives asterisks without unmask=True'
      : "gives the pillar's own values from pillar.get, and takes no unmask=",
  prefersModuleOpts: (to) =>
    `lays a custom module's own __opts__ ${to.prefersModuleOpts ? 'over' : 'under'} the minion's options`,
  ignoresPillarKeywords: (to) =>
    `${to.ignoresPillarKeywords ? 'ignores' : 'refuses'} unknown keywords in pillar.item and pillar.items`,
  passesSlotTail: (to) =>
    `${to.passesSlotTail ? 'accepts' : 'fails on'} a space between a slot's ')' and its '~'`,
  lacksSerializers: () => 'ships other serializers',
  lacksExtPillars: () => 'ships other kinds of ext_pillar',
  padsBinary: (to) => `${to.padsBinary ? 'accepts' : 'refuses'} !!binary without its padding`,
  defaultOpts: () => 'has other default options',
  defaultMasterOpts: () => 'has other default options on the master',
};

const OF_JINJA: Record<keyof JinjaRules, Wording> = {
  yamlTextWidth: ({ jinja: { yamlTextWidth: width } }) =>
    `prints a dict's text that holds a line break or a tab ${width === undefined ? "in Python's quotes, which YAML reads as a backslash and a letter" : `in YAML's double quotes, ${width < 0 ? 'on one line' : `folded at ${width} columns`}`}`,
  givesWholeMatch: ({ jinja }) =>
    `gives ${jinja.givesWholeMatch ? 'the whole match' : 'an empty tuple'} from regex_search and regex_match if the pattern has no group`,
  readsHeader: ({ jinja }) => `${jinja.readsHeader ? 'heeds' : 'ignores'} a #jinja2: header`,
  passesUndefined: ({ jinja }) =>
    jinja.passesUndefined
      ? 'takes the result of | yaml and its kin as undefined if any value in it is'
      : 'writes an undefined value as NULL in | yaml, and fails on it in | json',
  lacksFilters: () => 'has another set of filters',
};

export interface Difference {
  /** Of a Release, or of its JinjaRules. */
  readonly field: string;
  readonly cause: string;
  /** The old release with this one difference. */
  readonly release: Release;
}

/** Kept, since results are reused by the identity of their release. */
const known = new Map<string, Difference[]>();

export function differencesBetween(from: Release, to: Release): readonly Difference[] {
  const pair = `${from.name}>${to.name}`;
  const differences =
    known.get(pair) ??
    [
      ...differing(OF_RELEASE, from, to).map(({ change, ...rest }) => ({
        ...rest,
        release: { ...from, ...change },
      })),
      ...differing(OF_JINJA, from.jinja, to.jinja).map(({ change, ...rest }) => ({
        ...rest,
        release: { ...from, jinja: { ...from.jinja, ...change } },
      })),
    ].map(({ say, ...rest }) => ({ ...rest, cause: `Salt ${to.name} ${say(to)}` }));
  known.set(pair, differences);
  return differences;
}

function differing<T>(
  wordings: Partial<Record<keyof T, Wording>>,
  from: T,
  to: T,
): { field: string; change: Partial<T>; say: Wording }[] {
  return (Object.entries(wordings) as [keyof T & string, Wording][])
    .filter(([field]) => from[field] !== to[field])
    .map(([field, say]) => ({ field, change: { [field]: to[field] } as Partial<T>, say }));
}
