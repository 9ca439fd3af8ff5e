import { type Message, say } from '../../base/message.js';
import { toList } from '../../semantics/operations/iterate.js';
import { truthy } from '../../semantics/operations/truth.js';
import type { RenderContext } from './render-context.js';

/** The names in `env_order`, if it is set. A number in it is no saltenv's name, and a text is its letters. */
export function envOrder({ opts }: RenderContext): string[] | undefined {
  const order = opts.get('env_order') ?? null;
  return truthy(order) ? toList(order).filter((name) => typeof name === 'string') : undefined;
}

/** The saltenvs whose top files count, in order, as `_get_envs` gives them. */
export function stateEnvironments(context: RenderContext): string[] {
  const served = context.saltenvs();
  const order = envOrder(context);
  return [...new Set(order ? order.filter((name) => served.includes(name)) : ['base', ...served])];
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
