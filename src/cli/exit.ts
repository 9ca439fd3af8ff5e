export const EXIT = {
  ok: 0,
  /** The templates are at fault: a render failed, a check found an error, or a minion newly fails. */
  failed: 1,
  /** The command line, the config, a data file or the machine is at fault, as with a full disk. */
  misuse: 2,
  /** `diff --exit-code` found a change, or `unused --exit-code` something unused. */
  changed: 3,
  /** saltern itself is at fault. The number is EX_SOFTWARE of sysexits.h. */
  bug: 70,
} as const;
