import type { Hidden } from '../data/masking/redactor.js';
import type { SlsName } from '../files/sls.js';
import { isSaltName } from '../releases/names.js';
import type { Session } from './session.js';

/** What `work` gives, and what must be hidden wherever that is shown. The pillar is compiled first. */
export function withHidden<T>(
  session: Session,
  work: () => T,
  runOf?: (result: T) => readonly SlsName[],
): [T, Hidden] {
  const { site, request, secrets, maskLevel, release } = session;
  const { pillar } = session;
  const isSecret = request.pillar !== undefined || (site.mayReadPillar && !site.samplePillar);
  const values = secrets.valuesWith(isSecret ? pillar : (request.pillarOverride ?? null), maskLevel);
  const result = work();
  // The states bring secrets of their own, as from the mine or a vault.
  for (const value of secrets.valuesWith(null, maskLevel)) values.add(value);
  const hidden: Hidden = {
    values,
    store: secrets.hasExternal ? undefined : session.store,
    isSecretFile: (path) => maskLevel !== 'none' && secrets.isListed(path),
    isSaltName: (name) => isSaltName(release.tables, name),
    origins: (lookout) => session.origins(lookout, runOf && (() => runOf(result))),
  };
  return [result, hidden];
}
