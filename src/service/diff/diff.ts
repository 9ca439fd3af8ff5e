/**
 * `/diff` over a fleet. tasks.ts checks the request and compares a minion, report.ts groups the results,
 * and lines.ts words them for people, in markdown.ts and on the command line.
 */
import { fanOut } from '../fan-out.js';
import { MEDIA_TYPES, type Reply } from '../reply.js';
import type { Body } from '../request.js';
import type { Service } from '../service.js';
import { DiffReport, failedDiff } from './report.js';

export type DiffForm = 'json' | 'yaml' | 'markdown';

/** Fails with a Fault if the request is at fault. A minion that does not compile is part of the reply. */
export async function diff(
  { runner, roots, config }: Service,
  body: Body,
  form: DiffForm,
  mayReadPillar: boolean,
  signal?: AbortSignal,
): Promise<Reply> {
  const isAbandoned = (): boolean => signal?.aborted === true;
  const { question, minions: given, target, wants } = await runner.run('planDiff', body, isAbandoned);
  // Sides that name no revision share one, whatever lands in between.
  const latest = (await roots.current()).revision;
  const [from, to] = await Promise.all(
    wants.map(({ revision = latest, saltenvs }) => roots.current({ revision, saltenvs })),
  );
  const report = new DiffReport(config.settings['limits.fleet_body']);
  const releases = [roots.hold(from), roots.hold(to)];
  try {
    const minions =
      target === undefined
        ? given
        : await runner.run('targeted', { ref: to, mayReadPillar, target, request: question.request });
    const shared = { question, refs: [from, to] as const, mayReadPillar };
    for await (const chunk of fanOut(runner, 'diffMinion', shared, minions, signal)) {
      for (const one of chunk) {
        if ('fault' in one && one.fault.code !== 'limit') throw one.fault;
        report.add(one.item.id, 'fault' in one ? failedDiff(one.fault) : one.output);
      }
    }
  } finally {
    for (const release of releases) release();
  }
  const json = report.json(from.revision, to.revision);
  if (form !== 'json') return runner.run('convertDiff', { json, form });
  return { status: 200, type: MEDIA_TYPES.json, bytes: Buffer.from(json) };
}
