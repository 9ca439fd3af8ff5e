/** A call in `needs` is never masked, since somebody would run it as it stands. So a masked reply leaves out one that holds a hidden value. */
import { Fault } from '../../base/fault.js';
import { say } from '../../base/message.js';
import type { Mask } from '../data/mask.js';
import { leavesOf } from '../data/masking/leaves.js';
import { Faults, needsOf } from '../files/faults.js';

/** Fails as `work` does, less such calls. */
export function withoutSecretNeeds<T>(mask: Mask, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Fault) || needsOf(error).length === 0) throw error;
    const faults = new Faults();
    faults.add(error);
    for (const fault of faults.all.filter((one) => needsSecret(one, mask))) {
      fault.members = {};
      fault.reword(
        say`${fault.detail} (the call holds a masked value, so it is listed only with the mask 'none')`,
      );
    }
    throw error.errors.length > 0 ? faults.joined() : error;
  }
}

function needsSecret(fault: Fault, mask: Mask): boolean {
  // As in a failure's message, which may quote any of a pillar file's text.
  const isHidden = (text: string): boolean =>
    String(mask.message('runtime', say`${text}`, fault.place)) !== text;
  const given = needsOf(fault).flatMap((call) => [call.get('args') ?? null, call.get('kwargs') ?? null]);
  return [...leavesOf(given)].some(isHidden);
}
