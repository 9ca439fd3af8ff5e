/** `/upgrade` over a fleet. tasks.ts checks the request and tries a minion, report.ts gathers the results, and lines.ts words them. */
import type { DiffForm } from '../diff/diff.js';
import { fanOut } from '../fan-out.js';
import { MEDIA_TYPES, type Reply } from '../reply.js';
import type { Body } from '../request.js';
import type { Service } from '../service.js';
import { failedUpgrade, UpgradeReport } from './report.js';

/** Fails with a Fault if the request is at fault. A minion that does not compile is part of the reply. */
export async function upgrade(
  { runner, roots, config }: Service,
  body: Body,
  form: DiffForm,
  mayReadPillar: boolean,
  signal?: AbortSignal,
): Promise<Reply> {
  const { question, minions, target, wants } = await runner.run(
    'planUpgrade',
    body,
    () => signal?.aborted === true,
  );
  const ref = await roots.current(wants[1]);
  const report = new UpgradeReport(config.settings['limits.fleet_body']);
  const release = roots.hold(ref);
  try {
    const chosen =
      target === undefined
        ? minions
        : await runner.run('targeted', { ref, mayReadPillar, target, request: question.request });
    for await (const chunk of fanOut(
      runner,
      'tryUpgrade',
      { question, ref, mayReadPillar },
      chosen,
      signal,
    )) {
      for (const one of chunk) {
        if ('fault' in one && one.fault.code !== 'limit') throw one.fault;
        report.add(one.item.id, 'fault' in one ? failedUpgrade(one.fault) : one.output);
      }
    }
  } finally {
    release();
  }
  const json = report.json(ref.revision);
  if (form !== 'json') return runner.run('convertUpgrade', { json, form });
  return { status: 200, type: MEDIA_TYPES.json, bytes: Buffer.from(json) };
}
