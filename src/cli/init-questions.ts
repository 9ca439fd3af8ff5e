/** What `saltern init` asks, and only on a terminal. */
import { createInterface } from 'node:readline';
import type { Absence } from '../project/init/absences.js';
import { misuse } from '../project/project.js';
import { counted, visible } from '../service/wording.js';
import type { InitOptions } from './options.js';

const EXTRAS = {
  minionsFile: 'Write a minions file, to edit by hand?',
  preCommit: 'Write a pre-commit entry?',
  github: 'Write a GitHub workflow?',
  gitlab: 'Write a GitLab job?',
} as const;

type Extra = keyof typeof EXTRAS;

/** More than this are decided faster in an editor. */
const MOST_QUESTIONS = 10;

interface Answers {
  readonly options: InitOptions;
  readonly absences: readonly Absence[];
}

/** Each answer is no by default. An option that names a file settles the choice of files. */
export async function withAnswers(given: InitOptions, found: readonly Absence[]): Promise<Answers> {
  if (!given.input || !process.stdin.isTTY || !process.stdout.isTTY)
    return { options: given, absences: found };
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string> => {
    terminal.setPrompt(`${visible(question)} `);
    terminal.prompt();
    const { done, value } = await lines.next();
    if (done) throw misuse('stopped, and nothing was written');
    return value.trim();
  };
  const confirm = async (question: string): Promise<boolean> => /^y/i.test(await ask(`${question} [y/N]`));
  try {
    const open = found.filter(({ evidence }) => evidence === undefined);
    const vouched = new Set<Absence>();
    for (const absence of open.length > MOST_QUESTIONS ? [] : open) {
      const question = `${absence.value} is missing (${counted(absence.errors, 'error')}). Does the master have it from elsewhere?`;
      if (await confirm(question)) vouched.add(absence);
    }
    const options = { ...given };
    const extras = Object.keys(EXTRAS) as Extra[];
    if (!extras.some((extra) => given[extra]))
      for (const extra of extras) options[extra] = await confirm(EXTRAS[extra]);
    if (options.preCommit || options.github || options.gitlab)
      options.package ??= (await ask("What is saltern's git URL?")) || undefined;
    const evidence = 'you said that it lives elsewhere';
    return {
      options,
      absences: found.map((absence) => (vouched.has(absence) ? { ...absence, evidence } : absence)),
    };
  } finally {
    terminal.close();
  }
}
