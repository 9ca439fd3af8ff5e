import { type Message, say } from '../../base/message.js';
import { str } from '../../semantics/operations/print.js';
import { itemsOf } from '../../semantics/values/types.js';
import type { RenderContext } from './render-context.js';

/** The saltenvs whose top files count, in order, as `_get_envs` gives them. */
export function stateEnvironments(context: RenderContext): string[] {
  const served = context.saltenvs();
  const order = itemsOf(context.opts.get('env_order'))?.map((name) => str(name)) ?? [];
  return [...new Set(order.length > 0 ? order.filter((name) => served.includes(name)) : ['base', ...served])];
}

export function isKnownSaltenv(context: RenderContext, name: string): boolean {
  return name === 'base' || name === context.requestedSaltenv || stateEnvironments(context).includes(name);
}

/** For a message about a saltenv that Salt does not know: the cause, if it is served and only `env_order` hides it. */
export function leftOutHint(context: RenderContext, name: string): Message | undefined {
  return context.saltenvs().includes(name) && !isKnownSaltenv(context, name)
    ? say`: env_order leaves '${name}' out`
    : undefined;
}
