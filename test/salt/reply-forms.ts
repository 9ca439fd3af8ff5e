import { Fault } from '../../src/base/fault.js';
import type { Answered } from '../../src/service/answer.js';
import { batchLine } from '../../src/service/batch-line.js';
import { type Form, replyOf } from '../../src/service/reply.js';

/**
 * Every form in which an answer can leave the service, as text. JSON and a batch's line copy kept bytes, and
 * come first, since the others may read the data and so end that.
 */
export function formsOf({ status, body }: Answered) {
  const written = (form: Form) => {
    try {
      return Buffer.from(replyOf(status, body, form).bytes).toString();
    } catch (error) {
      if (error instanceof Fault) return error.code;
      throw error;
    }
  };
  return {
    json: written('json'),
    line: Buffer.concat(batchLine('minion', status, body)).toString(),
    typed: written('typed'),
    aliased: written('aliased'),
    yaml: written('yaml'),
    text: written('text'),
  };
}
