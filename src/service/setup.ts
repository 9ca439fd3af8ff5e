import type { Limits } from '../base/limits.js';
import type { MaskLevel } from '../base/mask-level.js';
import type { Launch } from '../bridge/interpreter.js';
import type { Config } from '../config/load.js';
import { type Packed, pack } from './pack.js';

/** All that a render process is told. It has no token, no remote and no path of the config. */
export interface Setup {
  readonly opts: Packed;
  readonly masterOpts?: Packed;
  /** Whether the server has keys, and so can be asked to decrypt. */
  readonly hasKeys: boolean;
  readonly answers: Packed;
  readonly profile?: string;
  readonly privateFiles: readonly string[];
  readonly privatePillar: readonly string[];
  readonly mask: MaskLevel;
  readonly secrets: readonly string[];
  readonly limits: Limits;
  readonly fileCacheSize: number;
  readonly python?: { readonly launch: Launch; readonly master: Packed };
}

export function setupOf({ opts, masterOpts, roots, answers, settings, limits, python }: Config): Setup {
  return {
    opts: pack(opts),
    masterOpts: masterOpts && pack(masterOpts),
    hasKeys: roots.keyFolder !== undefined,
    answers: pack(answers),
    profile: settings.profile,
    privateFiles: settings.private_files,
    privatePillar: settings.private_pillar,
    mask: settings.mask,
    secrets: settings.secrets,
    limits,
    fileCacheSize: settings.file_cache_size,
    python: python && { launch: python.launch, master: pack(python.master) },
  };
}
