/** All that depends on Salt's release, in one record for each. */

import { Dict } from '../../semantics/values/dict.js';
import {
  changedOpts,
  MASTER_3006,
  MASTER_3008,
  MASTER_SINCE_3007,
  MINION_3006,
  MINION_3008,
} from './changed-opts.js';
import { defaultOpts } from './default-opts.js';
import { defaultMasterOpts } from './master-opts.js';
import { pathsOf3000, pathsOf3004, pathsOf3008, pathsSince3005, type SlsPaths } from './path-variables.js';
import { TABLES, type Tables } from './tables.js';

/** What Salt adds to Jinja. All releases share their compiled templates, so no rule may be read while compiling. */
export interface JinjaRules {
  /** The filters of other releases that this one does not have. */
  readonly lacksFilters: readonly string[];
  /** If set, a printed dict quotes a text with a line break or a tab as YAML does, and folds it at this width. */
  readonly yamlTextWidth: number | undefined;
  /** Whether a serializer or an itertools filter is undefined as a whole if its subject holds an undefined value. */
  readonly passesUndefined: boolean;
  /** Whether `regex_search` and `regex_match` give the whole match for a pattern without groups. */
  readonly givesWholeMatch: boolean;
  /** Whether a first line `#jinja2: {...}` sets the template's options. */
  readonly readsHeader: boolean;
}

export interface Release {
  /** The major version, as messages name it. */
  readonly name: string;
  /** The grains that come from Salt's own installation. */
  readonly grains: Dict;
  /** A fresh copy of a minion's options with an empty config file. */
  defaultOpts(): Dict;
  /** The same for a master. */
  defaultMasterOpts(): Dict;
  /** Its execution functions and its states. */
  readonly tables: Tables;
  /** `slspath` and `tplfile`, from which the other path variables follow. */
  readonly slsPaths: SlsPaths;
  /** Whether a state lists the SLS files that included its own, so that an `sls:` requisite takes it in. */
  readonly notesIncludes: boolean;
  readonly jinja: JinjaRules;
  /** Whether a passed `tpldir` or other path variable wins over the computed one. */
  readonly keepsPassedPaths: boolean;
  /** Whether `!!binary` may lack its padding. */
  readonly padsBinary: boolean;
  /** Whether a grain or pillar target's pattern is also held against the keys of a dict. */
  readonly matchesKeys: boolean;
  /** Whether there are the matchers `resource` and `managing_minion`, or `T@` and `M@`. */
  readonly hasResources: boolean;
  /** Whether the master takes a glob with commas as several, as for the mine. */
  readonly splitsGlobs: boolean;
  /** Whether the master caches a pillar under its pillarenv too, where its own targets do not look. */
  readonly cachesPillarByEnv: boolean;
  /** Which of the options `grains` and `pillar` is left out of what `pillar_opts` adds. */
  readonly pillarOptsLack: 'grains' | 'pillar';
  /** Whether `env_order` also says in which order the pillar environments are merged. */
  readonly ordersPillarenvs: boolean;
  /** Whether the functions that run while the pillar compiles see the part that was compiled first. */
  readonly showsPillarSoFar: boolean;
  /** Whether the `pillar` functions take `unmask`, mask text for a Python SLS, and give copies of a pillar that came from a master. */
  readonly masksPillar: boolean;
  /** What a custom module sets in `__opts__` as it loads wins over the minion's options. */
  readonly prefersModuleOpts: boolean;
  /** Whether `pillar.items` and `pillar.item` pass over keywords that they do not know. */
  readonly ignoresPillarKeywords: boolean;
  /** Whether a slot may have a space between its `)` and its `~`. */
  readonly passesSlotTail: boolean;
  /** The serializers and the kinds of `ext_pillar` that an earlier release had. */
  readonly lacksSerializers: readonly string[];
  readonly lacksExtPillars: readonly string[];
  /** Whether an `sls:` requisite may name an SLS that was rendered and has no states. */
  readonly acceptsEmptySls: boolean;
  /** Whether the compiler orders the chunks by their requisites, and refuses a run in which one is missing or circular. */
  readonly ordersByRequisites: boolean;
}

const FILTERS_OF_3008 = [
  ...['cidr_merge', 'cidr_to_ipv4_netmask', 'int_to_ipv4', 'int_to_ipv6'],
  ...['ip_to_int', 'network_subnets', 'nth_host', 'slaac'],
];

function versionGrains(major: number, minor: number): Dict {
  return Dict.of({
    saltversion: `${major}.${minor}`,
    saltversioninfo: [major, minor],
    pythonversion: [3, 10, 14, 'final', 0],
    transactional: false,
  });
}

export const SALT_3007: Release = {
  name: '3007',
  grains: versionGrains(3007, 1),
  defaultOpts,
  defaultMasterOpts,
  tables: TABLES[3007],
  slsPaths: pathsSince3005,
  notesIncludes: true,
  jinja: {
    lacksFilters: FILTERS_OF_3008,
    yamlTextWidth: undefined,
    passesUndefined: false,
    givesWholeMatch: false,
    readsHeader: false,
  },
  keepsPassedPaths: false,
  padsBinary: false,
  matchesKeys: false,
  hasResources: false,
  splitsGlobs: false,
  cachesPillarByEnv: false,
  pillarOptsLack: 'grains',
  ordersPillarenvs: false,
  showsPillarSoFar: false,
  masksPillar: false,
  prefersModuleOpts: false,
  ignoresPillarKeywords: false,
  passesSlotTail: false,
  lacksSerializers: [],
  lacksExtPillars: ['azureblob'],
  acceptsEmptySls: false,
  ordersByRequisites: false,
};

/** 3006.27 is years younger than 3007.1, so it has fixes that 3007.1 lacks. */
export const SALT_3006: Release = {
  ...SALT_3007,
  name: '3006',
  grains: versionGrains(3006, 27),
  defaultOpts: changedOpts(defaultOpts, MINION_3006),
  defaultMasterOpts: changedOpts(defaultMasterOpts, MASTER_3006, MASTER_SINCE_3007),
  tables: TABLES[3006],
  notesIncludes: false,
  jinja: {
    lacksFilters: ['to_entries', 'from_entries', ...FILTERS_OF_3008],
    yamlTextWidth: -1,
    passesUndefined: true,
    givesWholeMatch: false,
    readsHeader: true,
  },
  keepsPassedPaths: true,
  matchesKeys: true,
  ignoresPillarKeywords: true,
  passesSlotTail: true,
  lacksExtPillars: [],
  ordersPillarenvs: true,
  acceptsEmptySls: true,
};

export const SALT_3008: Release = {
  ...SALT_3007,
  name: '3008',
  grains: versionGrains(3008, 2),
  defaultOpts: changedOpts(defaultOpts, MINION_3008),
  defaultMasterOpts: changedOpts(defaultMasterOpts, MASTER_3008),
  tables: TABLES[3008],
  slsPaths: pathsOf3008,
  jinja: {
    lacksFilters: [],
    yamlTextWidth: 80,
    passesUndefined: true,
    givesWholeMatch: true,
    readsHeader: false,
  },
  keepsPassedPaths: true,
  padsBinary: true,
  hasResources: true,
  splitsGlobs: true,
  cachesPillarByEnv: true,
  pillarOptsLack: 'pillar',
  ordersPillarenvs: true,
  showsPillarSoFar: true,
  masksPillar: true,
  prefersModuleOpts: true,
  lacksSerializers: ['keyvalue', 'plist', 'python'],
  lacksExtPillars: `azureblob
    cmd_yamlex cobbler confidant consul csv digicert django_orm ec2_pillar etcd foreman hg hiera http_json
    http_yaml libvirt makostack mongo mysql nacl netbox neutron pepa pillar_ldap puppet redis rethinkdb s3
    saltclass sqlcipher sqlite3 svn varstack vault venafi virtkey vmware`.split(/\s+/),
  ordersByRequisites: true,
};

/** The releases that we reproduce in everything, by their major versions. */
export const EXACT_RELEASES = { 3006: SALT_3006, 3007: SALT_3007, 3008: SALT_3008 } as const;

function lackedBySome(lacksOf: (release: Release) => readonly string[]): ReadonlySet<string> {
  return new Set(Object.values(EXACT_RELEASES).flatMap(lacksOf));
}

/** What not every release has. A render that asks its release only about these can serve the others too. */
export const FILTERS_OF_SOME = lackedBySome(({ jinja }) => jinja.lacksFilters);
export const SERIALIZERS_OF_SOME = lackedBySome(({ lacksSerializers }) => lacksSerializers);

/** Of these two we reproduce only the path variables. In all else they are 3007. */
export const SALT_3004: Release = { ...SALT_3007, slsPaths: pathsOf3004 };
export const SALT_3000: Release = { ...SALT_3007, slsPaths: pathsOf3000 };
