/** A problem that was worded and masked in a render process, on its way to the caller. */

import { Fault, type FaultCode } from '../base/fault.js';
import { say } from '../base/message.js';
import type { Dict } from '../semantics/values/dict.js';
import { type Packed, unpack } from '../service/pack.js';

export { isRefusal, problemOf } from '../salt/operations/problem.js';

/** A Fault that any front end reports as exactly that problem. */
export function faultOf(packed: Packed): Fault {
  const problem = unpack(packed) as Dict;
  const members = Object.fromEntries(problem.entries());
  return new Fault(members.code as FaultCode, say`${members.detail as string}`, { members });
}
