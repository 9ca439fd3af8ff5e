import { Undefined } from '../../jinja/undefined.js';
import { repr, str } from '../../semantics/operations/print.js';
import { type Builtin, type Builtins, builtin } from '../../semantics/values/builtin.js';
import type { Minion } from '../context/minion.js';

function logAt(level: string): Builtin<Minion> {
  return builtin(
    'message',
    (minion, message) => {
      // Python's logging swallows the errors of formatting, so an undefined message fails no render.
      minion.log(level, message instanceof Undefined ? repr(message) : str(message));
      return true;
    },
    { needs: 'none' },
  );
}

export const LOG_FUNCTIONS: Builtins<Minion> = {
  'log.debug': logAt('debug'),
  'log.info': logAt('info'),
  'log.warning': logAt('warning'),
  'log.error': logAt('error'),
  'log.critical': logAt('critical'),
  'log.exception': logAt('error'),
};
