/** All that depends on Salt's release, in one record for each. */
import { Dict } from '../../python/values/dict.js';
import { defaultOpts } from './default-opts.js';
import { pathsOf3000, pathsOf3004, pathsSince3005, type SlsPaths } from './path-variables.js';
import { TABLES, type Tables } from './tables.js';

export interface Release {
  /** The major version, as messages name it. */
  readonly name: string;
  /** The grains that come from Salt's own installation. */
  readonly grains: Dict;
  /** A fresh copy of a minion's options with an empty config file. */
  defaultOpts(): Dict;
  /** Its execution functions and its states. */
  readonly tables: Tables;
  /** `slspath` and `tplfile`, from which the other path variables follow. */
  readonly slsPaths: SlsPaths;
  /** Whether a state lists the SLS files that included its own, so that an `sls:` requisite takes it in. */
  readonly notesIncludes: boolean;
}

export const SALT_3007: Release = {
  name: '3007',
  grains: Dict.of({
    saltversion: '3007.1',
    saltversioninfo: [3007, 1],
    pythonversion: [3, 10, 14, 'final', 0],
    transactional: false,
  }),
  defaultOpts,
  tables: TABLES[3007],
  slsPaths: pathsSince3005,
  notesIncludes: true,
};

/** Of these two we reproduce only the path variables. In all else they are 3007. */
export const SALT_3004: Release = { ...SALT_3007, slsPaths: pathsOf3004 };
export const SALT_3000: Release = { ...SALT_3007, slsPaths: pathsOf3000 };
