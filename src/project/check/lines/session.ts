/** How the tasks of the pass over all files get a session, and hand back their findings. */
import type { Finding as Found } from '../../../salt/analysis/check/findings.js';
import { withPillarFiles } from '../../../salt/files/pillar-files.js';
import { heard, replied } from '../../../salt/operations/check.js';
import { type Outcome, perform, type Work } from '../../../salt/operations/perform.js';
import type { Session } from '../../../salt/session/session.js';
import { deepCopy } from '../../../semantics/values/copy.js';
import { Dict } from '../../../semantics/values/dict.js';
import { fromPlain, toPlain } from '../../../semantics/values/plain.js';
import type { Host } from '../../../service/host.js';
import type { View } from '../../view.js';
import { Workspace } from '../../workspace.js';
import type { Minion } from '../plan.js';
import type { CheckQuestion } from '../question.js';
import type { Finding } from '../report.js';

export interface Setting extends Pick<CheckQuestion, 'ignore' | 'mask'> {
  readonly view: View;
  /** Only its release of Salt and its options count. */
  readonly minion?: Minion;
}

/** Runs `work` in a traced session with no pillar and no grains, on a fresh budget. `report` gives findings as a reply has them. */
export function inSession<T>(
  { view, minion, ignore, mask }: Setting,
  host: Host,
  work: (session: Session, report: (findings: readonly Found[]) => Finding[]) => T,
): Outcome<T> {
  const workspace = Workspace.of(view, host);
  const request = workspace.requestOf(minion).set('pillar', new Dict()).set('on_unanswered', 'unknown');
  if (view.saltenv !== undefined) request.set('saltenv', view.saltenv);
  // A request cannot have both a pillar and unsaved pillar files, so the site gets those.
  const unsaved = request.get('pillar_files');
  const site =
    unsaved instanceof Dict
      ? withPillarFiles(workspace.site, view.pillarenv ?? 'base', unsaved)
      : workspace.site;
  for (const field of ['pillar_files', 'pillar_override']) request.delete(field);
  const traced: Work<undefined, T> = {
    read: () => undefined,
    mode: () => 'traced',
    maskLevel: () => mask ?? site.mask,
    run(session) {
      // A line that this minion does not run may well be meant for another system.
      for (const grain of session.grains.keys()) session.grains.delete(grain);
      return work(session, (findings) => {
        const shown = heard(session, findings, fromPlain(ignore ?? null)).map((one) => replied(session, one));
        return toPlain(shown) as Finding[];
      });
    },
  };
  return perform(traced, () => deepCopy(request) as Dict, site);
}
