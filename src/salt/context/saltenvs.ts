import { str } from '../../python/operations/print.js';
import { itemsOf } from '../../python/values/types.js';
import type { Session } from '../session/session.js';

/** The saltenvs whose top files count, in order, as `_get_envs` gives them. */
export function stateEnvironments(session: Session): string[] {
  const served = session.saltenvs();
  const order = itemsOf(session.opts.get('env_order'))?.map((name) => str(name)) ?? [];
  return [...new Set(order.length > 0 ? order.filter((name) => served.includes(name)) : ['base', ...served])];
}

export function isKnownSaltenv(session: Session, name: string): boolean {
  return name === 'base' || name === session.requestedSaltenv || stateEnvironments(session).includes(name);
}
