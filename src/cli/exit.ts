export const EXIT = {
  ok: 0,
  /** The templates are at fault: a render failed, a check found an error, or a minion newly fails. */
  failed: 1,
  /** The command line, the config or a data file is at fault. */
  misuse: 2,
  /** `diff --exit-code` found a change. */
  changed: 3,
} as const;
