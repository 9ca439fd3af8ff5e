/** What an editor's extension shares with the server. It imports nothing, so that the extension can bundle it. */

/** Sent as `initializationOptions`, and as the section `saltern` of `workspace/didChangeConfiguration`. */
export interface Settings {
  /** Which of the pillar's values to hide. Default: `secrets`. */
  mask?: 'all' | 'secrets' | 'none';
  /** The name of the minion whose values are shown. Default: the first that gets the file. */
  minion?: string;
  /** Default: true. */
  inlayHints?: boolean;
  /** Whether arms that the minion does not take are sent as diagnostics with the tag `Unnecessary`. Default: true. */
  dimArms?: boolean;
  /** As `--python`: true, or a program. It counts only in `initializationOptions`. */
  python?: boolean | string;
}

interface Range {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

export interface MinionList {
  minions: { name: string /** Why it is there, unless the operator named it. */; reason?: string }[];
  /** Absent while none is chosen. Each file is then shown for the first minion that gets it. */
  chosen?: string;
}

export interface Preview {
  /** The minion for which it was rendered. */
  minion: string;
  /** The template engine's output, masked. Absent if the render failed. */
  text?: string;
  /** Why it failed, or what was assumed. */
  problem?: string;
}

export interface TestResult {
  passed: boolean;
  /** As `saltern test` prints it. */
  output: string;
}

/** The client's requests, each as `[params, result]`. A file outside the roots gives null. */
export interface Requests {
  'saltern/minions': [Record<string, never>, MinionList];
  /** With no name, nothing is chosen any more. */
  'saltern/chooseMinion': [{ name?: string }, MinionList];
  'saltern/preview': [{ uri: string }, Preview | null];
  'saltern/armsNotTaken': [{ uri: string }, { minion: string; ranges: Range[] } | null];
  /** Answers once a whole check has seen every change so far, or has failed. */
  'saltern/whenChecked': [Record<string, never>, null];
  /** With no name, all tests of the file. */
  'saltern/runTest': [{ uri: string; name?: string }, TestResult];
}

/** The server's notifications, with their params. */
export interface Notifications {
  /** The chosen minion or the fleet has changed. */
  'saltern/minionChanged': MinionList;
  /** A check of the whole project has ended with no change since its start, so a preview may be stale. */
  'saltern/checked': { errors: number; warnings: number };
}

/**
 * For `workspace/executeCommand`, and in lenses. They work in any client, through its messages and documents.
 * An extension may catch them first, and use the requests above.
 */
export const COMMANDS = {
  /** `[name?]`. With no name, the user is asked. */
  chooseMinion: 'saltern.chooseMinion',
  /** `[uri]` */
  preview: 'saltern.preview',
  /** `[uri, name?]` */
  runTest: 'saltern.runTest',
} as const;
