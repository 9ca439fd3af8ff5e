import { Fault } from '../../base/fault.js';
import type { Message } from '../../base/message.js';

/** A failure that `try` and `can` may catch. Its words never hold a value, which could be a secret. */
export function invalid(detail: Message): Fault {
  return new Fault('runtime', detail);
}

/** Whether OpenTofu would fail here too. A limit, a refusal or a missing answer is ours, and is never caught. */
export function isTemplateFault(error: unknown): error is Fault {
  return (
    error instanceof Fault && ['syntax', 'undefined', 'runtime', 'template_not_found'].includes(error.code)
  );
}
