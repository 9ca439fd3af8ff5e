/** `saltern refs` and `saltern unused`. */
import { groupBy } from '../base/groups.js';
import type { Located, UnusedReport } from '../project/index/report.js';
import { refsInProject, unusedInProject } from '../project/index/review.js';
import type { Project } from '../project/project.js';
import { scopeOf } from '../project/view.js';
import { counted, someOf, visible } from '../service/wording.js';
import { EXIT } from './exit.js';
import { choicesOf, sharedFields } from './inputs.js';
import type { FleetOptions, UnusedOptions } from './options.js';
import { note, stdout } from './terminal.js';

const MOST_MINIONS = 5;
const MOST_DOUBTS = 5;

const HOW = {
  declaration: 'declared',
  use: 'used',
  computed: 'used by a computed name',
  possible: 'may be used by a computed name',
  whole: 'used with all of its dict',
};

const WHAT = { sls: 'SLS', source: 'source', macro: 'macro', pillar: 'pillar key' };

function placeOf({ path, file, root, line }: Partial<Located>): string {
  return visible(`${path ?? `${file}${root === 'pillar' ? ' (pillar)' : ''}`}:${line}`);
}

export async function refs(project: Project, subject: string, options: FleetOptions): Promise<number> {
  const report = await refsInProject(project, {
    subject,
    scope: scopeOf(sharedFields(options), choicesOf(options)),
  });
  if (options.json) {
    stdout.data(`${JSON.stringify(report)}\n`);
    return EXIT.ok;
  }
  const { bold, dim } = stdout.colors;
  const whoOf = (minions: readonly string[]): string => {
    if (minions.length === 0) return 'no minion';
    return minions.length === report.minions && minions.length > 2
      ? `all ${minions.length} minions`
      : visible(someOf(minions, MOST_MINIONS));
  };
  const uses = report.data.filter(({ kind }) => kind !== 'declaration').length;
  stdout.lines([
    ...report.data.map((one) => `${bold(placeOf(one))}: ${HOW[one.kind]} ${dim(`(${whoOf(one.minions)})`)}`),
    `${visible(subject)}: ${counted(report.data.length - uses, 'declaration')}, ${counted(uses, 'use')}`,
  ]);
  return EXIT.ok;
}

export async function unused(project: Project, options: UnusedOptions): Promise<number> {
  const report = await unusedInProject(project, {
    scope: scopeOf(sharedFields(options), choicesOf(options)),
  });
  const { data, doubtful } = report;
  if (options.json) stdout.data(`${JSON.stringify(report)}\n`);
  else {
    const lineOf = (one: UnusedReport['data'][number]): string =>
      `${stdout.colors.bold(placeOf(one))}: ${WHAT[one.kind]} ${visible(one.name)}`;
    const byKeeper = groupBy(
      doubtful,
      ({ kept_by: by }) => `${by.file ? `${placeOf(by)} ` : ''}${visible(by.detail)}`,
    );
    stdout.lines(data.map(lineOf));
    if (options.doubtful) {
      for (const [keeper, kept] of byKeeper)
        stdout.lines(['', `Not safe to delete, since ${keeper}:`, ...kept.map((one) => `  ${lineOf(one)}`)]);
    } else {
      for (const [keeper, kept] of [...byKeeper].slice(0, MOST_DOUBTS))
        note(`kept ${countsOf(kept)}, since ${keeper}`);
    }
    const more = `; ${doubtful.length} more ${doubtful.length === 1 ? 'is' : 'are'} in doubt${options.doubtful ? '' : ', which --doubtful lists'}`;
    stdout.lines([`Unused: ${countsOf(data) || 'nothing'}${doubtful.length > 0 ? more : ''}`]);
  }
  return options.exitCode && data.length > 0 ? EXIT.changed : EXIT.ok;
}

function countsOf(all: UnusedReport['data']): string {
  const groups = groupBy(all, ({ kind }) => (kind === 'sls' ? 'SLS file' : WHAT[kind]));
  return [...groups].map(([what, some]) => counted(some.length, what)).join(', ');
}
